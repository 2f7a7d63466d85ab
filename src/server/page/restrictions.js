// @ts-check
// For an administrator: what is kept to whom, and who can read a document.

import { call, get } from "./api.js";
import { chosenCollection } from "./chosen.js";
import { announceChange, confirm, crossButton, described, el, fill } from "./dom.js";
import { labelled, panel } from "./panel.js";
import { say } from "./team-words.js";
import { t } from "./text.js";

/** @typedef {{ path: string, groups: string[], user: ?string, moved_from: ?string, documents: number }} Restriction */

const SUGGESTED = 1000;

/** @param {Restriction} restriction */
const keptTo = ({ groups, user }) => say("keptTo", [...groups, ...(user ? [user] : [])].join(", "));

/** A path and each folder above it. @param {string} path */
const places = (path) => path.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));

/** @param {string} name @param {HTMLDataListElement} suggestions */
function field(name, suggestions) {
  const input = el("input", { name, required: true, autocomplete: "off" });
  input.setAttribute("list", suggestions.id);
  return input;
}

/** @param {HTMLDataListElement} list @param {Iterable<string>} values */
const suggest = (list, values) => fill(list, ...[...values].map((value) => el("option", { value })));

export function showAccess() {
  const collection = chosenCollection();
  const [knownPlaces, knownGroups, knownDocuments] = ["places", "groups", "documents"].map((name) => el("datalist", { id: `known-${name}` }));
  const [path, groups, asked] = [field("path", knownPlaces), field("groups", knownGroups), field("document", knownDocuments)];
  const [list, readers] = [el("ul", { id: "restrictions", className: "rows" }), el("div", { id: "readers", role: "status" })];
  const restricting = el("form", {}, labelled(say("restrictPath"), path), labelled(say("restrictGroups"), groups), el("button", { className: "primary" }, say("restrict")));
  const asking = el("form", {}, labelled(say("readersOf"), asked), el("button", {}, say("showReaders")));
  const attempt = panel(say("accessTo", collection), el("p", {}, say("accessLead")), list, restricting, el("h3", {}, say("whoReads")), asking, readers, knownPlaces, knownGroups, knownDocuments);

  /** @param {Restriction} restriction */
  const row = (restriction) => {
    const { path, moved_from, documents } = restriction;
    const clear = async () => {
      if (!(await confirm(say("clearNamed", path), say("clearText"), say("clearRestriction")))) return;
      await call("DELETE", "v1/restrictions", { query: { collection, path } });
      await refresh();
    };
    const facts = [keptTo(restriction), t("counted", t("documents"), documents), moved_from && say("movedFrom", moved_from)];
    return el("li", {}, described(el("strong", {}, path), facts.filter(Boolean).join(" · "), false), crossButton(say("clearNamed", path), () => attempt(clear)));
  };
  const refresh = async () => {
    /** @type {{ restrictions: Restriction[], groups: string[] }} */
    const known = await get("v1/restrictions", { collection });
    fill(list, ...known.restrictions.map(row));
    suggest(knownGroups, known.groups);
    fill(readers);
    announceChange();
  };
  const restrict = async () => {
    const names = groups.value.split(/[,，]/).map((name) => name.trim());
    await call("POST", "v1/restrictions", { json: { collection, path: path.value.trim(), groups: names.filter(Boolean) } });
    restricting.reset();
    await refresh();
  };
  const showReaders = async () => {
    fill(readers);
    /** @type {{ path: string, restrictions: Restriction[], users: string[], tokens: string[] }} */
    const found = await get(`v1/documents/${encodeURIComponent(asked.value.trim())}/readers`, { collection });
    const rules = found.restrictions.map((restriction) => t("counted", restriction.path, keptTo(restriction)));
    const lines = [...(rules.length ? rules : [say("openToAll")]), say("readingUsers", found.users.join(", ") || "–"), say("readingTokens", found.tokens.join(", ") || "–")];
    fill(readers, el("strong", {}, found.path), ...lines.map((line) => el("p", {}, line)));
    readers.scrollIntoView({ block: "nearest" });
  };
  for (const [form, act] of /** @type {const} */ ([[restricting, restrict], [asking, showReaders]])) {
    form.onsubmit = (event) => {
      event.preventDefault();
      attempt(act);
    };
  }
  attempt(async () => {
    await refresh();
    /** @type {string[]} */
    const paths = (await get("v1/documents", { collection, limit: SUGGESTED })).documents.map((/** @type {{ path: string }} */ { path }) => path);
    suggest(knownPlaces, new Set(paths.flatMap(places)));
    suggest(knownDocuments, paths);
  });
}
