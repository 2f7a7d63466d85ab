// @ts-check
// What comes with the result of a table query: a chart of its groups, and a download.

import { download, el } from "./dom.js";
import { t } from "./text.js";

/** @typedef {{ summary: string, columns: string[], rows: string[][], is_grouped: boolean, total: number }} TableResult */

const MOST_BARS = 20;
/** Excel reads UTF-8 only after this. */
const BYTE_ORDER_MARK = "\uFEFF";

/** A spreadsheet would run a cell that begins like a formula. @param {string} text */
function csvCell(text) {
  const isFormula = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) && !/^[-+]?[\d.,]+%?$/.test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** @param {TableResult} result */
function chart({ summary, rows }) {
  const bars = rows.slice(0, MOST_BARS).map((row) => ({ name: row[0], shown: row.at(-1) ?? "" }));
  const values = bars.map(({ shown }) => (/^\D*[\d,.]+\D*$/.test(shown) ? Number(shown.replace(/[^-\d.]/g, "")) : NaN));
  if (bars.length < 2 || values.some(Number.isNaN)) return null;
  const greatest = Math.max(...values.map(Math.abs)) || 1;
  const parts = bars.flatMap(({ name, shown }, index) => {
    const bar = el("span", { className: values[index] < 0 ? "bar negative" : "bar" });
    bar.style.width = `${(100 * Math.abs(values[index])) / greatest}%`;
    return [el("span", { className: "detail" }, name), bar, el("span", {}, shown)];
  });
  return el("div", { className: "chart", role: "img", ariaLabel: summary }, ...parts);
}

/** @param {import("./api.js").ToolCall} toolCall */
export function tableExtras({ name, result }) {
  if (name !== "query_table" || !result?.rows?.length) return [];
  /** @type {TableResult} */
  const { columns, rows, is_grouped, total } = result;
  const save = () => download("table.csv", BYTE_ORDER_MARK + [columns, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`).join(""));
  const label = rows.length < total ? t("downloadSome", rows.length, total) : t("downloadCsv");
  return [is_grouped && chart(result), el("button", { className: "small", onclick: save }, label)];
}
