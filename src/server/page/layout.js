// @ts-check
// Sets Markdown as elements, line by line. HTML stays text, and a picture is only its description.

import { el, outwardLink } from "./dom.js";

/**
 * @typedef {Node | string} Piece
 * @typedef {{ number: number, text: string }} Line
 * @typedef {object} Hooks
 * @property {(text: string) => Piece[]} prose is given each stretch of plain words
 * @property {(line: Line, set: (text: string) => Piece[]) => Piece[]} line is given each line without its block's marks
 * @property {(number: number) => ?Node} before gives what stands before the block that begins there
 * @property {(number: number) => ?string} rowName
 */

const FENCE = /^\s*(`{3,}|~{3,})/;
const HEADING = /^(#{1,6})\s+(.*?)(?:\s+#+)?\s*$/;
const ITEM = /^(\s*)(?:[-*+]|(\d{1,9})[.)])\s+(?:\[([ xX])\] )?(.*)$/;
const RULE = /^\s*(?:-{3,}|\*{3,}|_{3,}|={3,})\s*$/;
const TABLE_RULE = /^\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|\s*$|^\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)+$/;
const INLINE =
  /\\(?<escaped>[!-/:-@[-`{-~])|`(?<code>[^`]+)`|(?<picture>!?)\[(?<words>[^[\]]*)\]\((?<url>[^\s)]*)[^()]{0,200}\)|\*\*(?<strong>[^*]+)\*\*|~~(?<del>[^~]+)~~|(?<![\w*])(?<slant>[*_])(?<em>[^\s*_](?:[^*_]*[^\s*_])?)\k<slant>(?![\w*])/g;

/** @param {string} text @param {Hooks["prose"]} prose @returns {Piece[]} */
function inline(text, prose) {
  const pieces = [];
  let done = 0;
  for (const found of text.matchAll(INLINE)) {
    const { escaped, code, picture, words, url, strong, del, em } = found.groups ?? {};
    pieces.push(...prose(text.slice(done, found.index)));
    done = found.index + found[0].length;
    if (code) pieces.push(el("code", {}, code));
    else if (escaped || picture) pieces.push(escaped ?? words);
    else if (words !== undefined) pieces.push(outwardLink(url, ...inline(words, (plain) => [plain])));
    else pieces.push(el(strong ? "strong" : del ? "del" : "em", {}, ...inline(strong ?? del ?? em, prose)));
  }
  return [...pieces, ...prose(text.slice(done))];
}

/** @param {string} text @param {number} first @returns {Line[]} */
export const numbered = (text, first) => text.replace(/\n$/, "").split("\n").map((line, index) => ({ number: first + index, text: line }));

/** @param {Line[]} lines @param {Partial<Hooks>} given @returns {Piece[]} */
export function layOut(lines, given) {
  /** @type {Hooks} */
  const hooks = { prose: (text) => [text], line: ({ text }, set) => set(text), before: () => null, rowName: () => null, ...given };
  /** @param {Line} line */
  const set = (line, text = line.text) => hooks.line({ ...line, text }, (part) => inline(part, hooks.prose));
  const isTable = (/** @type {number} */ at) => lines[at].text.includes("|") && TABLE_RULE.test(lines[at + 1]?.text ?? "");
  const opensBlock = (/** @type {number} */ at) => isTable(at) || [FENCE, HEADING, ITEM, RULE, /^>|^\s*$/].some((it) => it.test(lines[at].text));
  const blocks = [];
  let at = 0;
  /** This line, and those after it while `goesOn`. @param {(at: number) => boolean} goesOn */
  const take = (goesOn) => {
    const start = at++;
    while (at < lines.length && goesOn(at)) at++;
    return lines.slice(start, at);
  };
  while (at < lines.length) {
    const line = lines[at];
    const [fence, heading, item] = [FENCE, HEADING, ITEM].map((pattern) => pattern.exec(line.text));
    if (line.text.trim()) blocks.push(hooks.before(line.number) ?? "");
    if (fence) {
      const [, ...code] = take((next) => !lines[next].text.trimStart().startsWith(fence[1]));
      at++;
      blocks.push(el("pre", { tabIndex: 0 }, ...joined(code.map((each) => hooks.line(each, (text) => [text])))));
    } else if (heading) {
      blocks.push(el(heading[1].length < 2 ? "h3" : "h4", {}, ...set(lines[at++], heading[2])));
    } else if (!line.text.trim() || RULE.test(line.text)) {
      blocks.push(lines[at++].text.trim() && el("hr", {}));
    } else if (isTable(at)) {
      const [header, , ...rows] = take((next) => lines[next].text.includes("|"));
      blocks.push(table(header, rows, hooks, set));
    } else if (line.text.startsWith(">")) {
      const quoted = take((next) => lines[next].text.startsWith(">")).map((each) => ({ ...each, text: each.text.replace(/^(> ?)+/, "") }));
      blocks.push(el("blockquote", {}, ...layOut(quoted, hooks)));
    } else {
      const [, ...rest] = take((next) => !opensBlock(next));
      const paragraph = el("p", {}, ...joined([set(line, item?.[4]), ...rest.map((each) => set(each))]));
      if (item) {
        paragraph.className = item[1].length > 1 ? "item inner" : "item";
        paragraph.dataset.marker = item[3] ? (item[3] === " " ? "☐" : "☑") : item[2] ? `${item[2]}.` : "•";
      }
      blocks.push(paragraph);
    }
  }
  return blocks;
}

/** @param {Piece[][]} lines */
export const joined = (lines) => lines.flatMap((line, index) => (index ? ["\n", ...line] : line));

/** @param {Line} header @param {Line[]} rows @param {Hooks} hooks @param {(line: Line, text: string) => Piece[]} set */
function table(header, rows, hooks, set) {
  const areNamed = rows.some(({ number }) => hooks.rowName(number));
  /** @param {"th" | "td"} tag @param {Line} line */
  const row = (tag, line) => {
    const cells = line.text.trim().replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/);
    const name = areNamed && el("td", { className: "number" }, tag === "td" && hooks.rowName(line.number));
    return el("tr", {}, name, ...cells.map((cell) => el(tag, {}, ...set(line, cell.trim()))));
  };
  const body = el("tbody", {}, ...rows.map((line) => row("td", line)));
  return el("div", { className: "table", tabIndex: 0 }, el("table", {}, el("thead", {}, row("th", header)), body));
}
