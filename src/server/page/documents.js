// @ts-check
// The collection's documents, and files on their way into it.

import { call, session } from "./api.js";
import { announceChange, byId, confirmDelete, crossButton, el, messageOf, redraw, showTrouble } from "./dom.js";
import { closeReader, openDocument } from "./reader.js";
import { formatTime, nameOf, t } from "./text.js";

/** @import { DocumentInfo } from "./api.js" */
/**
 * @typedef {{ path: string, reason: string }} Problem
 * @typedef {{ id: string, name: string, state: string, reason?: ?string, progress?: ?{ stage: string, done: number, total: number } }} Upload
 */

const FETCHED_AT_ONCE = 1000;
const SHOWN_AT_ONCE = 200;
const POLL_MS = 500;

/** @type {HTMLInputElement} */
const filter = byId("filter");
/** @type {HTMLInputElement} */
const chooser = byId("files");

/** @type {DocumentInfo[]} */
let documents = [];
let shown = SHOWN_AT_ONCE;
/** Files that the server does not have: still being sent, or refused. @type {Set<Upload>} */
const unsent = new Set();
/** @type {Upload[]} */
let uploads = [];
/** Uploads seen in progress, whose success is therefore news. @type {Set<string>} */
const followed = new Set();
/** @type {Set<string>} */
const dismissed = new Set(JSON.parse(localStorage.getItem("kb.dismissed") ?? "[]"));
let pollTimer = 0;

/** @param {Upload} upload */
const isUnfinished = ({ state }) => state !== "done" && state !== "failed";

export async function refreshDocuments() {
  const { collection } = session;
  /** @param {number} offset @returns {Promise<{ documents: DocumentInfo[], total: number, failed: Problem[], skipped: Problem[] }>} */
  const page = (offset) => call("GET", "v1/documents", { query: { collection, offset, limit: FETCHED_AT_ONCE } });
  const [list] = await Promise.all([page(0), refreshUploads()]);
  for (let offset = FETCHED_AT_ONCE; offset < list.total; offset += FETCHED_AT_ONCE) list.documents.push(...(await page(offset)).documents);
  if (collection !== session.collection) return;
  documents = list.documents;
  byId("documents-add").hidden = !session.canWrite;
  redraw(byId("problems"), [list.failed, list.skipped], () => [problemList("failedFiles", list.failed), problemList("skippedFiles", list.skipped)]);
  drawDocuments();
}

/** @param {"failedFiles" | "skippedFiles"} title @param {Problem[]} problems */
function problemList(title, problems) {
  const rows = problems.map(({ path, reason }) => el("li", {}, described(el("strong", {}, path), reason, title === "failedFiles")));
  return rows.length > 0 && el("details", {}, el("summary", {}, t(title, rows.length)), el("ul", { className: "rows" }, ...rows));
}

/** @param {Node} name @param {string} detail @param {boolean} isBad */
const described = (name, detail, isBad) => el("div", {}, name, el("p", { className: isBad ? "bad" : "" }, detail));

function drawDocuments() {
  const wanted = filter.value.trim().toLowerCase();
  const matching = documents.filter(({ path, title }) => `${path}\n${title ?? ""}`.toLowerCase().includes(wanted));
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
    if (!(await confirmDelete(path, t("deleteDocument")))) return;
    await call("DELETE", `v1/documents/${encodeURIComponent(id)}`, { query: { collection: session.collection } });
    closeReader();
    announceChange();
  };
  const facts = [title, passages === 1 ? t("passage") : t("passages", passages), formatTime(read_at)];
  const about = described(el("button", { className: "link", onclick: () => openDocument(id, path) }, path), facts.filter(Boolean).join(" · "), false);
  about.append(...[stale ?? [], warnings].flat().map((warning) => el("p", { className: "bad" }, warning)));
  return el("li", {}, about, session.canWrite && crossButton(t("deleteNamed", path), remove));
}

async function refreshUploads() {
  const unfinishedBefore = uploads.filter(isUnfinished).map(({ id }) => id);
  ({ uploads } = await call("GET", "v1/uploads", { query: { collection: session.collection, limit: FETCHED_AT_ONCE } }));
  const unfinished = new Set(uploads.filter(isUnfinished).map(({ id }) => id));
  unfinished.forEach((id) => followed.add(id));
  drawUploads();
  clearTimeout(pollTimer);
  if (unfinished.size) pollTimer = setTimeout(refreshUploads, POLL_MS);
  if (unfinishedBefore.some((id) => !unfinished.has(id))) announceChange();
}

function drawUploads() {
  const isNews = (/** @type {Upload} */ { id, state }) => !dismissed.has(id) && (state !== "done" || followed.has(id));
  const visible = [...uploads.filter(isNews).reverse(), ...unsent];
  redraw(byId("uploads"), visible, () => visible.map(uploadRow));
}

/** @param {Upload} upload */
function uploadRow(upload) {
  const { id, name, state, reason, progress } = upload;
  const dismiss = () => {
    unsent.delete(upload);
    dismissed.add(id);
    localStorage.setItem("kb.dismissed", JSON.stringify([...dismissed].slice(-FETCHED_AT_ONCE)));
    drawUploads();
  };
  const stage = state === "ingesting" ? (progress?.stage ?? "reading") : state;
  const about = described(el("strong", {}, name), reason ? `${t("failed")}: ${reason}` : nameOf(stage), state === "failed");
  const amount = progress && progress.total > 1 ? { value: progress.done / progress.total } : {};
  const ending = isUnfinished(upload) ? el("progress", { ariaLabel: name, ...amount }) : crossButton(t("dismiss"), dismiss);
  return el("li", { className: state }, about, ending);
}

/** @param {File[]} files */
async function upload(files) {
  if (!session.canWrite) return showTrouble(t("readOnly"));
  location.hash = "documents";
  const { collection } = session;
  const queue = files.map((file) => ({ file, entry: /** @type {Upload} */ ({ id: "", name: file.name, state: "sending" }) }));
  queue.forEach(({ entry }) => unsent.add(entry));
  drawUploads();
  for (const { file, entry } of queue) {
    try {
      const { id } = await call("POST", "v1/documents", { query: { collection, name: file.name }, body: file.slice() });
      followed.add(id);
      unsent.delete(entry);
    } catch (error) {
      Object.assign(entry, { state: "failed", reason: messageOf(error) });
    }
    await refreshUploads().catch(drawUploads);
  }
  announceChange();
}

/** The files in and below a dropped entry. As in an ingest, hidden ones are left out. @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesOf(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const files = [];
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
    for (const child of batch.filter(({ name }) => !name.startsWith("."))) files.push(...(await filesOf(child)));
  }
  // Names are flat on the server, and two folders may each hold a README.
  return files.map((file) => new File([file], `${entry.name} - ${file.name}`));
}

filter.oninput = drawDocuments;
byId("more-documents").onclick = () => {
  shown += SHOWN_AT_ONCE;
  drawDocuments();
};
document.querySelectorAll("[data-chooses-files]").forEach((button) => button.addEventListener("click", () => chooser.click()));
chooser.onchange = () => {
  upload([...(chooser.files ?? [])]);
  chooser.value = "";
};

/** @param {DragEvent} event */
const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");
const overlay = byId("drop-overlay");
addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  overlay.hidden = false;
});
overlay.ondragleave = () => (overlay.hidden = true);
addEventListener("drop", async (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  overlay.hidden = true;
  const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesOf(entry) : (item.getAsFile() ?? []);
  });
  upload((await Promise.all(dropped)).flat());
});
