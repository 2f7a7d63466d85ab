// @ts-check
// What comes with the result of a table query: a chart of its groups, a download, and its SQL to change and run again.

import { ApiError, call, session } from "./api.js";
import { download, el, fill } from "./dom.js";
import { t } from "./text.js";

/** @typedef {{ summary: string, columns: string[], rows: string[][], is_grouped: boolean, total: number }} TableResult */
/** @typedef {{ columns: string[], rows: (string | number | null)[][], remaining: number, notes: string[] }} Rows */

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
  const bars = rows.slice(0, MOST_BARS).map((row) => ({ name: row.slice(0, -1).join(" · "), shown: row.at(-1) ?? "" }));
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

/** @param {Rows} result */
function saveButton({ columns, rows, remaining }) {
  const lines = [columns, ...rows].map((row) => `${row.map((cell) => csvCell(String(cell ?? ""))).join(",")}\r\n`);
  const label = remaining ? t("downloadSome", rows.length, rows.length + remaining) : t("downloadCsv");
  return rows.length > 0 && el("button", { type: "button", className: "small", onclick: () => download("table.csv", BYTE_ORDER_MARK + lines.join("")) }, label);
}

/** @param {Rows} result */
function shown(result) {
  /** @param {"th" | "td"} tag @param {Rows["rows"][number]} cells */
  const row = (tag, cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, String(cell ?? ""))));
  const table = el("table", {}, el("thead", {}, row("th", result.columns)), el("tbody", {}, ...result.rows.map((cells) => row("td", cells))));
  return [el("div", { className: "table", tabIndex: 0 }, table), ...result.notes.map((note) => el("p", {}, note)), saveButton(result)];
}

/** @param {string} sql @param {unknown} tables @param {unknown} dayFirst */
function editor(sql, tables, dayFirst) {
  const text = el("textarea", { value: sql, rows: 4, spellcheck: false, ariaLabel: "SQL" });
  const run = el("button", { className: "small" }, t("runSql"));
  const output = el("div", { className: "prose", ariaLive: "polite" });
  const collection = session.collection || undefined;
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (output.ariaBusy === "true") return;
    output.ariaBusy = "true";
    try {
      fill(output, ...shown(await call("POST", "v1/sql", { json: { sql: text.value, tables, collection, day_first: dayFirst } })));
    } catch (error) {
      // In any language, only the server can say what is wrong with a query.
      const reason = error instanceof ApiError ? (error.detail ?? error.message) : String(error);
      fill(output, el("p", { className: "notice bad" }, reason));
    }
    output.ariaBusy = "false";
  };
  return el("details", { className: "sql" }, el("summary", {}, t("editSql")), el("form", { onsubmit }, text, run), output);
}

/** @param {import("./api.js").ToolCall} toolCall */
export function tableExtras({ name, arguments: given, result }) {
  if (!["query_table", "query_sql"].includes(name) || !result?.rows) return [];
  const tables = name === "query_sql" ? given.tables : { t: result.table };
  return [result.is_grouped && chart(result), saveButton(result), result.sql && editor(result.sql, tables, given?.day_first)];
}
