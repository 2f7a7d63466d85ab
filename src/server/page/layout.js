// @ts-check
// Sets an answer's code and tables apart from its prose. Their content stays text.

import { el } from "./dom.js";

const BLOCK = /\n*(^ *```.*\n[\s\S]*?^ *```$|^\|.*\|\n\|[-|: ]+\|(?:\n\|.*\|$)+)\n*/m;

/** @param {string} text @param {(prose: string) => (Node | string)[]} prose */
export function layOut(text, prose) {
  return text.split(BLOCK).flatMap((part, index) => {
    if (index % 2 === 0) return inline(part, prose);
    const lines = part.split("\n");
    return [part.startsWith("|") ? table(lines) : el("pre", { tabIndex: 0 }, lines.slice(1, -1).join("\n"))];
  });
}

/** The `[1]` of `items[1]` is no citation. @param {string} text @param {(prose: string) => (Node | string)[]} prose */
function inline(text, prose) {
  return text.split(/`([^`\n]+)`/).flatMap((part, index) => (index % 2 === 1 ? [el("code", {}, part)] : bolded(part, prose)));
}

/** @param {string} text @param {(prose: string) => (Node | string)[]} prose */
function bolded(text, prose) {
  return text.split(/\*\*([^*\n]+)\*\*/).flatMap((part, index) => (index % 2 === 1 ? [el("strong", {}, part)] : prose(part)));
}

/** @param {string[]} lines */
function table([header, , ...rows]) {
  /** @param {"th" | "td"} tag @param {string} line */
  const row = (tag, line) => {
    const cells = line.slice(1, -1).split(/(?<!\\)\|/);
    return el("tr", {}, ...cells.map((cell) => el(tag, {}, ...inline(cell.trim(), (words) => [words]))));
  };
  return el("div", { className: "table", tabIndex: 0 }, el("table", {}, row("th", header), ...rows.map((line) => row("td", line))));
}
