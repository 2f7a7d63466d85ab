// @ts-check
// The collections that the user reaches, and the picker.

import { showRights } from "./access.js";
import { acrossChoice } from "./across.js";
import { get, session } from "./api.js";
import { chooseCollection, chosenCollection } from "./chosen.js";
import { byId, el, fill, redraw } from "./dom.js";
import { t } from "./text.js";

/** @type {HTMLSelectElement} */
export const picker = byId("collection");

/** Gives whether the documents have changed since the last call. */
export async function refreshCollections() {
  /** @type {{ collections: { collection: string, documents: number }[], default: string, rights: string, is_limited: boolean }} */
  const list = await get("v1/collections");
  showRights(list);
  const names = (session.collections = list.collections.map(({ collection }) => collection));
  chooseCollection(names.includes(chosenCollection()) ? chosenCollection() : list.default, false);
  session.canWrite = list.rights === "write";
  session.documents = list.collections[names.indexOf(chosenCollection())].documents;
  redraw(picker, names, () => names.map((name) => el("option", { value: name }, name)));
  showCollection(names.includes(session.collection) ? session.collection : chosenCollection());
  picker.hidden = acrossChoice.hidden = names.length < 2;
  fill(byId("documents-count"), session.documents > 0 && String(session.documents));
  const before = session.state;
  session.state = JSON.stringify(list.collections);
  return before !== session.state;
}

/** @param {string} collection */
export function showCollection(collection) {
  const chosen = (picker.value = chosenCollection());
  session.collection = collection;
  document.querySelectorAll("[data-chooses-files] strong").forEach((label) => fill(label, t("dropHere", chosen)));
  fill(byId("drop-overlay"), t("dropNow", chosen));
  fill(byId("asked-collection"), collection !== chosen && t("asksCollection", collection));
}
