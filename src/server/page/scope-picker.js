// @ts-check
// The dialog in which folders and documents are ticked for a conversation.

import { allDocuments, session } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { holdsWords, t } from "./text.js";

/** @import { Scope } from "./scope.js" */
/** @typedef {{ kind: keyof Scope, value: string, name: string }} Choice */

const SHOWN = 200;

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
    ...[...folders].map((value) => ({ kind: "path", value, name: t("folder", value) })),
    ...documents.map(({ id, path }) => ({ kind: "documents", value: id, name: path })),
  ]);
  const ticked = new Set(choices.filter(({ kind, value }) => scope[kind]?.includes(value)));
  const ordered = [...new Set([...ticked, ...choices])];
  /** @param {Choice} choice */
  const row = (choice) => {
    const onchange = () => ticked.delete(choice) || ticked.add(choice);
    return el("li", {}, el("label", {}, el("input", { type: "checkbox", checked: ticked.has(choice), onchange }), choice.name));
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
