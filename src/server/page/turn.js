// @ts-check
// One question and its reply, as it arrives.

import { crossButton, el, fill, onFirstClick } from "./dom.js";
import { layOut } from "./layout.js";
import { thumbs } from "./rating.js";
import { openDocument } from "./reader.js";
import { scopeLine } from "./scope.js";
import { callRow, interventionRow } from "./steps.js";
import { tableExtras } from "./tables.js";
import { formatPlace, t } from "./text.js";

/** @import { Answer, Intervention, Passage, ToolCall } from "./api.js" */

export class Turn {
  /** When its reply was stored. @type {?string} */
  at = null;
  /** The text of that reply. @type {?string} */
  reply = null;

  /** @param {string} question */
  constructor(question) {
    this.question = question;
    this.steps = el("ul", { className: "steps" });
    this.text = el("div", { className: "answer draft" });
    this.element = el("article", { ariaBusy: "true" }, el("h2", { className: "asked" }, question), this.steps, this.text);
    this.steps.append(el("li", { className: "running placeholder" }, t("thinking")));
  }

  /** @param {number} place in the server's queue, and 0 once its turn has come */
  wait(place) {
    this.steps.querySelector(".placeholder")?.replaceChildren(place ? t("placeInQueue", place) : t("thinking"));
  }

  /** @param {{ type: string } & ToolCall & Intervention} step */
  step(step) {
    fill(this.text);
    if (step.type === "planned") return;
    this.steps.querySelector(".placeholder")?.remove();
    if (step.type === "result") this.steps.querySelector(".running")?.replaceWith(callRow(step));
    else this.steps.append(step.type === "call" ? callRow(step) : interventionRow(step));
  }

  /** @param {Answer} reply @param {{ conversation: string, collection: string, ratings: import("./rating.js").Rating[] }} whose */
  finish(reply, { conversation, collection, ratings }) {
    const { parts, status, evidence, citations, tool_calls, interventions, scope, unverified } = reply;
    const usesAllRows = tool_calls.some(({ name, result }) => name === "query_sql" || (result?.table_rows && result.rows_used === result.table_rows));
    /** @type {Opener} */
    const open = (number) => {
      const passage = citations[number - 1];
      openDocument(passage.document, passage.path, passage, { quoted: quotedLines(parts, number), citedAt: this.at, usesAllRows });
    };
    this.reply = reply.answer;
    if (scope) this.steps.before(scopeLine(scope, collection));
    const made = status === "needs_input" ? tool_calls.slice(0, -1) : tool_calls;
    fill(this.steps, ...made.map(callRow), ...interventions.map(interventionRow));
    this.text.className = `answer prose ${status} ${evidence ?? ""}`;
    fill(this.text, ...layOut(parts, { text: (span) => [withCitation(span, citations, open)] }));
    if (evidence) this.text.before(el("p", { className: `evidence ${evidence}` }, t(evidence)));
    const extras = tool_calls.flatMap((call) => tableExtras(call, { ...scope, collection: citations[0]?.collection ?? collection }, () => this.at));
    this.text.after(el("div", { className: "extras" }, !!unverified?.length && unverifiedNotice(unverified), ...extras));
    if (citations.length) {
      this.element.append(el("h3", {}, t(status === "not_found" ? "nearest" : "sources")));
      this.element.append(el("ol", { className: "sources" }, ...citations.map((passage, index) => sourceRow(passage, index + 1, open))));
    }
    this.element.append(thumbs(reply, conversation, ratings) ?? "");
    this.element.ariaBusy = "false";
  }

  /** @param {string} message @param {() => unknown} retry @param {() => unknown} dismiss */
  fail(message, retry, dismiss) {
    this.steps.querySelectorAll(".running").forEach((step) => step.remove());
    this.text.className = "notice bad";
    fill(this.text, el("span", {}, message), el("button", { onclick: onFirstClick(retry) }, t("retry")), crossButton(t("dropQuestion"), dismiss));
    this.element.ariaBusy = "false";
  }
}

/** @typedef {(number: number) => void} Opener opens a citation's document */

/** The lines that a reply quotes from a citation. A quote's last part has its number. @param {Answer["parts"]} parts @param {number} number */
function quotedLines(parts, number) {
  const citationOf = (/** @type {number} */ index) => parts.slice(index).find(({ citation }) => citation)?.citation;
  return parts.flatMap(({ text_lines }, index) => (text_lines && citationOf(index) === number ? text_lines : []));
}

/** @param {NonNullable<Answer["unverified"]>} claims */
function unverifiedNotice(claims) {
  const rows = claims.map(({ text, reason }) => el("li", {}, el("q", {}, text), " ", el("span", { className: "hint" }, reason)));
  return el("div", { className: "unverified" }, el("strong", {}, t("unverified")), el("ul", {}, ...rows));
}

/** The mark of a citation becomes a button. @param {import("./layout.js").Span} span @param {Passage[]} citations @param {Opener} open */
export function withCitation({ text, citation }, citations, open) {
  const passage = citation && citations[citation - 1];
  if (!passage) return text;
  const label = t("source", citation, passage.path);
  return el("button", { className: "cite", ariaLabel: label, title: label, onclick: () => open(citation) }, String(citation));
}

/** @param {Passage} passage @param {number} number @param {Opener} open */
export function sourceRow(passage, number, open) {
  const name = el("span", { className: "name" }, el("strong", {}, passage.path), " ", el("span", {}, formatPlace(passage)));
  const about = el("span", { className: "detail" }, passage.heading ?? (passage.preview || passage.text));
  return el("li", {}, el("button", { onclick: () => open(number) }, el("span", { className: "cite" }, String(number)), name, about));
}
