// @ts-check
// The list of conversations: searching it, going further back, and deleting one.

import { call, get, hasCode } from "./api.js";
import { dropAnswered, forgetQuestions, unanswered } from "./asking.js";
import { announceChange, byId, confirm, crossButton, el, redraw } from "./dom.js";
import { t } from "./text.js";

/** @typedef {{ id: string, title: string, collection: string, turns: number }} ConversationInfo */

const PAGE = 100;

/** @type {HTMLInputElement} */
const search = byId("conversation-search");
/** @type {ConversationInfo[]} */
let conversations = [];
/** What the server is still answering, for any tab. @type {{ session: string, question: string, collection: string }[]} */
let pending = [];
let wanted = PAGE;
/** Replies may come out of order. */
let [latestCall, shownCall] = [0, 0];

/** @param {string} id */
export const linkTo = (id) => `#c/${encodeURIComponent(id)}`;

/** With those that have only a question so far, which come first. @returns {ConversationInfo[]} */
function all() {
  const asked = search.value ? [] : [...pending, ...unanswered()].map(({ session, question, collection }) => ({ id: session, title: question, collection, turns: 0 }));
  const isNew = (/** @type {ConversationInfo} */ { id }, /** @type {number} */ index) =>
    asked.findIndex((each) => each.id === id) === index && conversations.every((each) => each.id !== id);
  return [...asked.filter(isNew), ...conversations];
}

/** @param {?string} id */
export const listed = (id) => all().find((conversation) => conversation.id === id);

/** @param {?string} id */
export const pendingIn = (id) => pending.find(({ session }) => session === id)?.question;

export async function refreshConversations() {
  const [words, count, thisCall] = [search.value.trim(), wanted, ++latestCall];
  let running = pending;
  /** @type {ConversationInfo[]} */
  const found = [];
  // One more than is shown tells whether there are older ones.
  for (let offset = 0; offset < count && found.length >= offset; offset += PAGE) {
    const page = await get("v1/conversations", { search: words, offset, limit: PAGE + 1 });
    found.splice(offset, 1, ...page.conversations);
    if (!offset) running = page.pending;
  }
  if (words !== search.value.trim() || count !== wanted || thisCall < shownCall) return;
  [conversations, pending, shownCall] = [found, running, thisCall];
  dropAnswered(found);
  drawConversations();
}

export function drawConversations() {
  const older = () => {
    wanted += PAGE;
    return refreshConversations();
  };
  const shown = all();
  search.hidden = !search.value && !shown.length;
  redraw(byId("conversations"), [shown, wanted, location.hash, Boolean(search.value)], () => [
    ...shown.slice(0, wanted).map(conversationRow),
    shown.length > wanted && el("li", {}, el("button", { className: "small", onclick: older }, t("older"))),
    !shown.length && el("li", { className: "hint" }, t(search.value ? "nothingFound" : "noConversations")),
  ]);
}

/** @param {ConversationInfo} conversation */
function conversationRow({ id, title }) {
  const remove = async () => {
    if (!(await confirm(t("deleteNamed", title), t("deleteConversation"), t("delete")))) return;
    await call("DELETE", `v1/conversations/${encodeURIComponent(id)}`).catch((error) => hasCode(error, "not_found") || Promise.reject(error));
    forgetQuestions(id);
    if (location.hash === linkTo(id)) location.hash = "";
    announceChange();
  };
  const link = el("a", { href: linkTo(id), title, ariaCurrent: location.hash === linkTo(id) ? "page" : null }, title);
  return el("li", {}, link, crossButton(t("deleteNamed", title), remove));
}

addEventListener("kb-asking", drawConversations);
search.oninput = () => {
  wanted = PAGE;
  return refreshConversations();
};
