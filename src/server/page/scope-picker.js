// @ts-check
// The dialog in which collections, folders and documents are ticked for a conversation.

import { allDocuments, session } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { holdsWords, t, translator } from "./text.js";

/** @import { Scope } from "./scope.js" */
/** @typedef {{ kind: keyof Scope, value: string, name: string }} Choice */

const SHOWN = 200;
const words = translator({ collection: ["collection {0}", "知识库 {0}"] });

/** @param {string} name */
export const collectionName = (name) => words("collection", name);

/** @type {HTMLDialogElement} */
const dialog = byId("scope-picker");
/** @type {HTMLInputElement} */
const filter = byId("scope-filter");

/** @param {Scope} scope @returns {Promise<?Choice[]>} nothing if the user cancels */
export async function pickScope(scope) {
  const { documents } = await allDocuments(session.collection);
  const above = (/** @type {string} */ path) => path.split("/").map((_, depth, parts) => parts.slice(0, depth).join("/"));
  const folders = new Set([...(scope.path ?? []), ...documents.flatMap(({ path }) => above(path)).filter(Boolean)]);
  const choices = /** @type {Choice[]} */ ([
    ...session.collections.filter((_, __, all) => all.length > 1).map((value) => ({ kind: "collections", value, name: collectionName(value) })),
    ...[...folders].map((value) => ({ kind: "path", value, name: t("folder", value) })),
    ...documents.map(({ id, path }) => ({ kind: "documents", value: id, name: path })),
  ]);
  const ticked = new Set(choices.filter(({ kind, value }) => scope[kind]?.includes(value)));
  const ordered = [...new Set([...ticked, ...choices])];
  /** @type {Map<Choice, HTMLInputElement>} */
  const boxes = new Map();
  /** @param {Choice} choice */
  const row = (choice) => {
    const onchange = () => {
      if (ticked.delete(choice)) return;
      // Folders and documents would narrow the collections, and not add to them.
      for (const other of ticked) if ((other.kind === "collections") !== (choice.kind === "collections")) ticked.delete(other);
      ticked.add(choice);
      boxes.forEach((box, each) => (box.checked = ticked.has(each)));
    };
    const box = el("input", { type: "checkbox", checked: ticked.has(choice), onchange });
    boxes.set(choice, box);
    return el("li", {}, el("label", {}, box, choice.name));
  };
  const draw = () => {
    const matching = ordered.filter(({ name }) => holdsWords(name, filter.value));
    const more = matching.length > SHOWN ? t("moreChoices", matching.length - SHOWN) : !matching.length && t("noMatch");
    fill(byId("scope-choices"), ...matching.slice(0, SHOWN).map(row), more && el("li", { className: "hint" }, more));
  };
  Object.assign(filter, { value: "", oninput: draw });
  draw();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes" ? [...ticked] : null)));
}

byId("scope-cancel").onclick = () => dialog.close();
