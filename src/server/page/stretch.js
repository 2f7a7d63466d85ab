// @ts-check
// The part of a document's text that has been fetched, set as its kind of document is, with a passage marked.

import { el } from "./dom.js";
import { joined, layOut, numbered } from "./layout.js";
import { formatPlace } from "./text.js";

/** @import { DocumentInfo, Passage, Place } from "./api.js" */
/** @import { Hooks } from "./layout.js" */
/**
 * @typedef {DocumentInfo & { text: string, from_line: number, next_line: ?number, markup: string, opening: string,
 *   places: (Place & { text_line: number })[], pages: number }} Stretch
 */

/** @param {Stretch} first @param {Stretch} next @returns {Stretch} */
export const followedBy = (first, next) => ({
  ...first,
  text: first.text + next.text,
  next_line: next.next_line,
  places: [...first.places, ...next.places],
});

/** The words of each line that are the passage's. Its lines may have moved, and it may have only some rows. @param {Stretch} stretch @param {Passage} passage */
function citedLines({ text, from_line }, passage) {
  const [lines, own] = [numbered(text, from_line), passage.text.split("\n").map((line) => line.trim())];
  const start = lines.slice(0, Math.max(0, passage.text_lines[0] - from_line)).reduce((sum, line) => sum + line.text.length + 1, 0);
  const exact = [text.indexOf(passage.text, start), text.lastIndexOf(passage.text, start)].find((at) => at >= 0);
  if (exact !== undefined) {
    const first = from_line + text.slice(0, exact).split("\n").length - 1;
    return new Map(own.map((words, index) => [first + index, words]));
  }
  const held = lines.filter(({ number }) => number >= passage.text_lines[0] && number <= passage.text_lines[1]);
  const shared = (/** @type {string} */ line) => own.find((words) => words && line.includes(words.replace(/^…|…$/g, ""))) ?? "";
  return new Map(held.filter((line) => shared(line.text)).map((line) => [line.number, shared(line.text)]));
}

/** @param {Stretch} stretch @param {Passage} [passage] */
export function setStretch(stretch, passage) {
  const { text, from_line, markup, opening, places } = stretch;
  const cited = passage ? citedLines(stretch, passage) : new Map();
  /** @type {Hooks["line"]} */
  const line = ({ number, text }, set) => {
    const words = cited.get(number);
    if (!words || !text) return set(text);
    const start = text.indexOf(words);
    const [from, to] = start < 0 ? [0, text.length] : [start, start + words.length];
    return [...set(text.slice(0, from)), el("mark", {}, ...set(text.slice(from, to))), ...set(text.slice(to))];
  };
  const placeOf = (/** @type {number} */ number) => places.findLast(({ text_line }) => text_line <= number);
  /** @param {number} number @param {"lines" | "rows"} counted */
  const inFile = (number, counted) => {
    const place = placeOf(number);
    return place?.[counted] ? String(place[counted][0] + number - place.text_line) : null;
  };
  const plain = (/** @type {string} */ words) => [words];
  if (markup === "plain") return [el("p", { className: "plain" }, ...joined(numbered(text, from_line).map((each) => line(each, plain))))];
  if (markup === "code") {
    const rows = numbered(text, from_line).map((each) => {
      const row = el("span", {}, ...line(each, plain), "\n");
      row.dataset.number = inFile(each.number, "lines") ?? "";
      return row;
    });
    return [el("pre", { className: "listing", tabIndex: 0 }, ...rows)];
  }
  let named = "";
  const before = (/** @type {number} */ number) => {
    const place = placeOf(number);
    const name = place ? formatPlace({ ...place, lines: null, rows: null, sheet: null }) : "";
    return name && name !== named ? el("p", { className: "landmark" }, (named = name)) : null;
  };
  const lines = numbered(opening + text, from_line - (opening.split("\n").length - 1));
  return layOut(lines, { line, before, rowName: (number) => inFile(number, "rows") });
}
