// @ts-check
// The frame of the page: which view shows, the collection, the theme and the language.

import { showRights, signIn } from "./access.js";
import { ApiError, get, session } from "./api.js";
import { askOnly, checkConversation, drawWelcome, showConversation } from "./chat.js";
import { chooseCollection, chosenCollection } from "./chosen.js";
import { untilConnected } from "./connection.js";
import { drawConversations, listed, refreshConversations } from "./conversations.js";
import { refreshDocuments } from "./documents.js";
import { byId, el, fill, redraw, showTrouble } from "./dom.js";
import "./dropping.js";
import { closeReader, hideReader, refreshReader } from "./reader.js";
import { refreshReminders } from "./reminders.js";
import { clearSearch } from "./search.js";
import { isChinese, t, translatePage } from "./text.js";

/** Each with the field that `/` goes to. @type {Record<string, string>} */
const VIEWS = { chat: "question", search: "search-words", documents: "filter", reminders: "main" };
const POLL_MS = 3000;

/** @type {HTMLSelectElement} */
const picker = byId("collection");
/** Changes when the documents do, so that polling fetches their list only then. */
let collectionState = "";

/** Gives whether the collection has changed since the last call. */
async function refreshCollections() {
  /** @type {{ collections: { collection: string, documents: number }[], default: string, rights: string, is_limited: boolean }} */
  const list = await get("v1/collections");
  showRights(list);
  const names = list.collections.map(({ collection }) => collection);
  chooseCollection(names.includes(chosenCollection()) ? chosenCollection() : list.default, false);
  if (!names.includes(session.collection)) session.collection = chosenCollection();
  const status = list.collections[names.indexOf(chosenCollection())];
  session.canWrite = list.rights === "write";
  session.documents = status.documents;
  redraw(picker, names, () => names.map((name) => el("option", { value: name }, name)));
  nameCollections();
  picker.hidden = names.length < 2;
  fill(byId("document-count"), status.documents > 0 && String(status.documents));
  const before = collectionState;
  collectionState = JSON.stringify(status);
  return before !== collectionState;
}

function nameCollections() {
  const [chosen, { collection }] = [chosenCollection(), session];
  picker.value = chosen;
  document.querySelectorAll("[data-chooses-files] strong").forEach((label) => fill(label, t("dropHere", chosen)));
  fill(byId("drop-overlay"), t("dropNow", chosen));
  fill(byId("asked-collection"), collection !== chosen && t("asksCollection", collection));
}

async function refreshView() {
  if (!byId("documents").hidden) return refreshDocuments();
  const { documents } = await get("v1/documents", { collection: session.collection, limit: 1 });
  drawWelcome(documents[0]?.path ?? null);
}

async function refresh() {
  await Promise.all([refreshCollections().then(refreshView), refreshConversations(), refreshReminders(), refreshReader()]);
}

async function poll() {
  // The next poll mends a failure, and anything that the user does reports it.
  try {
    if (signIn.open) return;
    await untilConnected();
    await refreshReminders();
    if (document.hidden) return;
    await Promise.all([refreshConversations().then(checkConversation), refreshReader()]);
    if (await refreshCollections()) await refreshView();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
  } finally {
    setTimeout(poll, POLL_MS);
  }
}

async function route() {
  const place = location.hash.slice(1);
  const view = Object.hasOwn(VIEWS, place) ? place : "chat";
  const conversation = place.startsWith("c/") ? decodeURIComponent(place.slice(2)) : null;
  for (const name of Object.keys(VIEWS)) {
    byId(name).hidden = name !== view;
    byId(`nav-${name}`).ariaCurrent = name === view && conversation === null ? "page" : null;
  }
  setMenu(false);
  hideReader();
  drawConversations();
  if (view === "search") byId(VIEWS.search).focus();
  show(listed(conversation)?.collection ?? chosenCollection());
  await Promise.all([view === "chat" && showConversation(conversation), refreshCollections().then(refreshView)]);
}

/** @param {string} collection */
function show(collection) {
  const isSame = collection === session.collection;
  session.collection = collection;
  nameCollections();
  if (isSame) return;
  clearSearch();
  askOnly(null);
}

/** @param {boolean} open */
function setMenu(open) {
  document.body.classList.toggle("menu-open", open);
  byId("menu").ariaExpanded = String(open);
  if (open) byId("nav-chat").focus();
}

/** @param {?string} chosen `light`, `dark`, or null to follow the system */
function applyTheme(chosen) {
  if (chosen) document.documentElement.style.colorScheme = chosen;
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  fill(byId("theme"), t(isDark ? "lightTheme" : "darkTheme"));
  byId("theme").onclick = () => {
    const other = isDark ? "light" : "dark";
    localStorage.setItem("kb.theme", other);
    applyTheme(other);
  };
}

picker.onchange = () => {
  chooseCollection(picker.value, true);
  show(picker.value);
  if (location.hash.startsWith("#c/")) location.hash = "";
  else route();
};
byId("language").onclick = () => {
  localStorage.setItem("kb.language", isChinese ? "en" : "zh");
  location.reload();
};
byId("menu").onclick = () => setMenu(true);
byId("scrim").onclick = () => setMenu(false);
byId("sidebar").onclick = ({ target }) => target instanceof Element && target.closest("a") ? setMenu(false) : undefined;

addEventListener("hashchange", route);
addEventListener("kb-change", refresh);
addEventListener("unhandledrejection", (event) => {
  const wasStopped = event.reason?.name === "AbortError";
  if (!signIn.open && !wasStopped) showTrouble(event.reason);
  // Anything else is a bug, which the console should show too.
  if (wasStopped || event.reason instanceof ApiError) event.preventDefault();
});
addEventListener("keydown", (event) => {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") {
    closeReader();
    setMenu(false);
  }
  if (event.key === "/" && !document.activeElement?.matches("input, textarea")) {
    event.preventDefault();
    for (const [view, field] of Object.entries(VIEWS)) if (!byId(view).hidden) byId(field).focus();
  }
});

session.collection = chosenCollection();
translatePage();
applyTheme(localStorage.getItem("kb.theme"));
setTimeout(poll, POLL_MS);
Promise.all([refreshCollections(), refreshConversations(), refreshReminders()]).then(route);
