// @ts-check
// Passages and matches, with no answer made from them.

import { insist, session } from "./api.js";
import { byId, el, fill, messageOf } from "./dom.js";
import { openDocument } from "./reader.js";
import { formatPlace, t } from "./text.js";

/** @import { Passage } from "./api.js" */

const PASSAGES = 20;
const MATCHES = 100;

/** @type {HTMLFormElement} */
const form = byId("search-form");
const [summary, results, more] = ["search-summary", "search-results", "search-more"].map((id) => byId(id));
let searching = new AbortController();

/** A match has no `document`, and its path serves. @param {Passage} passage */
function resultRow(passage) {
  const { document, path, heading, text, preview } = passage;
  const name = el("button", { className: "link", onclick: () => openDocument(document ?? path, path, passage) }, path);
  const place = [heading, formatPlace(passage)].filter(Boolean).join(" · ");
  return el("li", {}, el("div", {}, name, el("p", {}, place), el("div", { className: "excerpt" }, preview || text)));
}

export function clearSearch() {
  searching.abort();
  fill(summary);
  fill(results);
  more.hidden = true;
}

/** @param {object} request @param {number} offset @param {AbortSignal} signal */
async function find(request, offset, signal) {
  more.hidden = true;
  const { matches, total, documents, next_offset } = await insist("POST", "v1/find", { json: { ...request, offset, limit: MATCHES }, signal });
  fill(summary, total ? t("matches", total, documents) : t("nothingFound"));
  results.append(...matches.map(resultRow));
  Object.assign(more, { hidden: next_offset === null, onclick: () => find(request, next_offset, signal) });
}

form.onsubmit = async (event) => {
  event.preventDefault();
  clearSearch();
  const { signal } = (searching = new AbortController());
  const { words, kind, ...filters } = Object.fromEntries([...new FormData(form)].filter(([, value]) => String(value).trim()));
  const request = { ...filters, collection: session.collection };
  fill(summary, t("thinking"));
  try {
    if (kind !== "passages") return await find({ ...request, text: words, regex: kind === "pattern" }, 0, signal);
    const { passages } = await insist("POST", "v1/search", { json: { ...request, query: words, k: PASSAGES }, signal });
    fill(summary, passages.length ? t("bestFirst") : t("nothingFound"));
    fill(results, ...passages.map(resultRow));
  } catch (error) {
    if (!signal.aborted) fill(summary, el("span", { className: "notice bad" }, messageOf(error)));
  }
};
