// @ts-check
// Builds elements from the typed ones that the server sends. No text is read as markup here.

import { el, outwardLink } from "./dom.js";

/**
 * @typedef {Node | string} Piece
 * @typedef {{ text: string, styles?: (keyof typeof TAGS)[], link?: string, citation?: number, at?: [number, number],
 *   is_unverified?: boolean }} Span
 * @typedef {{ spans: Span[] }} Cell
 * @typedef {{ depth: number, number?: string, is_done?: boolean, spans: Span[] }} Item
 * @typedef {{ kind: "heading", level: number, spans: Span[] } | { kind: "prose" | "code", spans: Span[] }
 *   | { kind: "list", items: Item[] } | { kind: "table", header: Cell[], rows: Cell[][] }
 *   | { kind: "block_quote" | "offer", elements: Part[] } | { kind: "rule" }} Shape
 * @typedef {Shape & { citation?: number, is_quoted?: boolean, text_lines?: [number, number][] }} Part
 * @typedef {object} Hooks
 * @property {(span: Span) => Piece[]} text sets a span's characters
 * @property {(line: number) => ?Node} before gives what stands before the block that begins on a document's line
 * @property {(line: number) => ?string} rowName
 */

const TAGS = /** @type {const} */ ({ strong: "strong", answer: "strong", emphasis: "em", struck: "del", code: "code", match: "mark" });

/** @type {Hooks} */
const PLAIN = { text: ({ text }) => [text], before: () => null, rowName: () => null };
/** A table of so few columns is for reading across, so it wraps to fit a phone. */
const FEW_COLUMNS = 3;

/** @param {Span[]} spans */
const lineOf = (spans) => spans[0]?.at?.[0] ?? 0;

/** @param {Span[]} spans @param {Hooks} [hooks] @returns {Piece[]} */
export function inline(spans, hooks = PLAIN) {
  return spans.flatMap((span) => {
    const text = span.link === undefined ? hooks.text(span) : [outwardLink(span.link, ...hooks.text(span))];
    const styled = (span.styles ?? []).reduceRight((inner, style) => [el(TAGS[style], {}, ...inner)], text);
    return span.is_unverified ? [el("u", {}, ...styled)] : styled;
  });
}

/** @param {Part[]} parts @param {Partial<Hooks>} given @returns {HTMLElement[]} */
export function layOut(parts, given) {
  const hooks = { ...PLAIN, ...given };
  return parts.flatMap((part) => {
    const blocks = blocksOf(part, hooks);
    if (!part.citation) return blocks;
    const mark = hooks.text({ text: `[${part.citation}]`, citation: part.citation });
    const last = blocks.at(-1);
    if (last?.tagName !== "P") return [...blocks, el("p", {}, ...mark)];
    last.append(" ", ...mark);
    return blocks;
  });
}

/** @param {Part} part @param {Hooks} hooks @returns {HTMLElement[]} */
function blocksOf(part, hooks) {
  /** @param {Span[]} spans @param {HTMLElement} block */
  const placed = (spans, block) => /** @type {HTMLElement[]} */ ([hooks.before(lineOf(spans)), block].filter(Boolean));
  switch (part.kind) {
    case "rule":
      return [el("hr", {})];
    case "block_quote":
      return [el("blockquote", {}, ...layOut(part.elements, hooks))];
    case "offer":
      return layOut(part.elements, hooks);
    case "heading":
      return placed(part.spans, el(part.level < 2 ? "h3" : "h4", {}, ...inline(part.spans, hooks)));
    case "code":
      return placed(part.spans, el("pre", { tabIndex: 0 }, ...inline(part.spans, hooks)));
    case "list":
      return part.items.flatMap((each) => placed(each.spans, item(each, hooks)));
    case "table":
      return placed([part.header, ...part.rows.slice(0, 1)].flat().flatMap(({ spans }) => spans), table(part.header, part.rows, hooks));
    default:
      return placed(part.spans, el("p", {}, ...inline(part.spans, hooks)));
  }
}

/** @param {Item} item @param {Hooks} hooks */
function item({ depth, number, is_done, spans }, hooks) {
  const paragraph = el("p", { className: depth ? "item inner" : "item" }, ...inline(spans, hooks));
  paragraph.dataset.marker = is_done === undefined ? (number ?? "•") : is_done ? "☑" : "☐";
  return paragraph;
}

/** @param {Cell[]} header @param {Cell[][]} rows @param {Hooks} hooks */
function table(header, rows, hooks) {
  const names = rows.map((cells) => hooks.rowName(lineOf(cells.flatMap(({ spans }) => spans))));
  const areNamed = names.some(Boolean);
  /** @param {"th" | "td"} tag @param {Cell[]} cells @param {?string} name */
  const row = (tag, cells, name) =>
    el("tr", {}, areNamed && el("td", { className: "number" }, name), ...cells.map(({ spans }) => el(tag, {}, ...inline(spans, hooks))));
  const body = el("tbody", {}, ...rows.map((cells, index) => row("td", cells, names[index])));
  const className = areNamed ? "table cells" : header.length <= FEW_COLUMNS ? "table few" : "table";
  return el("div", { className, tabIndex: 0 }, el("table", {}, el("thead", {}, row("th", header, null)), body));
}
