// @ts-check
// Files on their way into a collection, and what became of them.

import { get, hasCode, insist, session } from "./api.js";
import { chosenCollection } from "./chosen.js";
import { announceChange, byId, confirm, crossButton, described, el, fill, kept, messageOf, redraw, showTrouble } from "./dom.js";
import { nameOf, t } from "./text.js";

/**
 * @typedef {{ id: string, collection: string, name: string, state: string, reason?: ?string, replaces?: boolean,
 *   progress?: ?{ stage: string, done: number, total: number } }} Upload
 */

const LISTED = 1000;
const POLL_MS = 500;

/** The files that the server does not have: still to be sent, or refused. A reload keeps their names. */
const keptUnsent = kept("kb.unsent", /** @type {Upload[]} */ ([]));
const unsent = new Set(keptUnsent.get().map((entry) => (entry.state === "sending" ? { ...entry, state: "failed", reason: t("notSent") } : entry)));
/** Uploads seen in progress, whose success is therefore news. */
const keptFollowed = kept("kb.followed", /** @type {string[]} */ ([]));
const followed = new Set(keptFollowed.get());
/** @type {Set<string>} */
const dismissed = new Set(JSON.parse(localStorage.getItem("kb.dismissed") ?? "[]"));
/** Newest first. @type {Upload[]} */
let uploads = [];
let pollTimer = 0;
/** Batches are sent in turn, so that of two files with one name the later one arrives last. */
let sending = Promise.resolve();

/** @param {Upload} upload */
const isUnfinished = ({ state }) => state !== "done" && state !== "failed";

export async function refreshUploads() {
  const unfinishedBefore = uploads.filter(isUnfinished).map(({ id }) => id);
  ({ uploads } = await get("v1/uploads", { collection: chosenCollection(), limit: LISTED }));
  const unfinished = new Set(uploads.filter(isUnfinished).map(({ id }) => id));
  unfinished.forEach((id) => followed.add(id));
  draw();
  clearTimeout(pollTimer);
  if (unfinished.size || [...unsent].some(isUnfinished)) pollTimer = setTimeout(refreshUploads, POLL_MS);
  if (unfinishedBefore.some((id) => !unfinished.has(id))) announceChange();
}

function draw() {
  keptUnsent.set([...unsent]);
  keptFollowed.set([...followed].slice(-LISTED));
  const own = [...uploads.toReversed(), ...unsent].filter(({ collection }) => collection === chosenCollection());
  const latest = [...new Map(own.map((entry) => [entry.name, entry])).values()];
  const news = latest.filter(({ id, state }) => !dismissed.has(id) && (state !== "done" || followed.has(id)));
  const [failed, done] = ["failed", "done"].map((state) => news.filter((entry) => entry.state === state));
  const [replaced, waiting] = [done.filter(({ replaces }) => replaces), news.filter(isUnfinished)];
  const counts = { failed: failed.length, done: done.length - replaced.length, replaced: replaced.length, queued: waiting.length };
  const total = Object.entries(counts).flatMap(([name, count]) => (count ? [t("counted", nameOf(name), count)] : []));
  const dismiss = () => {
    for (const entry of [...failed, ...done]) if (!unsent.delete(entry)) dismissed.add(entry.id);
    localStorage.setItem("kb.dismissed", JSON.stringify([...dismissed].slice(-LISTED)));
    byId("documents-add").focus();
    draw();
  };
  byId("uploads").hidden = !news.length;
  redraw(byId("upload-total"), counts, () => [
    el("strong", { role: "status" }, total.join(" · ")),
    waiting.length ? el("progress", { ariaLabel: t("sending"), value: 1 - waiting.length / news.length }) : crossButton(t("dismiss"), dismiss),
  ]);
  const rows = [...failed, ...replaced, ...waiting.slice(0, 1)];
  redraw(byId("upload-rows"), rows, () => rows.map(uploadRow));
}

/** @param {Upload} upload */
function uploadRow({ name, state, reason, progress }) {
  const stage = state === "ingesting" ? (progress?.stage ?? "reading") : state === "done" ? "replaced" : state;
  const about = described(el("strong", {}, name), reason ? t("counted", t("failed"), reason) : nameOf(stage), state === "failed");
  return el("li", { className: state }, about, progress && progress.total > 1 && el("progress", { ariaLabel: name, value: progress.done / progress.total }));
}

/** @param {File} file @param {Upload} entry @param {boolean} replace @returns {Promise<boolean>} false if another file has its name */
async function send(file, entry, replace) {
  try {
    const query = { collection: entry.collection, name: entry.name, replace };
    const upload = await insist("POST", "v1/documents", { query, body: file.slice() });
    uploads.unshift(upload);
    followed.add(upload.id);
    unsent.delete(entry);
  } catch (error) {
    if (!replace && hasCode(error, "conflict")) return false;
    Object.assign(entry, { state: "failed", reason: messageOf(error) });
  }
  draw();
  return true;
}

/** @param {{ file: File, entry: Upload }[]} batch */
async function sendAll(batch) {
  const clashing = [];
  for (const each of batch) if (!(await send(each.file, each.entry, false))) clashing.push(each);
  if (clashing.length) {
    const title = clashing.length === 1 ? t("replaceNamed", clashing[0].entry.name) : t("replaceSeveral", clashing.length);
    const names = clashing.map(({ entry }) => entry.name).join(", ");
    const mayReplace = await confirm(title, t("replaceText", names, clashing[0].entry.collection), t("replace"));
    for (const { file, entry } of clashing) {
      if (mayReplace) await send(file, entry, true);
      else Object.assign(entry, { state: "failed", reason: t("notReplaced") });
    }
  }
  draw();
  announceChange();
}

/** @param {File[]} files @param {string} collection */
export function upload(files, collection) {
  if (!session.canWrite) return showTrouble(t("readOnly"));
  fill(byId("trouble"));
  location.hash = "documents";
  const names = new Set(files.map(({ name }) => name));
  for (const entry of unsent) if (entry.state === "failed" && entry.collection === collection && names.has(entry.name)) unsent.delete(entry);
  const batch = files.map((file) => ({ file, entry: { id: "", collection, name: file.name, state: "sending" } }));
  batch.forEach(({ entry }) => unsent.add(entry));
  draw();
  sending = sending.then(() => sendAll(batch));
  refreshUploads();
}

addEventListener("beforeunload", (event) => {
  if ([...unsent].some(isUnfinished)) event.preventDefault();
});
