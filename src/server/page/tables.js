// @ts-check
// What comes with the result of a table query: a chart, downloads, and its SQL to change and run again.

import { ApiError, call, documentsWhere } from "./api.js";
import { chart } from "./chart.js";
import { download, el, fill } from "./dom.js";
import { isChinese, t } from "./text.js";

/** @typedef {{ columns: string[], rows: (string | number | null)[][], remaining: number, notes: string[] }} Rows */
/** @typedef {import("./scope.js").Scope & { collection: string }} Asked where its tables are */

/** In any language, only the server can say what is wrong with a query. @param {unknown} error */
const failure = (error) => el("p", { className: "notice bad" }, error instanceof ApiError ? (error.detail ?? error.message) : String(error));

/**
 * The server runs the call again, and writes all of its rows.
 * @param {{ name: string, arguments: object } & Asked} request @param {() => Promise<boolean>} [isOutdated]
 */
function saveButtons(request, isOutdated) {
  const remark = el("p", { className: "hint", role: "status" });
  /** @param {"csv" | "xlsx"} format @param {string} label */
  const button = (format, label) => {
    const onclick = async () => {
      try {
        download(`table.${format}`, await call("POST", "v1/sheets", { json: { ...request, format, in_chinese: isChinese } }));
        fill(remark, (await isOutdated?.()) && t("tableUpdated"));
      } catch (error) {
        fill(remark, ...failure(error).childNodes);
      }
    };
    return el("button", { type: "button", className: "small", onclick }, label);
  };
  return el("div", { className: "saving" }, button("csv", t("downloadCsv")), button("xlsx", t("downloadXlsx")), remark);
}

/** @param {Rows} result */
function shown({ columns, rows, remaining, notes }) {
  /** @param {"th" | "td"} tag @param {Rows["rows"][number]} cells */
  const row = (tag, cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, String(cell ?? ""))));
  const table = el("table", {}, el("thead", {}, row("th", columns)), el("tbody", {}, ...rows.map((cells) => row("td", cells))));
  const remarks = [...(remaining ? [t("rowsOfSome", rows.length, rows.length + remaining)] : []), ...notes];
  return [el("div", { className: "table", tabIndex: 0 }, table), ...remarks.map((remark) => el("p", {}, remark))];
}

/** @param {{ sql: string, tables: unknown, day_first: unknown }} query @param {Asked} asked */
function editor(query, asked) {
  const text = el("textarea", { value: query.sql, rows: 4, spellcheck: false, ariaLabel: "SQL" });
  const run = el("button", { className: "small" }, t("runSql"));
  const output = el("div", { className: "prose", ariaLive: "polite" });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (output.ariaBusy === "true") return;
    output.ariaBusy = "true";
    const edited = { ...query, sql: text.value };
    try {
      const result = await call("POST", "v1/sql", { json: { ...edited, ...asked } });
      fill(output, ...shown(result), result.rows.length > 0 && saveButtons({ name: "query_sql", arguments: edited, ...asked }));
    } catch (error) {
      fill(output, failure(error));
    }
    output.ariaBusy = "false";
  };
  return el("details", { className: "sql" }, el("summary", {}, t("editSql")), el("form", { onsubmit }, text, run), output);
}

/** @param {import("./api.js").ToolCall} toolCall @param {Asked} asked @param {() => ?string} answeredAt */
export function tableExtras({ name, arguments: given, result }, asked, answeredAt) {
  if (!["query_table", "query_sql"].includes(name) || !result?.rows) return [];
  const tables = name === "query_sql" ? given.tables : { t: result.table };
  const isOutdated = async () => {
    const paths = Object.values(tables ?? {}).map((table) => table.replace(/#[^#./]*$/, ""));
    const documents = await Promise.all(paths.map((path) => documentsWhere({ collection: asked.collection, path })));
    return documents.flat().some(({ read_at }) => Date.parse(read_at) > Date.parse(answeredAt() ?? ""));
  };
  return [
    ...(result.is_grouped ? chart(result) : []),
    result.rows.length > 0 && saveButtons({ name, arguments: given, ...asked }, isOutdated),
    result.sql && editor({ sql: result.sql, tables, day_first: given?.day_first }, asked),
  ];
}
