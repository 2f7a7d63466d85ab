// @ts-check
// The list of the collection's documents.

import { allDocuments, call, session } from "./api.js";
import { announceChange, byId, confirm, crossButton, described, el, redraw } from "./dom.js";
import { closeReader, openDocument } from "./reader.js";
import { reasonFor } from "./reasons.js";
import { formatTime, holdsWords, t } from "./text.js";
import { addView } from "./views.js";

/** @import { DocumentInfo, Problem } from "./api.js" */

const SHOWN_AT_ONCE = 200;

/** @type {HTMLInputElement} */
const filter = byId("filter");

/** @type {DocumentInfo[]} */
let documents = [];
/** The collection that they are in, which for a moment after a switch is not the one on show. */
let listedCollection = "";
let shown = SHOWN_AT_ONCE;

async function refreshDocuments() {
  const { collection } = session;
  const list = await allDocuments(collection);
  if (collection !== session.collection) return;
  [documents, listedCollection] = [list.documents, collection];
  byId("documents-add").hidden = !session.canWrite;
  redraw(byId("problems"), [list.failed, list.skipped], () => [problemList("failedFiles", list.failed), problemList("skippedFiles", list.skipped)]);
  drawDocuments();
}

/** @param {"failedFiles" | "skippedFiles"} title @param {Problem[]} problems */
function problemList(title, problems) {
  const rows = problems.map(({ path, reason }) => el("li", {}, described(el("strong", {}, path), reasonFor(reason), title === "failedFiles")));
  return rows.length > 0 && el("details", {}, el("summary", {}, t(title, rows.length)), el("ul", { className: "rows" }, ...rows));
}

function drawDocuments() {
  const wanted = filter.value.trim();
  const matching = documents.filter(({ path, title }) => holdsWords(`${path}\n${title ?? ""}`, wanted));
  const visible = matching.slice(0, shown);
  filter.hidden = documents.length === 0;
  byId("more-documents").hidden = matching.length <= shown;
  redraw(byId("document-list"), [visible, wanted, session.canWrite], () =>
    wanted && !visible.length ? [el("li", { className: "hint" }, t("noMatch"))] : visible.map(documentRow),
  );
}

/** @param {DocumentInfo} info */
function documentRow({ id, path, title, passages, read_at, stale, warnings }) {
  const remove = async () => {
    const [address, query] = [`v1/documents/${encodeURIComponent(id)}`, { collection: listedCollection }];
    const { is_upload } = await call("GET", address, { query: { ...query, to_line: 1 } });
    if (!(await confirm(t("deleteNamed", path), t(is_upload ? "deleteUpload" : "deleteDocument"), t("delete")))) return;
    await call("DELETE", address, { query });
    closeReader(id);
    announceChange();
  };
  const facts = [title, passages === 1 ? t("passage") : t("passages", passages), formatTime(read_at)];
  const about = described(el("button", { className: "link", onclick: () => openDocument(id, path) }, path), facts.filter(Boolean).join(" · "), false);
  about.append(...[stale ?? [], warnings].flat().map((warning) => el("p", { className: "bad" }, reasonFor(warning))));
  return el("li", {}, about, session.canWrite && crossButton(t("deleteNamed", path), remove));
}

filter.oninput = drawDocuments;
byId("more-documents").onclick = () => {
  shown += SHOWN_AT_ONCE;
  drawDocuments();
};
addView({ name: "documents", label: t("documents"), field: "filter", refresh: refreshDocuments });
