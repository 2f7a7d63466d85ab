// @ts-check
// Who reads the files that the user adds, and their tags.

import { byId, el } from "./dom.js";
import { labelled } from "./panel.js";
import { say } from "./team-words.js";

/** The choice outlives the tab, so that a file is not opened to everyone because the page was loaded again. */
const KEY = "kb.readers";

const readers = el("select", { id: "upload-readers", onchange: () => localStorage.setItem(KEY, readers.value) });
const tags = el("input", { id: "upload-tags", autocomplete: "off" });

/** The parameters of an upload that begins now. @returns {Record<string, string>} */
export function sharing() {
  const chosen = Object.fromEntries(new URLSearchParams(readers.options.length ? readers.value : ""));
  return tags.value.trim() ? { ...chosen, tags: tags.value.replaceAll("，", ",") } : chosen;
}

/** @param {import("./account.js").Me} me */
export function offerReaders({ groups, rights }) {
  /** @param {string} label @param {Record<string, string>} query */
  const option = (label, query) => el("option", { value: String(new URLSearchParams(query)) }, label);
  readers.append(option(say("everyone"), {}), option(say("onlyMe"), { private: "true" }), ...groups.map((name) => option(say("onlyGroup", name), { groups: name })));
  if (groups.length > 1) readers.append(option(say("myGroups"), { groups: groups.join(",") }));
  readers.value = localStorage.getItem(KEY) ?? "";
  // That was a group which the user is no longer in.
  if (readers.selectedIndex < 0) readers.value = "private=true";
  if (rights === "write") byId("documents-add").after(el("div", { id: "sharing" }, labelled(say("uploadReaders"), readers), labelled(say("uploadTags"), tags)));
}
