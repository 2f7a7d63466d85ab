// @ts-check
// The frame of the page: which view shows, keeping it up to date, the theme and the language.

// The views, in the order of the sidebar.
import "./chat.js";
import "./search.js";
import "./grid.js";
import "./documents.js";
import { refreshReminders } from "./reminders.js";

import { signIn } from "./access.js";
import "./account.js";
import { ApiError, session } from "./api.js";
import { chooseCollection, chosenCollection } from "./chosen.js";
import { picker, refreshCollections, showCollection } from "./collections.js";
import { untilConnected } from "./connection.js";
import { drawConversations, listed, refreshConversations } from "./conversations.js";
import { byId, fill, showTrouble } from "./dom.js";
import "./dropping.js";
import { refreshDownloads } from "./models.js";
import { closeReader, hideReader, refreshReader } from "./reader.js";
import { isChinese, t, translatePage } from "./text.js";
import { refreshUploads } from "./uploads.js";
import { addressed, views } from "./views.js";

const POLL_MS = 3000;

const refreshView = () => addressed().view.refresh?.();
const refreshRest = () => Promise.all([refreshConversations().then(() => addressed().view.poll?.()), refreshReader(), refreshDownloads()]);
const refresh = () => Promise.all([refreshCollections().then(refreshView), refreshReminders(), refreshRest()]);

async function poll() {
  // The next poll mends a failure, and anything that the user does reports it.
  try {
    if (signIn.open) return;
    await untilConnected();
    await refreshReminders();
    if (document.hidden) return;
    await refreshRest();
    if (await refreshCollections()) await refreshView();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
  } finally {
    setTimeout(poll, POLL_MS);
  }
}

async function route() {
  const { view, place } = addressed();
  const conversation = view === views[0] ? place : null;
  for (const { name } of views) {
    byId(name).hidden = name !== view.name;
    byId(`nav-${name}`).ariaCurrent = name === view.name && conversation === null ? "page" : null;
  }
  document.body.dataset.view = view.name;
  setMenu(false);
  hideReader();
  drawConversations();
  showCollection(listed(conversation)?.collection ?? chosenCollection());
  await Promise.all([view.open?.(place), refreshCollections().then(refreshView), refreshUploads(), refreshDownloads()]);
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
    byId(addressed().view.field ?? "main").focus();
  }
});

session.collection = chosenCollection();
translatePage();
applyTheme(localStorage.getItem("kb.theme"));
setTimeout(poll, POLL_MS);
Promise.all([refreshCollections(), refreshConversations(), refreshReminders()]).then(route);
