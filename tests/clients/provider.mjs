// A real OpenID provider on loopback: node provider.mjs MODULES PORT_OF_KB. It prints its address.
// Its form takes any name, with the groups that the provider is to report for it.

import { generateKeyPairSync } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [modules, kbPort] = process.argv.slice(2);
const { default: Provider } = await import(pathToFileURL(`${modules}/oidc-provider/lib/index.js`));
const FORM = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
  <form method="post"><input name="login"><input name="groups"><button>Continue</button></form>`;

const server = createServer();
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
// Under another host than kb's, the way back is a visit from another site, as it is in use.
const issuer = `http://localhost:${server.address().port}`;
const groupsOf = new Map();

const provider = new Provider(issuer, {
  clients: [
    { client_id: "kb", client_secret: "a secret: 100%", redirect_uris: [`http://127.0.0.1:${kbPort}/auth/callback`] },
    { client_id: "robot", client_secret: "robot", grant_types: ["client_credentials"], response_types: [] },
  ],
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["for tests only"] },
  pkce: { required: () => true },
  claims: { profile: ["preferred_username"], email: ["email"], groups: ["groups"] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, preferred_username: sub, groups: groupsOf.get(sub) }) }),
  extraTokenClaims: (_, token) => (token.kind === "ClientCredentials" ? { groups: ["board"] } : undefined),
  features: {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    resourceIndicators: { getResourceServerInfo: (_, audience) => ({ audience, scope: "", accessTokenFormat: "jwt" }) },
  },
});
const handle = provider.callback();

server.on("request", async (request, response) => {
  if (!request.url.startsWith("/interaction/")) return handle(request, response);
  if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(FORM);
  const [form, { params }] = [new URLSearchParams(await text(request)), await provider.interactionDetails(request, response)];
  const accountId = form.get("login");
  groupsOf.set(accountId, form.get("groups") ? form.get("groups").split(",") : undefined);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
});
console.log(`listening at ${issuer}`);
