// @ts-check
// A bar for each group of a table's result.

import { el } from "./dom.js";
import { t } from "./text.js";

/** A group with no number keeps its place, and has no bar. @param {{ summary: string, rows: string[][], numbers?: (number | null)[], total: number }} result */
export function chart({ summary, rows, numbers = [], total }) {
  if (rows.length < 2 || numbers.every((number) => number === null)) return [];
  const greatest = Math.max(...numbers.map((number) => Math.abs(number ?? 0))) || 1;
  const parts = rows.flatMap((row, index) => {
    const number = numbers[index] ?? 0;
    const bar = el("span", { className: number < 0 ? "bar negative" : "bar" });
    bar.style.width = `${(100 * Math.abs(number)) / greatest}%`;
    return [el("span", { className: "detail" }, row.slice(0, -1).join(" · ")), bar, el("span", {}, row.at(-1))];
  });
  const rest = total > rows.length && el("p", { className: "hint" }, t("chartOfSome", rows.length, total));
  return [el("div", { className: "chart", role: "img", ariaLabel: summary }, ...parts), rest];
}
