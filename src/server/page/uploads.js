// @ts-check
// What has become of the files that were sent.

import { get, hasCode, insist } from "./api.js";
import { addEntries, entries, isUnfinished, saveEntries } from "./batch.js";
import { chosenCollection } from "./chosen.js";
import { announceChange, byId, crossButton, described, el, redraw } from "./dom.js";
import { reasonFor } from "./reasons.js";
import { nameOf, t } from "./text.js";

/** @import { Entry } from "./batch.js" */

const LISTED = 1000;
const POLL_MS = 500;
/** In the order of the total. */
const OUTCOMES = ["failed", "done", "replaced", "unchanged", "cancelled", "queued"];

/** The failed uploads that the user has seen. @type {Set<string | undefined>} */
const dismissed = new Set(JSON.parse(localStorage.getItem("kb.dismissed") ?? "[]"));
let pollTimer = 0;

/** @param {string} collection */
async function follow(collection) {
  const known = [...entries].filter((entry) => entry.id && entry.collection === collection && isUnfinished(entry));
  /** @type {{ uploads: Entry[] }} newest first */
  const { uploads } = await get("v1/uploads", { collection, limit: LISTED });
  for (const entry of known.filter(isUnfinished)) {
    const upload = uploads.find(({ id }) => id === entry.id);
    if (upload) Object.assign(entry, upload);
    else entries.delete(entry);
  }
  // Another tab sent these.
  const names = new Set([...entries].filter((entry) => entry.collection === collection).map(({ name }) => name));
  for (const upload of uploads.filter(({ name }) => !names.has(name) && names.add(name))) {
    if (isUnfinished(upload)) addEntries([upload]);
    else if (upload.state === "failed" && !dismissed.has(upload.id)) entries.add({ ...upload, isEarlier: true });
  }
  return known.some((entry) => !isUnfinished(entry));
}

/** An older version goes only when the new one answers in its place. @param {Entry} entry */
async function dropOlderVersion(entry) {
  const address = `v1/documents/${entry.olderVersion}`;
  if (entry.state === "done") await insist("DELETE", address, { query: { collection: entry.collection } }).catch((error) => hasCode(error, "not_found") || Promise.reject(error));
  Object.assign(entry, { olderVersion: undefined, replaces: entry.state === "done" });
}

export async function refreshUploads() {
  const collections = new Set([chosenCollection(), ...[...entries].filter(isUnfinished).map(({ collection }) => collection)]);
  try {
    const haveEnded = await Promise.all([...collections].map(follow));
    const replacing = [...entries].filter((entry) => entry.olderVersion && !isUnfinished(entry));
    for (const entry of replacing) await dropOlderVersion(entry);
    if (haveEnded.includes(true) || replacing.length) announceChange();
  } finally {
    drawUploads();
    clearTimeout(pollTimer);
    if ([...entries].some(isUnfinished)) pollTimer = setTimeout(refreshUploads, POLL_MS);
  }
}

/** @param {Entry} entry */
function outcomeOf(entry) {
  if (isUnfinished(entry) || entry.olderVersion) return "queued";
  return entry.state !== "done" ? entry.state : entry.replaces ? "replaced" : entry.isUnchanged ? "unchanged" : "done";
}

export function drawUploads() {
  saveEntries();
  const own = [...entries].filter(({ collection }) => collection === chosenCollection());
  const having = (/** @type {string} */ outcome) => own.filter((entry) => outcomeOf(entry) === outcome);
  const [failed, waiting, latest] = [having("failed"), having("queued"), own.filter(({ isEarlier }) => !isEarlier)];
  const counts = OUTCOMES.map((outcome) => /** @type {const} */ ([outcome, latest.filter((entry) => outcomeOf(entry) === outcome).length]));
  const total = counts.flatMap(([outcome, count]) => (count ? [t("counted", nameOf(outcome), count)] : [])).join(" · ") || t("notAdded", failed.length);
  const dismiss = () => {
    for (const entry of [...entries].filter((entry) => entry.collection === chosenCollection() && outcomeOf(entry) !== "queued")) {
      entries.delete(entry);
      if (entry.state === "failed") dismissed.add(entry.id);
    }
    localStorage.setItem("kb.dismissed", JSON.stringify([...dismissed].slice(-LISTED)));
    byId(byId("documents").hidden ? "main" : "documents-add").focus();
    drawUploads();
  };
  byId("uploads").hidden = !own.length;
  redraw(byId("upload-total"), total, () => [
    el("strong", { role: "status" }, total),
    waiting.length ? el("progress", { ariaLabel: t("sending"), value: 1 - waiting.length / (latest.length || 1) }) : crossButton(t("dismiss"), dismiss),
  ]);
  const underWay = [waiting.find(({ state }) => state !== "sending"), waiting.find(({ state, progress }) => state === "sending" && progress)];
  const rows = [...failed, ...having("replaced"), ...having("cancelled"), ...underWay.flatMap((entry) => entry ?? [])];
  redraw(byId("upload-rows"), rows, () => rows.map(uploadRow));
  redraw(byId("unadded"), failed.length, () => [
    failed.length > 0 && el("div", { className: "notice bad" }, el("span", {}, t("notAdded", failed.length)), el("a", { href: "#documents" }, t("show")), crossButton(t("dismiss"), dismiss)),
  ]);
}

/** @param {Entry} entry */
function uploadRow({ name, state, reason, progress }) {
  const share = progress && progress.total > 1 ? progress.done / progress.total : null;
  const stage = { ingesting: progress?.stage ?? "reading", done: "replaced", cancelled: "notReplaced" }[state] ?? state;
  const detail = reason ? t("counted", t("failed"), reasonFor(reason)) : `${nameOf(stage)}${share === null ? "" : ` ${Math.floor(100 * share)}%`}`;
  return el("li", { className: state }, described(el("strong", {}, name), detail, state === "failed"), share !== null && el("progress", { ariaLabel: name, value: share }));
}
