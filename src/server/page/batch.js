// @ts-check
// The files of the latest batch, and those of earlier ones that failed. A reload keeps their names.

import { UNSAVED, kept } from "./dom.js";
import { t } from "./text.js";

/**
 * @typedef {object} Entry
 * @property {string} collection
 * @property {string} name
 * @property {string} state `sending`, `cancelled`, or one of the server's
 * @property {string} [id] of its upload, once the server has it
 * @property {?string} [reason]
 * @property {boolean} [replaces]
 * @property {?{ stage: string, done: number, total: number }} [progress]
 * @property {boolean} [isUnchanged] whether the server already had these very bytes
 * @property {boolean} [isEarlier] than the latest batch
 * @property {Record<string, string>} [sharing] its readers and tags, as the server takes them
 * @property {string} [olderVersion] the id of a document to delete once this one is in
 */

const saved = kept(`${UNSAVED}files`, /** @type {Entry[]} */ ([]));

/** @type {Set<Entry>} */
export const entries = new Set(saved.get().map((entry) => (entry.state === "sending" ? { ...entry, state: "failed", reason: t("notSent"), progress: null } : entry)));

export const saveEntries = () => saved.set([...entries]);

/** @param {Entry} entry */
export const isUnfinished = ({ state }) => ["sending", "queued", "ingesting"].includes(state);

export const unsentNames = () => [...entries].filter(({ id, state }) => !id && ["sending", "failed"].includes(state)).map(({ name }) => name);

/** Files that come while others are under way join their batch. @param {Entry[]} added */
export function addEntries(added) {
  const isNewBatch = ![...entries].some(isUnfinished);
  for (const entry of entries) {
    const isSentAgain = !isUnfinished(entry) && added.some(({ collection, name }) => collection === entry.collection && name === entry.name);
    if (isSentAgain || (isNewBatch && entry.state !== "failed" && !entry.olderVersion)) entries.delete(entry);
    else entry.isEarlier ||= isNewBatch;
  }
  added.forEach((entry) => entries.add(entry));
}
