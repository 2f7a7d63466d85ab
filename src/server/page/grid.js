// @ts-check
// The grid's view: its documents, its columns, its run, and the list of earlier grids.

import { allDocuments, call, get, hasCode, session } from "./api.js";
import { byId, confirm, crossButton, download, el, fill, redraw } from "./dom.js";
import { cellPanel, closeCell, drawTable, moreRows, tableHolder } from "./grid-table.js";
import { say } from "./grid-words.js";
import { pickScope } from "./scope-picker.js";
import { scopeOf } from "./scope.js";
import { t } from "./text.js";
import { addView } from "./views.js";

/**
 * @typedef {{ question: string, type: "text" | "number" | "date" | "yes_no" | "choice", choices?: string[] }} Column
 * @typedef {{ value: ?string, number?: number, date?: string, status: "pending" | "answered" | "not_found", quote: ?string,
 *   evidence: "clear" | "weak" | "none", parts: import("./layout.js").Part[], citations: import("./api.js").Passage[],
 *   correction?: { replaces: ?string, is_outdated: boolean } }} Cell
 * @typedef {{ path?: string | string[], documents?: string[] }} Filter
 * @typedef {{ document: string, path: string, cells: Cell[] }} Row
 * @typedef {{ id: string, collection: string, state: "running" | "done" | "stopped" | "failed", error: ?string, total: number,
 *   done: number, filter: Filter, columns: Column[], rows: Row[] }} Grid
 */

const POLL_MS = 1000;
/** The server's limit. */
const MOST_CELLS = 10000;
const TYPES = /** @type {const} */ (["text", "number", "date", "yes_no", "choice"]);

/** As the server has it. @type {?Grid} */
let grid = null;
/** As the user has them, which a run sends. @type {{ columns: Column[], filter: Filter, collection: string }} */
let draft = { columns: [], filter: {}, collection: "" };
/** @type {import("./api.js").DocumentInfo[]} */
let documents = [];
/** Counts the changes after which an earlier reply is out of date. */
let epoch = 0;
let timer = 0;

/** @param {string} id @param {string} label @param {() => unknown} onclick @param {string} [className] */
const button = (id, label, onclick, className = "small") => el("button", { id, type: "button", className, onclick }, label);
/** @param {string} id @param {string} label @param {string} pattern */
const field = (id, label, pattern) => el("input", { id, ariaLabel: label, placeholder: label, autocomplete: "off", required: true, pattern });
/** @param {string} id */
const hint = (id) => el("span", { id, className: "hint" });

const question = field("grid-question", say("gridQuestion"), ".*\\S.*");
const choices = field("grid-choices", say("gridChoices"), ".*\\S.*[,，、].*\\S.*");
const type = el("select", { id: "grid-type", ariaLabel: say("columnType"), onchange: showChoices }, ...TYPES.map((value) => el("option", { value }, say(`type_${value}`))));
const form = el("form", { className: "tools", onsubmit: (event) => (event.preventDefault(), void addColumn()) }, question, type, choices, el("button", {}, say("addColumn")));
const [chosen, size, status] = ["grid-chosen", "grid-size", "grid-status"].map(hint);
const [columnList, earlierList] = ["grid-columns", "grid-list"].map((id) => el("ul", { id, className: "rows" }));
const [runButton, stopButton] = [button("grid-run", say("runGrid"), run, "primary"), button("grid-stop", t("stop"), stop, "")];
const progress = el("progress", { id: "grid-progress", ariaLabel: say("gridProgress") });
const saveButtons = [button("grid-csv", t("downloadCsv"), () => save("csv")), button("grid-xlsx", t("downloadXlsx"), () => save("xlsx"))];
const saved = el("div", { className: "tools" }, progress, status, ...saveButtons, button("grid-delete", t("delete"), remove));
const earlier = el("div", { hidden: true }, el("h2", {}, say("earlierGrids")), earlierList);

/** @param {?string} id none for a new grid */
async function open(id) {
  if (id !== (grid?.id ?? null) || draft.collection !== session.collection) {
    epoch++;
    [grid, draft] = [null, { columns: [], filter: {}, collection: session.collection }];
    closeCell();
    draw();
  }
  if (id) await load(id).then(refresh);
}

async function refresh() {
  const { collection } = session;
  /** @type {[{ grids: { id: string, questions: string[] }[] }, { documents: typeof documents }, unknown]} */
  const [{ grids }, held] = await Promise.all([get("v1/grids", { collection }), allDocuments(collection), grid && load(grid.id)]);
  if (collection !== session.collection) return;
  documents = held.documents;
  const others = grids.filter(({ id }) => id !== grid?.id);
  earlier.hidden = others.length === 0;
  redraw(earlierList, others, () => others.map(({ id, questions }) => el("li", {}, el("a", { href: `#grid/${id}` }, questions.join(" · ")))));
  draw();
}

/** @param {string} id */
async function load(id) {
  const asked = epoch;
  const leave = () => void (asked === epoch && !byId("grid").hidden && location.replace("#grid"));
  try {
    /** @type {Grid} */
    const loaded = await get(`v1/grids/${encodeURIComponent(id)}`, { brief: true });
    // Its citations would open in the collection that is on show.
    if (loaded.collection !== session.collection) leave();
    else if (asked === epoch) take(loaded);
  } catch (error) {
    if (hasCode(error, "not_found")) leave();
    throw error;
  }
}

