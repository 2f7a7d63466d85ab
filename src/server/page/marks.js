// @ts-check
// Which words of a document are a passage's, if the document still has them.

import { numbered } from "./stretch.js";

/** @import { Passage } from "./api.js" */
/** @import { Stretch } from "./stretch.js" */
/**
 * @typedef {object} Use how a reply used the passage
 * @property {[number, number][]} [quoted] the lines that it quotes
 * @property {?string} [citedAt]
 * @property {boolean} [usesAllRows] of a table, of which the passage has only the first
 */
/** @typedef {Map<number, string>} Lines the words to mark, by line */

/**
 * Nothing, unless the passage still stands at its lines. It may open with its table's caption and header, and have only
 * some of the rows. Its first and last lines may be cut.
 * @param {{ number: number, text: string }[]} held @param {string} passage @param {boolean} isAllHeld @returns {?Lines}
 */
function inPlace(held, passage, isAllHeld) {
  const own = passage.split("\n").map((line) => line.trim().replace(/^…|…$/g, "")).filter(Boolean);
  // A match that crosses lines is given as one.
  const squeezed = (/** @type {string} */ text) => text.replace(/\s+/g, "");
  if (own.length === 1 && held.length > 1 && squeezed(held.map(({ text }) => text).join("")).includes(squeezed(own[0]))) return whole(held);
  const isAt = (/** @type {string} */ words, /** @type {string} */ line) => line.includes(words) || line.replace(/^…|…$/g, "") === words;
  let next = own.findIndex((words) => held[0]?.text === words);
  if (next < 0) next = own.findIndex((words) => held.length > 0 && isAt(words, held[0].text));
  if (next < 0) return null;
  /** @type {Lines} */
  const lines = new Map();
  for (const { number, text } of held) if (next < own.length && isAt(own[next], text)) lines.set(number, own[next++]);
  return next === own.length || !isAllHeld ? lines : null;
}

/** @param {{ number: number, text: string }[]} held @returns {Lines} */
const whole = (held) => new Map(held.map(({ number, text }) => [number, text]));

/**
 * @param {Stretch} stretch @param {Passage | undefined} passage @param {Use} use
 * @returns {{ lines: Lines, remark?: "passageGone" | "documentUpdated" | "someRowsMarked" }}
 */
export function marksOf({ text, from_line, next_line, read_at }, passage, { quoted = [], citedAt, usesAllRows }) {
  if (!passage) return { lines: new Map() };
  const [first, last] = passage.text_lines;
  const all = numbered(text, from_line).map(({ number, text }) => ({ number, text: text.trim() })).filter(({ text }) => text);
  const heldAt = (/** @type {number} */ shift) => all.filter(({ number }) => number >= first + shift && number <= last + shift);
  const isUpdated = citedAt ? Date.parse(read_at) > Date.parse(citedAt) : undefined;
  let [lines, shift] = [inPlace(heldAt(0), passage.text, next_line === null || next_line > last), 0];
  // A chat model's notes on a stretch are in no document.
  if (!lines && isUpdated === false) lines = whole(heldAt(0));
  const moved = lines ? -1 : text.indexOf(passage.text);
  if (moved >= 0) {
    shift = from_line + text.slice(0, moved).split("\n").length - 1 - first;
    lines = new Map(numbered(passage.text, first + shift).map(({ number, text }) => [number, text.trim()]));
  }
  if (!lines) return { lines: new Map(), remark: "passageGone" };

  const hasMoreRows = passage.text.endsWith("\n…");
  if (hasMoreRows && usesAllRows && !isUpdated) return { lines: whole(heldAt(0).filter(({ text }) => text.startsWith("|"))) };
  const narrowed = new Map([...lines].filter(([number]) => quoted.some(([from, to]) => number >= from + shift && number <= to + shift)));
  const remark = isUpdated || shift ? "documentUpdated" : hasMoreRows ? "someRowsMarked" : undefined;
  return { lines: narrowed.size ? narrowed : lines, remark };
}
