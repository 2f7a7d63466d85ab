// @ts-check
// Building the page. Strings only ever become text nodes.

import { t } from "./text.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** @template {HTMLElement} [T=HTMLElement] @param {string} id @returns {T} */
export const byId = (id) => /** @type {T} */ (document.getElementById(id));

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Child} children
 */
export function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

/** @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...present(children));
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Redraws only when `data` has changed, so that polling disturbs neither focus nor a screen reader.
 * @param {Element} parent @param {unknown} data @param {() => Child[]} draw
 */
export function redraw(parent, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(parent) === key) return;
  drawn.set(parent, key);
  fill(parent, ...draw());
}

/** @param {string} label @param {() => unknown} onclick */
export const crossButton = (label, onclick) => el("button", { className: "icon", ariaLabel: label, title: label, onclick }, "×");

/** @param {string} name @param {string} consequence @returns {Promise<boolean>} */
export function confirmDelete(name, consequence) {
  /** @type {HTMLDialogElement} */
  const dialog = byId("confirm");
  fill(byId("confirm-title"), t("deleteNamed", name));
  fill(byId("confirm-text"), consequence);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export function showTrouble(error) {
  const dismiss = crossButton(t("dismiss"), () => fill(byId("trouble")));
  fill(byId("trouble"), el("div", { className: "notice bad" }, el("span", {}, messageOf(error)), dismiss));
}

/** Tells the rest of the page that the server holds something new. */
export const announceChange = () => dispatchEvent(new Event("kb-change"));