/** @param {Grid} loaded */
function take(loaded) {
  if (loaded.id !== grid?.id) draft = { columns: loaded.columns, filter: loaded.filter, collection: loaded.collection };
  grid = loaded;
  clearTimeout(timer);
  // A large grid takes longer to send than a cell takes to work.
  const wait = POLL_MS + loaded.total / 2;
  if (loaded.state === "running") timer = setTimeout(() => byId("grid").hidden || grid?.id !== loaded.id || load(loaded.id), wait);
  draw();
}

/** Only the server knows what a stored grid's globs and tags match. */
function chosenCount() {
  const { documents: ids = [], path = [] } = draft.filter;
  if (grid && JSON.stringify(grid.filter) === JSON.stringify(draft.filter)) return grid.total / grid.columns.length;
  const [folders, wanted] = [[path].flat(), new Set(ids)];
  if (folders.length + wanted.size === 0) return documents.length;
  return documents.filter((each) => wanted.has(each.id) || folders.some((folder) => `/${each.path}/`.includes(`/${folder}/`))).length;
}

function draw() {
  const { columns } = draft;
  const count = chosenCount();
  const cells = count * columns.length;
  fill(chosen, count === documents.length ? say("allDocuments", count) : say("someDocuments", count, documents.length));
  redraw(columnList, columns, () => columns.map(columnRow));
  fill(size, columns.length > 0 && say(cells > MOST_CELLS ? "gridTooLarge" : "gridSize", count, columns.length, cells, MOST_CELLS));
  runButton.disabled = cells > MOST_CELLS;
  stopButton.hidden = grid?.state !== "running";
  saved.hidden = !grid;
  Object.assign(progress, { hidden: stopButton.hidden, max: grid?.total || 1, value: grid?.done ?? 0 });
  const said = grid && [say(`grid_${grid.state}`, grid.done, grid.total), grid.error].filter(Boolean).join(" ");
  redraw(status, said, () => [said]);
  drawTable(grid, () => grid && load(grid.id));
}

/** @param {Column} column @param {number} at */
function columnRow({ question: asked, type: kind, choices: listed }, at) {
  const drop = () => {
    draft.columns = draft.columns.filter((_, other) => other !== at);
    draw();
  };
  const about = el("div", {}, el("strong", {}, asked), el("p", {}, listed?.join(" / ") || say(`type_${kind}`)));
  return el("li", {}, about, crossButton(say("removeColumn", asked), drop));
}

async function chooseDocuments() {
  const picked = await pickScope({ documents: draft.filter.documents, path: [draft.filter.path ?? []].flat() });
  if (picked) draft.filter = scopeOf(picked);
  draw();
}

/** Gives whether the form held a whole column. */
function addColumn() {
  if (!form.reportValidity()) return false;
  const listed = choices.value.split(/[,，、]/).map((choice) => choice.trim()).filter(Boolean);
  const kind = TYPES[type.selectedIndex];
  draft.columns = [...draft.columns, { question: question.value.trim(), type: kind, choices: kind === "choice" ? listed : undefined }];
  form.reset();
  showChoices();
  draw();
  question.focus();
  return true;
}

function showChoices() {
  choices.hidden = choices.disabled = type.value !== "choice";
}

async function run() {
  // A question that is typed and not yet added is meant too.
  if ((question.value.trim() || draft.columns.length === 0) && !addColumn()) return;
  const asked = ++epoch;
  const json = { ...draft.filter, questions: draft.columns, collection: draft.collection };
  /** @type {Grid} */
  const started = await call(grid ? "PUT" : "POST", grid ? `v1/grids/${grid.id}` : "v1/grids", { json });
  if (asked !== epoch) return;
  epoch++;
  closeCell();
  take(started);
  if (!byId("grid").hidden) history.replaceState(null, "", `#grid/${started.id}`);
}

async function stop() {
  const id = grid?.id ?? "";
  await call("POST", `v1/grids/${id}/stop`);
  epoch++;
  await load(id);
}

/** @param {string} format */
async function save(format) {
  download(`grid.${format}`, await get(`v1/grids/${grid?.id}`, { format }));
}

async function remove() {
  const id = grid?.id;
  if (!(await confirm(say("deleteGrid"), say("deleteGridText"), t("delete")))) return;
  epoch++;
  grid = null;
  await call("DELETE", `v1/grids/${id}`);
  draft = { columns: [], filter: {}, collection: session.collection };
  closeCell();
  location.replace("#grid");
}

status.role = "status";
showChoices();
const body = el(
  "div",
  { id: "grid-body" },
  el("h1", {}, say("grid")),
  el("p", { className: "lead" }, say("gridLead")),
  el("div", { className: "tools" }, button("grid-choose", t("changeScope"), chooseDocuments), chosen),
  columnList,
  form,
  el("div", { className: "tools" }, runButton, stopButton, size),
  saved,
  tableHolder,
  moreRows,
  earlier,
);
const content = el("div", { id: "grid-frame" }, el("div", { className: "scroll" }, body), cellPanel);
addView({ name: "grid", label: say("grid"), content, field: question.id, open, refresh });
