// @ts-check
// The list of conversations: searching it, going further back, and deleting one.

import { call, get } from "./api.js";
import { announceChange, byId, confirm, crossButton, el, redraw } from "./dom.js";
import { t } from "./text.js";

/** @typedef {{ id: string, title: string, collection: string }} ConversationInfo */

const PAGE = 100;

/** @type {HTMLInputElement} */
const search = byId("conversation-search");
/** @type {ConversationInfo[]} */
let conversations = [];
let wanted = PAGE;

/** @param {string} id */
export const linkTo = (id) => `#c/${encodeURIComponent(id)}`;

/** @param {?string} id */
export const listed = (id) => conversations.find((conversation) => conversation.id === id);

export async function refreshConversations() {
  const [words, count] = [search.value.trim(), wanted];
  /** @type {ConversationInfo[]} */
  const found = [];
  // One more than is shown tells whether there are older ones.
  for (let offset = 0; offset < count && found.length >= offset; offset += PAGE) {
    const { conversations: page } = await get("v1/conversations", { search: words, offset, limit: PAGE + 1 });
    found.splice(offset, 1, ...page);
  }
  if (words !== search.value.trim() || count !== wanted) return;
  conversations = found;
  drawConversations();
}

export function drawConversations() {
  const older = () => {
    wanted += PAGE;
    return refreshConversations();
  };
  search.hidden = !search.value && !conversations.length;
  redraw(byId("conversations"), [conversations, wanted, location.hash, Boolean(search.value)], () => [
    ...conversations.slice(0, wanted).map(conversationRow),
    conversations.length > wanted && el("li", {}, el("button", { className: "small", onclick: older }, t("older"))),
    !conversations.length && el("li", { className: "hint" }, t(search.value ? "nothingFound" : "noConversations")),
  ]);
}

/** @param {ConversationInfo} conversation */
function conversationRow({ id, title }) {
  const remove = async () => {
    if (!(await confirm(t("deleteNamed", title), t("deleteConversation"), t("delete")))) return;
    await call("DELETE", `v1/conversations/${encodeURIComponent(id)}`);
    if (location.hash === linkTo(id)) location.hash = "";
    announceChange();
  };
  const link = el("a", { href: linkTo(id), title, ariaCurrent: location.hash === linkTo(id) ? "page" : null }, title);
  return el("li", {}, link, crossButton(t("deleteNamed", title), remove));
}

search.oninput = () => {
  wanted = PAGE;
  return refreshConversations();
};
