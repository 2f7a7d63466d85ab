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
 * @returns {HTMLElementTagNameMap[Tag]}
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
  const controls = () => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("a, button, summary")]);
  const focused = controls().findIndex((control) => control === document.activeElement);
  fill(parent, ...draw());
  if (focused >= 0) (controls()[focused] ?? controls().at(-1) ?? byId("main")).focus();
}

/** Makes these the children, and leaves alone those that already stand right. @param {Element} parent @param {Element[]} children */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => parent.children[index] === child || parent.insertBefore(child, parent.children[index] ?? null));
}

/** The second click of a double click lands on whatever the first has put there. @param {() => unknown} act */
export const onFirstClick = (act) => (/** @type {MouseEvent} */ event) => void (event.detail <= 1 && act());

/** @param {string} label @param {() => unknown} act */
export const crossButton = (label, act) => el("button", { type: "button", className: "icon", ariaLabel: label, title: label, onclick: onFirstClick(act) }, "×");

/** Any other kind of address stays text. @param {string} url @param {...Child} children */
export function outwardLink(url, ...children) {
  if (!/^(https?|mailto):/i.test(url)) return el("span", {}, ...children);
  return el("a", { href: url, title: url, target: "_blank", rel: "noreferrer" }, ...children);
}

/** @param {Node} name @param {string} detail @param {boolean} isBad */
export const described = (name, detail, isBad) => el("div", {}, name, el("p", { className: isBad ? "bad" : "" }, detail));

/** @param {string} name @param {string | Blob} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** The keys of what the user has typed or dropped and the server does not have. It outlives a token that is refused. */
export const UNSAVED = "kb.unsaved.";

/** A value that outlives a reload of this tab. @template T @param {string} key @param {T} initial */
export const kept = (key, initial) => ({
  /** @returns {T} */
  get: () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? initial,
  /** @param {T} value */
  set: (value) => sessionStorage.setItem(key, JSON.stringify(value)),
});

/** Settles when the last question that was put has its answer. */
let answered = Promise.resolve(-1);

/**
 * Questions wait their turn, so that the dialog never changes while it is open and an answer reaches one question.
 * @param {string} title @param {string} consequence @param {string[]} actions the last of which cannot be undone
 * @returns {Promise<number>} the place of the chosen one, or -1
 */
export function choose(title, consequence, actions) {
  /** @type {HTMLDialogElement} */
  const dialog = byId("confirm");
  answered = answered.then(() => {
    fill(byId("confirm-title"), title);
    const buttons = actions.map((action, index) => el("button", { value: String(index) }, action));
    Object.assign(buttons[buttons.length - 1], { id: "confirm-yes", className: "danger" });
    fill(byId("confirm-choices"), ...buttons);
    fill(byId("confirm-text"), consequence);
    // The second click of a double click would answer the next question.
    dialog.onclick = (event) => event.detail <= 1;
    dialog.returnValue = "";
    dialog.showModal();
    return new Promise((resolve) => (dialog.onclose = () => resolve(Number(dialog.returnValue || -1))));
  });
  return answered;
}

/** @param {string} title @param {string} consequence @param {string} action */
export const confirm = async (title, consequence, action) => (await choose(title, consequence, [action])) === 0;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export function showTrouble(error) {
  const dismiss = crossButton(t("dismiss"), () => fill(byId("trouble")));
  fill(byId("trouble"), el("div", { className: "notice bad" }, el("span", {}, messageOf(error)), dismiss));
}

/** Tells the rest of the page that the server holds something new. */
export const announceChange = () => dispatchEvent(new Event("kb-change"));
