// @ts-check
// Passages and matches, with no answer made from them.

import { askedOf } from "./across.js";
import { hasCode, insist, session } from "./api.js";
import { byId, el, fill, kept, messageOf } from "./dom.js";
import { inline } from "./layout.js";
import { openDocument } from "./reader.js";
import { formatPlace, isChinese, t } from "./text.js";
import { addView } from "./views.js";

/** @import { Passage } from "./api.js" */
/** @import { Span } from "./layout.js" */

const PASSAGES = 20;
const MATCHES = 100;

/** @type {HTMLFormElement} */
const form = byId("search-form");
const [summary, results, more] = ["search-summary", "search-results", "search-more"].map((id) => byId(id));
/** The fields of the last search that are not blank. */
const last = kept("kb.search", /** @type {Record<string, string>} */ ({}));
let [searching, searchedCollection] = [new AbortController(), ""];

/** A match has no `document`, and its path serves. @param {Passage} passage @param {Span[]} [excerpt] */
function resultRow(passage, excerpt = [{ text: passage.preview ?? passage.text }]) {
  const { document, path, heading } = passage;
  const name = el("button", { className: "link", onclick: () => openDocument(document ?? path, path, passage) }, path);
  const place = [heading, formatPlace(passage)].filter(Boolean).join(" · ");
  return el("li", {}, el("div", {}, name, el("p", {}, place), el("div", { className: "excerpt" }, ...inline(excerpt))));
}

/** @param {object} request @param {number} offset @param {AbortSignal} signal */
async function find(request, offset, signal) {
  more.hidden = true;
  const { matches, total, documents, next_offset } = await insist("POST", "v1/find", { json: { ...request, offset, limit: MATCHES }, signal });
  fill(summary, total ? t("matches", total, documents) : t("nothingFound"));
  results.append(...matches.map((/** @type {Passage & { excerpt: Span[] }} */ match) => resultRow(match, match.excerpt)));
  Object.assign(more, { hidden: next_offset === null, onclick: () => find(request, next_offset, signal) });
}

/** @param {Record<string, string>} fields */
async function search({ words, kind, ...filters }) {
  searching.abort();
  const { signal } = (searching = new AbortController());
  const request = { ...filters, ...askedOf((searchedCollection = session.collection), filters) };
  const complain = (/** @type {string} */ message) => fill(summary, el("span", { className: "notice bad" }, message));
  fill(summary, t("thinking"));
  fill(results);
  more.hidden = true;
  if (!words) return fill(summary, t("blankSearch"));
  if (filters.since > filters.until) return complain(t("datesSwapped"));
  try {
    if (kind !== "passages") return await find({ ...request, text: words, regex: kind === "pattern" }, 0, signal);
    const { passages, excerpts, warning } = await insist("POST", "v1/search", { json: { ...request, query: words, k: PASSAGES }, signal });
    fill(summary, passages.length ? t("bestFirst") : t("nothingFound"), warning ? ` ${warning}` : "");
    fill(results, ...passages.map((/** @type {Passage} */ passage, /** @type {number} */ index) => resultRow(passage, excerpts?.[index])));
  } catch (error) {
    if (signal.aborted) return;
    if (hasCode(error, "not_found")) complain(filters.path ? t("noSuchPath", filters.path) : t("nothingFound"));
    else complain(isChinese && kind === "pattern" && hasCode(error, "invalid_request") ? t("badPattern") : messageOf(error));
  }
}

function open() {
  byId("search-words").focus();
  if (last.get().words && searchedCollection !== session.collection) return search(last.get());
}

form.onsubmit = (event) => {
  event.preventDefault();
  last.set(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]).filter(([, value]) => value.trim())));
  search(last.get());
};
for (const [name, value] of Object.entries(last.get())) {
  const field = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  field.value = value;
  field.closest("details")?.setAttribute("open", "");
}
addView({ name: "search", label: t("search"), field: "search-words", open });
