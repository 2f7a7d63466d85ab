// @ts-check
// A grid's table, and the cell that is open with its evidence and its correction.

import { call, get } from "./api.js";
import { crossButton, el, fill, redraw } from "./dom.js";
import { say } from "./grid-words.js";
import { layOut } from "./layout.js";
import { openDocument } from "./reader.js";
import { t } from "./text.js";
import { sourceRow, withCitation } from "./turn.js";

/** @import { Cell, Column, Grid, Row } from "./grid.js" */

const SHOWN_AT_ONCE = 200;
const PATHS = -1;
const collator = new Intl.Collator(undefined, { numeric: true });

export const tableHolder = el("div", { id: "grid-table" });
export const moreRows = el("button", {}, t("showMore"));
export const cellPanel = el("section", { id: "grid-cell", className: "scroll", tabIndex: -1, hidden: true });

let order = { column: PATHS, sign: 1 };
let shown = SHOWN_AT_ONCE;
/** The address of the open cell. */
let opened = "";

/** @param {Cell} cell @param {Column} column */
function wordsOf({ status, value, quote }, column) {
  if (status !== "answered") return status === "pending" ? "…" : say("notStated");
  return column.type === "yes_no" && (value === "yes" || value === "no") ? say(value) : (value ?? quote ?? "");
}

/** What is not stated comes last in either order. @param {Row} a @param {Row} b */
function compare(a, b) {
  if (order.column === PATHS) return order.sign * collator.compare(a.path, b.path);
  const [x, y] = [a, b].map(({ cells }) => cells[order.column]);
  /** @param {Cell} cell */
  const rank = ({ status, number, date }) => (status !== "answered" ? 2 : Number(number === undefined && date === undefined));
  /** @param {Cell} cell */
  const text = ({ date, value, quote }) => date ?? (value ?? quote ?? "").replace(/(?<=\d),(?=\d{3})/g, "");
  const difference = x.number !== undefined && y.number !== undefined ? x.number - y.number : collator.compare(text(x), text(y));
  return rank(x) - rank(y) || order.sign * difference;
}

/** @param {?Grid} grid @param {() => unknown} reload */
export function drawTable(grid, reload) {
  tableHolder.hidden = !grid;
  moreRows.hidden = (grid?.rows.length ?? 0) <= shown;
  if (!grid) return;
  if (order.column >= grid.columns.length) order = { column: PATHS, sign: 1 };
  const again = () => drawTable(grid, reload);
  moreRows.onclick = () => {
    shown += SHOWN_AT_ONCE;
    again();
  };
  /** @param {string} name @param {number} column */
  const heading = (name, column) => {
    const onclick = () => {
      order = { column, sign: order.column === column ? -order.sign : 1 };
      again();
    };
    const ariaSort = order.column === column ? (order.sign > 0 ? "ascending" : "descending") : null;
    return el("th", { scope: "col", ariaSort }, el("button", { className: "link", onclick }, name));
  };
  /** @param {Row} row */
  const line = (row) => {
    const name = el("button", { className: "link", onclick: () => openDocument(row.document, row.path) }, row.path);
    const cells = row.cells.map((cell, at) => {
      const button = el("button", { onclick: () => openCell(grid, row, at, reload, button) }, el("span", { className: "excerpt" }, wordsOf(cell, grid.columns[at])));
      button.disabled = cell.status === "pending";
      if (cell.correction) button.append(el("span", { className: "hint" }, say(cell.correction.is_outdated ? "outdated" : "corrected")));
      return el("td", { className: `${cell.status} ${cell.correction ? "" : cell.evidence}` }, button);
    });
    return el("tr", {}, el("th", { scope: "row" }, name), ...cells);
  };
  const rows = [...grid.rows].sort(compare).slice(0, shown);
  redraw(tableHolder, [grid.id, grid.columns, rows, order], () => {
    const header = el("tr", {}, heading(say("document"), PATHS), ...grid.columns.map(({ question }, at) => heading(question, at)));
    return [el("table", {}, el("thead", {}, header), el("tbody", {}, ...rows.map(line)))];
  });
}

export function closeCell() {
  [opened, cellPanel.hidden] = ["", true];
}

/** @param {Grid} grid @param {Row} row @param {number} at @param {() => unknown} reload @param {HTMLElement} opener */
async function openCell(grid, row, at, reload, opener) {
  const address = (opened = `v1/grids/${grid.id}/cells/${row.document}/${at}`);
  const title = `${row.path} · ${grid.columns[at].question}`;
  const close = () => {
    closeCell();
    opener.focus();
  };
  /** @param {?string} value */
  const correct = async (value) => {
    show(await call("PUT", address, { json: { value } }));
    await reload();
  };
  /** @param {Cell} cell */
  const show = (cell) => {
    if (opened !== address) return;
    fill(cellPanel, el("header", {}, el("h2", {}, title), crossButton(t("close"), close)), evidenceOf(cell), correctionForm(cell, correct));
    Object.assign(cellPanel, { hidden: false, ariaLabel: title }).focus();
  };
  show(await get(address));
}

/** @param {Cell} cell */
function evidenceOf({ evidence, parts, citations }) {
  /** @param {number} number */
  const open = (number) => openDocument(citations[number - 1].document, citations[number - 1].path, citations[number - 1]);
  return el(
    "div",
    { id: "grid-evidence" },
    el("p", { className: `evidence ${evidence}` }, t(evidence)),
    el("div", { className: `answer prose ${evidence}` }, ...layOut(parts, { text: (span) => [withCitation(span, citations, open)] })),
    citations.length > 0 && el("ol", { className: "sources" }, ...citations.map((passage, at) => sourceRow(passage, at + 1, open))),
  );
}

/** @param {Cell} cell @param {(value: ?string) => unknown} correct */
function correctionForm({ value, correction }, correct) {
  const label = say("rightValue");
  const field = el("input", { id: "grid-correction", value: value ?? "", ariaLabel: label, placeholder: label, autocomplete: "off", maxLength: 1000 });
  const note = correction && say(correction.is_outdated ? "correctedBefore" : "correctedFrom", correction.replaces ?? say("notStated"));
  return el(
    "form",
    { className: "tools", onsubmit: (event) => (event.preventDefault(), void correct(field.value)) },
    field,
    el("button", {}, say("saveCorrection")),
    correction && el("button", { id: "grid-uncorrect", type: "button", onclick: () => correct(null) }, say("uncorrect")),
    note && el("p", { className: "hint" }, note),
  );
}
