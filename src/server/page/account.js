// @ts-check
// Signing in with a company account, and the signed-in user's groups and tokens.

import { signIn, startAnew, wasRefused } from "./access.js";
import { call, get, session } from "./api.js";
import { byId, crossButton, described, el, fill } from "./dom.js";
import { labelled, panel } from "./panel.js";
import { showAccess } from "./restrictions.js";
import { offerReaders } from "./sharing.js";
import { say } from "./team-words.js";
import { formatTime } from "./text.js";

/**
 * @typedef {{ name: string, credential: string, groups: string[], groups_fault: ?string, rights: string, is_admin: boolean }} Me
 * @typedef {{ name: string, rights: string, groups: string[], expires_at: string }} Token
 */

const DAYS = [7, 30, 90, 365];
const USUAL_DAYS = 90;

/** Those with an account, as opposed to a token. @param {Me} me */
const hasAccount = ({ credential }) => credential === "session" || credential === "proxy";

/** @param {Me} me */
function showAccount(me) {
  const [list, issued] = [el("ul", { id: "own-tokens", className: "rows" }), el("div", { role: "status" })];
  const groups = el("p", { id: "own-groups" }, me.groups.length ? say("yourGroups", me.groups.join(", ")) : say("noGroups"));
  const name = el("input", { name: "name", required: true, maxLength: 64, autocomplete: "off" });
  const expires = el("select", { name: "expires" }, ...DAYS.map((days) => el("option", { value: `${days}d`, defaultSelected: days === USUAL_DAYS }, say("days", days))));
  const write = el("input", { name: "write", type: "checkbox" });
  const form = el("form", {}, labelled(say("tokenName"), name), labelled(say("tokenLasts"), expires), me.rights === "write" && labelled(say("tokenWrites"), write));
  form.append(el("button", { className: "primary" }, say("makeToken")));
  const attempt = panel(me.name, groups, me.groups_fault && el("p", {}, say("groupsFault", me.groups_fault)), el("h3", {}, say("yourTokens")), el("p", {}, say("tokensLead")), list, form, issued);

  /** @param {Token} token */
  const row = ({ name, rights, expires_at }) => {
    const revoke = async () => {
      await call("DELETE", `v1/tokens/${encodeURIComponent(name)}`);
      fill(issued);
      await refresh();
    };
    const facts = [say(rights === "write" ? "tokenWrites" : "tokenReads"), say("tokenUntil", formatTime(expires_at))];
    return el("li", {}, described(el("strong", {}, name), facts.join(" · "), new Date(expires_at) < new Date()), crossButton(say("revokeNamed", name), () => attempt(revoke)));
  };
  const refresh = async () => fill(list, ...(await get("v1/tokens")).tokens.map(row));
  const make = async () => {
    const { token } = await call("POST", "v1/tokens", { json: { name: name.value.trim(), expires: expires.value, write: write.checked } });
    const secret = el("input", { id: "new-token", readOnly: true, value: token });
    fill(issued, labelled(say("copyToken"), secret));
    secret.select();
    form.reset();
    await refresh();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(make);
  };
  attempt(refresh);
}

async function signOut() {
  const response = await fetch("auth/logout", { method: "POST" }).catch(() => null);
  if (!response?.ok) throw new Error(say("notSignedOut"));
  startAnew(null);
}

/** @param {Me} me */
function greet(me) {
  // Someone who is alone with their own server has nobody to keep a document from.
  if (me.credential === "local" && !session.token) return;
  const button = (/** @type {string} */ id, /** @type {string} */ label, /** @type {() => unknown} */ act) => el("button", { id, onclick: act }, label);
  const fault = me.groups_fault && el("p", { id: "groups-fault", className: "hint" }, say("groupsMissing"));
  const buttons = [hasAccount(me) && button("account", me.name, () => showAccount(me)), me.is_admin && button("access", say("access"), showAccess)];
  byId("rights").after(el("div", { id: "identity" }, fault, ...buttons));
  offerReaders(me);
  if (hasAccount(me)) addEventListener("kb-unauthorized", () => startAnew(null));
  if (me.credential === "session") Object.assign(byId("sign-out"), { hidden: false, onclick: signOut });
}

async function offerProvider() {
  if (!(await get("auth/methods")).oidc) return;
  const link = el("button", { id: "company-sign-in", type: "button", className: "primary", onclick: () => location.assign("auth/login") }, say("companySignIn"));
  byId("sign-in-title").after(link, el("p", {}, say("orToken")));
  byId("sign-in-text").hidden = !wasRefused.get();
  fill(byId("sign-in-title"), say("signInToKb"));
  signIn.querySelector(".actions button")?.classList.remove("primary");
  link.autofocus = true;
  link.focus();
}

addEventListener("kb-unauthorized", offerProvider, { once: true });
get("v1/me").then(greet);
