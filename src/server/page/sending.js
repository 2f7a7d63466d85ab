// @ts-check
// Sends files, and asks before one takes the place of another.

import { documentsWhere, hasCode, insist, session } from "./api.js";
import { addEntries, entries } from "./batch.js";
import { announceChange, byId, choose, confirm, fill, messageOf, showTrouble } from "./dom.js";
import { sharing } from "./sharing.js";
import { t } from "./text.js";
import { drawUploads, refreshUploads } from "./uploads.js";

/** @import { DocumentInfo } from "./api.js" */
/** @typedef {{ file: File, entry: import("./batch.js").Entry, older: DocumentInfo[] }} Sending */

/** A file with more namesakes is a README or the like, and no new version of one of them. */
const MOST_NAMESAKES = 4;

/** Batches are sent in turn, so that of two files with one name the later one arrives last. */
let sending = Promise.resolve();

/** A dropped folder's name is a part of its files' names, so paths are compared in that form. @param {Sending} each */
async function findNamesakes(each) {
  const { collection, name } = each.entry;
  const flat = (/** @type {string} */ path) => ` - ${path.replaceAll("/", " - ")}`.normalize();
  const alike = await documentsWhere({ collection, path: `*${name.split(" - ").at(-1)?.replace(/[*?[\]{}]/g, "[$&]")}` });
  each.entry.isUnchanged = alike.some(({ path }) => path === `uploads/${name}`);
  const older = each.entry.isUnchanged ? [] : alike.filter(({ path }) => flat(path).endsWith(flat(name)));
  each.older = older.length > MOST_NAMESAKES ? [] : older;
}

/** @param {Sending} each @param {boolean} replace @returns {Promise<boolean>} false if another upload has its name */
async function send({ file, entry }, replace) {
  const onProgress = (/** @type {number} */ share) => {
    entry.progress = { stage: "sending", done: Math.round(share * file.size), total: file.size };
    drawUploads();
  };
  try {
    // A new version is for no more people than the one that it replaces.
    const query = { collection: entry.collection, name: entry.name, replace, ...entry.sharing, ...(entry.olderVersion && { readers_of: entry.olderVersion }) };
    Object.assign(entry, await insist("POST", "v1/documents", { query, body: file.slice(), onProgress }));
  } catch (error) {
    entry.progress = null;
    if (!replace && hasCode(error, "conflict")) return false;
    if (hasCode(error, "unauthorized")) throw error;
    Object.assign(entry, { state: "failed", reason: hasCode(error, "timeout") ? t("stalled") : messageOf(error) });
  }
  drawUploads();
  return true;
}

/** @param {Sending[]} files each with one namesake, or else one file */
async function offerAsNewVersions(files) {
  const [{ entry, older }] = files;
  const title = files.length === 1 ? t("newVersion", entry.name) : t("newVersions", files.length);
  const paths = files.flatMap((each) => each.older.map(({ path }) => path)).join(", ");
  const actions = older.length === 1 ? [t("replace")] : older.map(({ path }) => t("replacePath", path));
  const choice = await choose(title, t("newVersionText", paths), [t("keepBoth"), ...actions]);
  for (const each of files) Object.assign(each.entry, choice < 0 ? { state: "cancelled" } : { olderVersion: each.older[choice - 1]?.id });
}

/** @param {Sending[]} batch */
async function sendAll(batch) {
  /** @type {Sending[]} */
  const clashing = [];
  for (const each of batch) {
    await findNamesakes(each);
    if (!each.older.length && !(await send(each, false))) clashing.push(each);
  }
  const [single, several] = [batch.filter(({ older }) => older.length === 1), batch.filter(({ older }) => older.length > 1)];
  for (const files of [single, ...several.map((each) => [each])].filter(({ length }) => length)) {
    await offerAsNewVersions(files);
    for (const each of files) if (each.entry.state === "sending" && !(await send(each, false))) clashing.push(each);
  }
  if (!clashing.length) return;
  const title = clashing.length === 1 ? t("replaceNamed", clashing[0].entry.name) : t("replaceSeveral", clashing.length);
  const names = clashing.map(({ entry }) => entry.name).join(", ");
  const mayReplace = await confirm(title, t("replaceText", names, clashing[0].entry.collection), t("replace"));
  for (const each of clashing) {
    if (mayReplace) await send(each, true);
    else each.entry.state = "cancelled";
  }
}

/** @param {File[]} files @param {string} collection */
export function upload(files, collection) {
  if (!session.canWrite) return showTrouble(t("readOnly"));
  fill(byId("trouble"));
  location.hash = "documents";
  /** @type {Sending[]} */
  const batch = files.map((file) => ({ file, entry: { collection, name: file.name, state: "sending", sharing: sharing() }, older: [] }));
  addEntries(batch.map(({ entry }) => entry));
  drawUploads();
  /** @param {unknown} error */
  const failRest = (error) => {
    const reason = hasCode(error, "unauthorized") ? t("notSent") : messageOf(error);
    for (const { entry } of batch) if (entry.state === "sending") Object.assign(entry, { state: "failed", reason });
  };
  sending = sending.then(() => sendAll(batch)).catch(failRest).then(drawUploads).then(() => void announceChange());
  refreshUploads();
}

addEventListener("beforeunload", (event) => {
  // A page that has been signed out has nothing left to wait for.
  if (!byId("frame").hidden && [...entries].some(({ state }) => state === "sending")) event.preventDefault();
});
