// @ts-check
// The part of a document's text that has been fetched, set as its kind of document is, with some words marked.

import { el } from "./dom.js";
import { layOut } from "./layout.js";
import { formatPlace } from "./text.js";

/** @import { DocumentInfo, Place } from "./api.js" */
/** @import { Part, Span } from "./layout.js" */
/**
 * @typedef {DocumentInfo & { text: string, from_line: number, next_line: ?number, markup: string, opening: string,
 *   places: (Place & { text_line: number })[], pages: number, elements?: Part[] }} Stretch
 */

/** @param {string} text @param {number} first */
export const numbered = (text, first) => text.replace(/\n$/, "").split("\n").map((line, index) => ({ number: first + index, text: line }));

/** A table or a block of code that goes on from one stretch to the next stays one. @param {Part[]} first @param {Stretch} next @returns {Part[]} */
function joinedElements(first, { opening, elements = [] }) {
  const [last, [rest, ...later]] = [opening ? first.at(-1) : undefined, elements];
  const earlier = first.slice(0, -1);
  if (last?.kind === "table" && rest?.kind === "table") return [...earlier, { ...last, rows: [...last.rows, ...rest.rows] }, ...later];
  if (last?.kind === "code" && rest?.kind === "code") return [...earlier, { ...last, spans: [...last.spans, { text: "\n" }, ...rest.spans] }, ...later];
  return [...first, ...elements];
}

/** @param {Stretch} first @param {Stretch} next @returns {Stretch} */
export const followedBy = (first, next) => ({
  ...first,
  text: first.text + next.text,
  next_line: next.next_line,
  places: [...first.places, ...next.places],
  elements: first.elements && joinedElements(first.elements, next),
});

/** Where a line stood in the file. @param {Stretch} stretch @param {number} number */
export const placeOf = ({ places }, number) => places.findLast(({ text_line }) => text_line <= number);

/** @param {Stretch} stretch @param {Map<number, string>} cited the words to mark, by line */
export function setStretch(stretch, cited) {
  const { from_line, markup, elements } = stretch;
  const lines = numbered(stretch.text, from_line);
  /** @param {Span} span */
  const marked = ({ text, at: [line, column] = [0, 0] }) => {
    const words = cited.get(line);
    if (!words) return [text];
    const start = lines[line - from_line]?.text.indexOf(words) ?? -1;
    const [from, to] = start < 0 ? [0, text.length] : [start, start + words.length].map((at) => Math.max(0, at - column));
    const own = text.slice(from, to);
    return own ? [text.slice(0, from), el("mark", {}, own), text.slice(to)] : [text];
  };
  /** @param {number} number @param {"lines" | "rows"} counted */
  const inFile = (number, counted) => {
    const place = placeOf(stretch, number);
    return place?.[counted] ? String(place[counted][0] + number - place.text_line) : null;
  };
  const wholeLine = (/** @type {typeof lines[0]} */ { number, text }) => [...marked({ text, at: [number, 0] }), "\n"];
  if (markup === "plain") return [el("p", { className: "plain" }, ...lines.flatMap(wholeLine))];
  if (markup === "code") {
    const rows = lines.map((each) => {
      const row = el("span", {}, ...wholeLine(each));
      row.dataset.number = inFile(each.number, "lines") ?? "";
      return row;
    });
    return [el("pre", { className: "listing", tabIndex: 0 }, ...rows)];
  }
  let named = "";
  const before = (/** @type {number} */ number) => {
    const place = placeOf(stretch, Math.max(number, from_line));
    const name = place ? formatPlace({ ...place, lines: null, rows: null, sheet: null }) : "";
    return number && name && name !== named ? el("p", { className: "landmark" }, (named = name)) : null;
  };
  return layOut(elements ?? [], { text: marked, before, rowName: (number) => inFile(number, "rows") });
}
