// @ts-check
// One question and its reply, as it arrives.

import { el, fill } from "./dom.js";
import { layOut } from "./layout.js";
import { thumbs } from "./rating.js";
import { openDocument } from "./reader.js";
import { tableExtras } from "./tables.js";
import { formatPlace, nameOf, t } from "./text.js";

/** @import { Answer, Intervention, Passage, ToolCall } from "./api.js" */

export class Turn {
  /** @param {string} question */
  constructor(question) {
    this.steps = el("ul", { className: "steps" });
    this.text = el("div", { className: "answer draft" });
    this.element = el("article", { ariaBusy: "true" }, el("h2", { className: "asked" }, question), this.steps, this.text);
    this.steps.append(el("li", { className: "running placeholder" }, t("thinking")));
  }

  /** @param {{ type: string } & ToolCall & Intervention} step */
  step(step) {
    fill(this.text);
    if (step.type === "planned") return;
    this.steps.querySelector(".placeholder")?.remove();
    if (step.type === "result") this.steps.querySelector(".running")?.replaceWith(callRow(step));
    else this.steps.append(step.type === "call" ? callRow(step) : interventionRow(step));
  }

  /** @param {Answer} reply @param {string} conversation @param {import("./rating.js").Rating[]} ratings */
  finish(reply, conversation, ratings) {
    const { parts, status, evidence, citations, tool_calls, interventions } = reply;
    const made = status === "needs_input" ? tool_calls.slice(0, -1) : tool_calls;
    fill(this.steps, ...made.map(callRow), ...interventions.map(interventionRow));
    this.text.className = `answer prose ${status} ${evidence ?? ""}`;
    fill(this.text, ...layOut(parts, { text: (span) => [withCitation(span, citations)] }));
    if (evidence) this.text.before(el("p", { className: `evidence ${evidence}` }, t(evidence)));
    this.text.after(el("div", { className: "extras" }, ...tool_calls.flatMap(tableExtras)));
    if (citations.length) {
      this.element.append(el("h3", {}, t(status === "not_found" ? "nearest" : "sources")));
      this.element.append(el("ol", { className: "sources" }, ...citations.map(sourceRow)));
    }
    this.element.append(thumbs(reply, conversation, ratings) ?? "");
    this.element.ariaBusy = "false";
  }

  /** @param {string} message @param {() => void} retry */
  fail(message, retry) {
    this.steps.querySelectorAll(".running").forEach((step) => step.remove());
    this.text.className = "notice bad";
    fill(this.text, el("span", {}, message), el("button", { onclick: retry }, t("retry")));
    this.element.ariaBusy = "false";
  }
}

/** @param {ToolCall} toolCall */
function callRow({ name, arguments: values, ok, ms }) {
  const given = Object.values(values ?? {}).filter((value) => value !== null);
  return el(
    "li",
    { className: ok === undefined ? "running" : ok ? "ok" : "bad" },
    el("span", {}, nameOf(name)),
    el("span", { className: "detail" }, given.map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join(" · ")),
    ms !== undefined && el("span", { className: "took" }, ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`),
  );
}

/** @param {Intervention} intervention */
function interventionRow({ kind, detail, reason }) {
  const why = detail ?? reason;
  return el("li", { className: "bad", title: why }, el("span", {}, nameOf(kind)), el("span", { className: "detail" }, why));
}

/** @param {Passage} passage */
const opening = (passage) => () => openDocument(passage.document, passage.path, passage);

/** The mark of a citation becomes a button. @param {import("./layout.js").Span} span @param {Passage[]} citations */
function withCitation({ text, citation }, citations) {
  const passage = citation && citations[citation - 1];
  if (!passage) return text;
  const label = t("source", citation, passage.path);
  return el("button", { className: "cite", ariaLabel: label, title: label, onclick: opening(passage) }, String(citation));
}

/** @param {Passage} passage @param {number} index */
function sourceRow(passage, index) {
  const name = el("span", { className: "name" }, el("strong", {}, passage.path), " ", el("span", {}, formatPlace(passage)));
  const about = el("span", { className: "detail" }, passage.heading ?? (passage.preview || passage.text));
  const number = el("span", { className: "cite" }, String(index + 1));
  return el("li", {}, el("button", { onclick: opening(passage) }, number, name, about));
}
