// @ts-check
// The panel that shows a document, with a cited passage marked in it.

import { documentsWhere, get, hasCode, session } from "./api.js";
import { byId, el, fill, messageOf, outwardLink } from "./dom.js";
import { marksOf } from "./marks.js";
import { drawPages } from "./picture.js";
import { followedBy, placeOf, setStretch } from "./stretch.js";
import { formatPlace, t } from "./text.js";

/** @import { Passage } from "./api.js" */
/** @import { Stretch } from "./stretch.js" */
/** @typedef {{ id: string, path: string, collection: string, passage?: Passage, use: import("./marks.js").Use, stretch?: Stretch }} Opened */

const LINES_BEFORE = 200;

const panel = byId("reader");
const body = byId("reader-body");
const content = byId("reader-text");
const isCovering = matchMedia("(max-width: 1000px)");
const [earlier, later, switcher, asker] = ["reader-earlier", "reader-later", "reader-switch", "reader-ask"].map((id) => byId(id));

/** @type {?Opened} */
let opened = null;
/** @type {Element | null} */
let opener = null;
let loading = new AbortController();

/** @param {Opened} source @param {Record<string, number>} lines @returns {Promise<Stretch>} */
const read = ({ id, collection }, lines) => get(`v1/documents/${encodeURIComponent(id)}`, { collection, elements: true, ...lines }, loading.signal);

/** @param {string} message @param {Node} [action] */
const notice = (message, action) => el("div", { className: "notice" }, el("span", {}, message), action);

/** @param {string} [message] @param {Node} [action] */
const notify = (message, action) => fill(byId("reader-notice"), message && notice(message, action));

/** @param {string} id or else the path again @param {string} path @param {Passage} [passage] @param {Opened["use"]} [use] */
export async function openDocument(id, path, passage, use = {}) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  // Where the panel covers the page, Back closes it.
  if (!opened && isCovering.matches) history.pushState({ isReading: true }, "");
  /** @type {Opened} */
  const source = (opened = { id, path, passage, use, collection: passage?.collection ?? session.collection });
  fill(byId("reader-title"), path);
  fill(byId("reader-place"), passage && [passage.heading, formatPlace(passage)].filter(Boolean).join(" · "));
  fill(byId("reader-address"));
  fill(content, el("p", { className: "hint" }, t("thinking")));
  notify();
  earlier.hidden = later.hidden = switcher.hidden = asker.hidden = true;
  layPanel();
  body.focus();
  try {
    const [first, last] = passage?.text_lines ?? [1, 1];
    let stretch = await read(source, { from_line: Math.max(1, first - LINES_BEFORE) });
    if (stretch.next_line !== null && stretch.next_line <= last) stretch = await read(source, { from_line: first });
    Object.assign(source, { stretch, id: stretch.id });
    asker.hidden = source.collection !== session.collection;
    const url = passage?.url ?? stretch.places[0]?.url;
    fill(byId("reader-address"), url && outwardLink(url, url));
    const { remark } = marksOf(stretch, passage, use);
    notify(remark && t(remark));
    if (remark === "passageGone") byId("reader-notice").append(el("blockquote", { className: "plain was", tabIndex: 0 }, passage?.preview ?? passage?.text));
    await (stretch.pages ? showPages(source, stretch) : showText(source, stretch));
  } catch (error) {
    if (signal.aborted) return;
    notify(hasCode(error, "not_found") ? t("documentGone") : messageOf(error));
    fill(content, passage && el("p", { className: "plain" }, el("mark", {}, passage.text)));
  }
}

/** @param {Opened} source @param {Stretch} stretch */
async function showPages(source, stretch) {
  const { signal } = loading;
  const lines = [...marksOf(stretch, source.passage, source.use).lines].map(([line, words]) => ({ words, page: placeOf(stretch, line)?.page ?? 1 }));
  // A sentence that crosses a page's end is kept with the page that it began on.
  const isOn = (/** @type {number} */ wanted, /** @type {typeof lines[0]} */ { words, page }) =>
    page === wanted || (page === wanted - 1 && source.passage?.last_page === wanted && !words.startsWith("|"));
  const markOn = (/** @type {number} */ page) => lines.filter((line) => isOn(page, line)).map(({ words }) => words).join("\n");
  const first = Math.min(lines[0]?.page ?? source.passage?.page ?? 1, stretch.pages);
  const drawn = await drawPages({ ...source, pages: stretch.pages, first, markOn, signal }).catch(() => null);
  if (signal.aborted) return;
  if (!drawn) {
    showText(source, { ...stretch, pages: 0 });
    return byId("reader-notice").append(notice(t("noPicture")));
  }
  earlier.hidden = later.hidden = true;
  offerSwitch(t("asText"), () => showText(source, stretch));
  fill(content, drawn.element);
  drawn.showMark();
}

/** @param {Opened} source @param {Stretch} stretch */
function showText(source, stretch) {
  switcher.hidden = true;
  if (stretch.pages) offerSwitch(t("asPage"), () => showPages(source, stretch));
  drawText(source, stretch);
  (content.querySelector("mark") ?? content).scrollIntoView({ block: "start" });
}

/** @param {string} label @param {() => unknown} onclick */
function offerSwitch(label, onclick) {
  Object.assign(switcher, { hidden: false, textContent: label, onclick });
}

/** @param {Opened} source @param {Stretch} stretch */
function drawText(source, stretch) {
  fill(content, ...setStretch(stretch, marksOf(stretch, source.passage, source.use).lines));
  const { from_line, next_line } = stretch;
  [earlier.hidden, later.hidden] = [from_line === 1, next_line === null];
  later.onclick = async () => drawText(source, followedBy(stretch, await read(source, { from_line: next_line ?? 1 })));
  earlier.onclick = async () => {
    const to_line = from_line - 1;
    let before = await read(source, { from_line: Math.max(1, from_line - LINES_BEFORE), to_line });
    while ((before.next_line ?? from_line) < from_line) {
      before = followedBy(before, await read(source, { from_line: before.next_line ?? 1, to_line }));
    }
    const below = body.scrollHeight - body.scrollTop;
    drawText(source, followedBy(before, stretch));
    body.scrollTop = body.scrollHeight - below;
  };
}

/** Says so if the open document is no longer the one that the server holds. */
export async function refreshReader() {
  const source = opened;
  if (!source?.stretch) return;
  const { id, path, collection, passage, use, stretch } = source;
  const [now] = await documentsWhere({ collection, documents: id });
  if (source !== opened || (now?.read_at === stretch.read_at && now.bytes === stretch.bytes)) return;
  source.stretch = undefined;
  if (now) notify(t("documentChanged"), el("button", { onclick: () => openDocument(id, path, passage, use) }, t("showNew")));
  else notify(t("documentGone"));
}

function layPanel() {
  panel.hidden = !opened;
  for (const behind of document.querySelectorAll("main, nav")) behind.toggleAttribute("inert", !panel.hidden && isCovering.matches);
}

/** Leaves the browser's history alone. */
export function hideReader() {
  if (!opened) return;
  loading.abort();
  opened = null;
  fill(content);
  layPanel();
  if (opener instanceof HTMLElement) opener.focus();
}

/** @param {string} [id] closes only that document */
export function closeReader(id) {
  if (!opened || (id && id !== opened.id)) return;
  if (history.state?.isReading) history.back();
  hideReader();
}

byId("reader-close").onclick = () => closeReader();
asker.onclick = () => {
  const detail = opened?.id;
  hideReader();
  dispatchEvent(new CustomEvent("kb-ask-of", { detail }));
};
addEventListener("popstate", hideReader);
isCovering.onchange = layPanel;
