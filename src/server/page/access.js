// @ts-check
// The token. Any change to it reloads every tab, so that nothing stays on show that it no longer opens.

import { session } from "./api.js";
import { unsentNames } from "./batch.js";
import { UNSAVED, byId, fill, kept } from "./dom.js";
import { t } from "./text.js";

const KEY = "kb.token";

/** @type {HTMLDialogElement} */
export const signIn = byId("sign-in");
export const wasRefused = kept("kb.refused", false);

/** @param {?string} token @param {boolean} [isRefusal] */
export function startAnew(token, isRefusal = false) {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
  byId("frame").hidden = byId("notices").hidden = true;
  session.token = null;
  const keepsWork = isRefusal || signIn.open;
  for (const key of Object.keys(sessionStorage)) if (!keepsWork || !key.startsWith(UNSAVED)) sessionStorage.removeItem(key);
  wasRefused.set(isRefusal);
  location.reload();
}

/** @param {{ rights: string, is_limited: boolean, collections: { collection: string }[] }} list */
export function showRights({ rights, is_limited, collections }) {
  const names = collections.map(({ collection }) => collection).join(", ");
  fill(byId("rights"), [rights !== "write" && t("readOnly"), is_limited && t("limitedTo", names)].filter(Boolean).join(" "));
}

byId("sign-out").hidden = !session.token;
byId("sign-out").onclick = () => startAnew(null);
signIn.onsubmit = () => startAnew(/** @type {HTMLInputElement} */ (byId("token")).value.trim());
signIn.oncancel = (event) => event.preventDefault();

addEventListener("storage", ({ key }) => {
  if ((key === KEY || key === null) && localStorage.getItem(KEY) !== session.token) startAnew(localStorage.getItem(KEY));
});
addEventListener("kb-unauthorized", () => {
  if (session.token) return startAnew(null, true);
  fill(byId("sign-in-text"), t(wasRefused.get() ? "signInWrong" : "signInText"));
  fill(byId("sign-in-unsent"), unsentNames().length > 0 && t("notSentNamed", unsentNames().join(", ")));
  if (!signIn.open) signIn.showModal();
});
