// @ts-check
// The panel that shows a document, with a cited passage marked in it.

import { ApiError, call, session } from "./api.js";
import { byId, el, fill, messageOf } from "./dom.js";
import { formatPlace, t } from "./text.js";

/** @typedef {{ text: string, from_line: number, next_line: ?number }} Stretch */

const LINES_BEFORE = 200;

const panel = byId("reader");
const body = byId("reader-body");
const text = byId("reader-text");
const earlier = byId("reader-earlier");
const later = byId("reader-later");
const isCovering = matchMedia("(max-width: 1000px)");

/** @type {Element | null} */
let opener = null;
let loading = new AbortController();

/** @param {string} id @param {string} path @param {import("./api.js").Passage} [passage] */
export async function openDocument(id, path, passage) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const collection = session.collection;
  /** @param {Record<string, number>} lines @returns {Promise<Stretch>} */
  const read = (lines) => call("GET", `v1/documents/${encodeURIComponent(id)}`, { query: { collection, ...lines }, signal });

  opener = document.activeElement;
  fill(byId("reader-title"), path);
  fill(byId("reader-place"), passage && [passage.heading, formatPlace(passage)].filter(Boolean).join(" · "));
  fill(text);
  earlier.hidden = later.hidden = true;
  setOpen(true);
  body.focus();
  try {
    const [first, last] = passage?.text_lines ?? [1, 1];
    let stretch = await read({ from_line: Math.max(1, first - LINES_BEFORE) });
    if (stretch.next_line !== null && stretch.next_line <= last) stretch = await read({ from_line: first });
    show(stretch, passage);
    offerEarlier(stretch.from_line, read);
    offerLater(stretch.next_line, read);
    text.querySelector("mark")?.scrollIntoView({ block: "start" });
  } catch (error) {
    if (signal.aborted) return;
    const isGone = error instanceof ApiError && error.status === 404;
    const notice = el("p", { className: isGone ? "notice" : "notice bad" }, isGone ? t("documentGone") : messageOf(error));
    fill(text, notice, passage && el("mark", {}, passage.text));
  }
}

/** @param {Stretch} stretch @param {import("./api.js").Passage} [passage] */
function show(stretch, passage) {
  if (!passage) return fill(text, stretch.text);
  const span = locate(stretch, passage);
  if (!span) return fill(text, el("p", { className: "notice" }, t("passageGone")), stretch.text);
  const [start, end] = span;
  fill(text, stretch.text.slice(0, start), el("mark", {}, stretch.text.slice(start, end)), stretch.text.slice(end));
}

/** @param {Stretch} stretch @param {import("./api.js").Passage} passage @returns {?[number, number]} */
function locate({ text, from_line }, passage) {
  const lines = text.split("\n");
  /** @param {number} line */
  const offsetOf = (line) => lines.slice(0, line - from_line).reduce((sum, { length }) => sum + length + 1, 0);
  const [start, end] = [offsetOf(passage.text_lines[0]), offsetOf(passage.text_lines[1] + 1)];
  const exact = [text.indexOf(passage.text, start), text.lastIndexOf(passage.text, start)].find((at) => at >= 0);
  if (exact !== undefined) return [exact, exact + passage.text.length];
  // A passage from the middle of a table repeats the table's header, which its own lines lack.
  const cited = text.slice(start, end).trim();
  return cited && passage.text.includes(cited) ? [start, end] : null;
}

/** @param {number} shownFrom @param {(lines: Record<string, number>) => Promise<Stretch>} read */
function offerEarlier(shownFrom, read) {
  earlier.hidden = shownFrom === 1;
  earlier.onclick = async () => {
    earlier.onclick = null;
    const first = Math.max(1, shownFrom - LINES_BEFORE);
    let before = "";
    for (let line = first; line < shownFrom; ) {
      const stretch = await read({ from_line: line, to_line: shownFrom - 1 });
      before += stretch.text;
      line = stretch.next_line ?? shownFrom;
    }
    const below = body.scrollHeight - body.scrollTop;
    text.prepend(before);
    offerEarlier(first, read);
    body.scrollTop = body.scrollHeight - below;
  };
}

/** @param {?number} next @param {(lines: Record<string, number>) => Promise<Stretch>} read */
function offerLater(next, read) {
  later.hidden = next === null;
  later.onclick = async () => {
    later.onclick = null;
    const stretch = await read({ from_line: next ?? 1 });
    text.append(stretch.text);
    offerLater(stretch.next_line, read);
  };
}

/** @param {boolean} open */
function setOpen(open) {
  panel.hidden = !open;
  for (const behind of document.querySelectorAll("main, nav")) behind.toggleAttribute("inert", open && isCovering.matches);
}

export function closeReader() {
  if (panel.hidden) return;
  setOpen(false);
  if (opener instanceof HTMLElement) opener.focus();
}

byId("reader-close").onclick = closeReader;
isCovering.onchange = () => setOpen(!panel.hidden);
