// @ts-check
// The views that fill the main area. To add one, call `addView` in its file, and import that file in main.js.

import { byId, el } from "./dom.js";

/**
 * @typedef {object} View
 * @property {string} name the id of its element. Its address is `#NAME`, or `#NAME/PLACE`.
 * @property {string} label its link in the sidebar, whose id is `nav-NAME`. Hide that to hide the view.
 * @property {HTMLElement} [content] for a view that has no section in index.html
 * @property {string} [field] the id of what the key `/` goes to
 * @property {(place: ?string) => unknown} [open] is called when its address is opened, with `session.collection` set
 * @property {() => unknown} [refresh] is called while it shows: after `open`, and whenever the documents have changed
 * @property {() => unknown} [poll] is called every few seconds while it shows
 */

/** The first one shows when the address names no other. @type {View[]} */
export const views = [];

/** @param {View} view */
export function addView(view) {
  const { name, label, content } = view;
  const href = views.push(view) === 1 ? "#" : `#${name}`;
  byId("nav-views").append(el("a", { id: `nav-${name}`, href }, el("span", {}, label), el("span", { id: `${name}-count`, className: "count" })));
  if (content) byId("main").append(el("section", { id: name, className: "view scroll", hidden: true }, content));
}

/** What the address names. A conversation's is `#c/ID`. */
export function addressed() {
  const [name, ...rest] = location.hash.slice(1).split("/");
  return { view: views.find((view) => view.name === name) ?? views[0], place: rest.length ? decodeURIComponent(rest.join("/")) : null };
}
