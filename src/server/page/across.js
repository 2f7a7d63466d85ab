// @ts-check
// The choice to ask and search all the collections that the user reaches.

import { session } from "./api.js";
import { byId, el } from "./dom.js";
import { say } from "./team-words.js";

const KEY = "kb.across";
/** As many as the server takes. */
const MOST_COLLECTIONS = 32;

const box = el("input", { id: "across", type: "checkbox", checked: localStorage.getItem(KEY) === "true" });
export const acrossChoice = el("label", { id: "across-choice", className: "hint", hidden: true }, box, say("allCollections"));

/** The fields that name a request's collections. Documents that were picked are those of one. @param {string} collection @param {object} filter */
export function askedOf(collection, filter) {
  const isAcross = box.checked && !acrossChoice.hidden && !Object.hasOwn(filter, "documents");
  return isAcross ? { collections: [...new Set([collection, ...session.collections])].slice(0, MOST_COLLECTIONS) } : { collection };
}

box.onchange = () => localStorage.setItem(KEY, String(box.checked));
byId("nav-views").before(acrossChoice);
