// @ts-check
// The steps that led to a reply, in words.

import { el } from "./dom.js";
import { formatTime, nameOf } from "./text.js";

/** @import { Intervention, ToolCall } from "./api.js" */

/** Arguments that only kb has a use for. */
const UNTOLD = ["or_else", "follows", "offset", "k", "op", "documents"];

/** The words and numbers in a value, however deep. @param {unknown} value @returns {string[]} */
function wordsOf(value) {
  if (typeof value === "string") return [/^\d{4}-\d\d-\d\dT\d\d:/.test(value) && Date.parse(value) ? formatTime(value) : value];
  if (typeof value === "number") return [String(value)];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => (UNTOLD.includes(name) ? [] : wordsOf(inner)));
}

/** @param {ToolCall} toolCall */
export function callRow({ name, arguments: values, ok, ms, result }) {
  const detail = wordsOf(name === "query_table" && result?.summary ? [result.table, result.summary] : values).join(" · ");
  return el(
    "li",
    { className: ok === undefined ? "running" : ok ? "ok" : "bad", title: detail },
    el("span", {}, nameOf(name)),
    el("span", { className: "detail" }, detail),
    ms !== undefined && el("span", { className: "took" }, ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`),
  );
}

/** @param {Intervention} intervention */
export function interventionRow({ kind, detail, reason }) {
  const why = detail ?? reason;
  return el("li", { className: "bad", title: why }, el("span", {}, nameOf(kind)), el("span", { className: "detail" }, why));
}
