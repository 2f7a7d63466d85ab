// @ts-check
// Conversations: asking, watching the steps, and coming back to one.

import { ApiError, call, events, session } from "./api.js";
import { announceChange, byId, confirmDelete, crossButton, el, fill, messageOf, redraw } from "./dom.js";
import { layOut } from "./layout.js";
import { openDocument } from "./reader.js";
import { formatPlace, nameOf, t } from "./text.js";

/** @import { Answer, Intervention, Passage, ToolCall } from "./api.js" */
/** @typedef {{ id: string, title: string, collection: string }} ConversationInfo */

/** The code that browsers give a key which an input method has taken. Safari sets nothing else. */
const INPUT_METHOD_KEY = 229;

/** @type {HTMLTextAreaElement} */
const input = byId("question");
const turns = byId("turns");
const transcript = byId("transcript");

/** @type {?string} */
let current = null;
/** @type {?AbortController} */
let asking = null;
/** @type {ConversationInfo[]} */
let conversations = [];

/** @param {string} id */
const linkTo = (id) => `#c/${encodeURIComponent(id)}`;

/** @param {?string} id */
export const collectionOf = (id) => conversations.find((conversation) => conversation.id === id)?.collection;

/** Shows a stored conversation, or with `null` the first screen. @param {?string} id */
export async function showConversation(id) {
  if (matchMedia("(pointer: fine)").matches) input.focus();
  if (id !== null && id === current) return;
  asking?.abort();
  current = id;
  fill(turns);
  byId("welcome").hidden = id !== null;
  if (id === null) return;
  /** @type {{ turns: { question: string, answer: Answer }[] }} */
  const stored = await call("GET", `v1/conversations/${encodeURIComponent(id)}`).catch((error) => {
    if (error instanceof ApiError && error.status === 404) return location.replace("#");
    throw error;
  });
  if (current !== id || !stored) return;
  for (const { question, answer } of stored.turns) new Turn(question).finish(answer);
  transcript.scrollTop = transcript.scrollHeight;
}

export async function refreshConversations() {
  ({ conversations } = await call("GET", "v1/conversations"));
  drawConversations();
}

export function drawConversations() {
  redraw(byId("conversations"), [conversations, location.hash], () =>
    conversations.length ? conversations.map(conversationRow) : [el("li", { className: "hint" }, t("noConversations"))],
  );
}

/** @param {ConversationInfo} conversation */
function conversationRow({ id, title }) {
  const remove = async () => {
    if (!(await confirmDelete(title, t("deleteConversation")))) return;
    await call("DELETE", `v1/conversations/${encodeURIComponent(id)}`);
    if (id === current) location.hash = "";
    announceChange();
  };
  const link = el("a", { href: linkTo(id), title, ariaCurrent: location.hash === linkTo(id) ? "page" : null }, title);
  return el("li", {}, link, crossButton(t("deleteNamed", title), remove));
}

/** @param {?string} examplePath a document to suggest a question about */
export function drawWelcome(examplePath) {
  const isEmpty = session.documents === 0;
  fill(byId("welcome-title"), t(isEmpty && session.canWrite ? "emptyTitle" : "welcomeTitle"));
  fill(byId("welcome-lead"), t(!isEmpty ? "welcomeLead" : session.canWrite ? "emptyLead" : "emptyReadOnly"));
  byId("welcome-add").hidden = !isEmpty || !session.canWrite;
  const examples = examplePath ? [t("exampleList"), t("exampleAbout", examplePath), t("exampleReminder")] : [];
  redraw(byId("suggestions"), examples, () => examples.map((question) => el("button", { onclick: () => ask(question) }, question)));
}

/** One question and its reply, as it arrives. */
class Turn {
  /** @param {string} question */
  constructor(question) {
    this.steps = el("ul", { className: "steps" });
    this.text = el("div", { className: "answer draft" });
    this.element = el("article", { ariaBusy: "true" }, el("h2", { className: "asked" }, question), this.steps, this.text);
    this.steps.append(el("li", { className: "running placeholder" }, t("thinking")));
    turns.append(this.element);
  }

  /** @param {{ type: string } & ToolCall & Intervention} step */
  step(step) {
    fill(this.text);
    if (step.type === "planned") return;
    this.steps.querySelector(".placeholder")?.remove();
    if (step.type === "result") this.steps.querySelector(".running")?.replaceWith(callRow(step));
    else this.steps.append(step.type === "call" ? callRow(step) : interventionRow(step));
  }

  /** @param {Answer} answer */
  finish({ answer, status, citations, tool_calls, interventions }) {
    const made = status === "needs_input" ? tool_calls.slice(0, -1) : tool_calls;
    fill(this.steps, ...made.map(callRow), ...interventions.map(interventionRow));
    this.text.className = `answer ${status}`;
    fill(this.text, ...layOut(answer, (prose) => withCitations(prose, citations)));
    if (citations.length) {
      this.element.append(el("h3", {}, t(status === "not_found" ? "nearest" : "sources")));
      this.element.append(el("ol", { className: "sources" }, ...citations.map(sourceRow)));
    }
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

/** Turns each `[n]` that names a citation into a button. @param {string} text @param {Passage[]} citations */
function withCitations(text, citations) {
  return text.split(/(\[\d+\])/).map((part, index) => {
    const number = Number(part.slice(1, -1));
    const passage = index % 2 === 1 && citations[number - 1];
    if (!passage) return part;
    const label = t("source", number, passage.path);
    return el("button", { className: "cite", ariaLabel: label, title: label, onclick: opening(passage) }, String(number));
  });
}

/** @param {Passage} passage @param {number} index */
function sourceRow(passage, index) {
  const name = el("span", { className: "name" }, el("strong", {}, passage.path), " ", el("span", {}, formatPlace(passage)));
  const about = el("span", { className: "detail" }, passage.heading ?? passage.text.slice(0, 200));
  const number = el("span", { className: "cite" }, String(index + 1));
  return el("li", {}, el("button", { onclick: opening(passage) }, number, name, about));
}

/** `crypto.randomUUID` exists only over HTTPS and on localhost. */
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");

/**
 * Asks in the browser's time zone. A server may not know its name, and is then given its offset.
 * @param {object} request @param {AbortSignal} signal
 */
async function* answering(request, signal) {
  try {
    yield* events("v1/ask", { ...request, timezone: Intl.DateTimeFormat().resolvedOptions().timeZone }, signal);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 400)) throw error;
    const east = -new Date().getTimezoneOffset();
    const timezone = `${east < 0 ? "-" : "+"}${Math.floor(Math.abs(east) / 60)}:${Math.abs(east) % 60}`;
    yield* events("v1/ask", { ...request, timezone }, signal);
  }
}

/** @param {string} question */
async function ask(question) {
  if (asking) return;
  if (current === null) location.hash = linkTo((current = newId()));
  byId("welcome").hidden = true;
  const turn = new Turn(question);
  turn.element.scrollIntoView({ block: "start" });
  const { signal } = (asking = new AbortController());
  showAsking(true);
  try {
    for await (const { name, data } of answering({ question, session: current, collection: session.collection, stream: true }, signal)) {
      if (name === "step") turn.step(data);
      if (name === "text") turn.text.append(data.text);
      if (name === "error") throw new Error(data.error.message);
      if (name === "answer") {
        turn.finish(data);
        return turn.element.scrollIntoView({ block: "start", behavior: "smooth" });
      }
    }
    throw new Error(t("offline"));
  } catch (error) {
    turn.fail(signal.aborted ? t("stopped") : messageOf(error), () => {
      if (asking) return;
      turn.element.remove();
      ask(question);
    });
  } finally {
    asking = null;
    showAsking(false);
    announceChange();
  }
}

/** @param {boolean} isAsking */
function showAsking(isAsking) {
  byId("send").hidden = isAsking;
  byId("stop").hidden = !isAsking;
}

function fitInput() {
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight}px`;
}

byId("composer").onsubmit = (event) => {
  event.preventDefault();
  const question = input.value.trim();
  if (!question || asking) return;
  input.value = "";
  fitInput();
  ask(question);
};
byId("stop").onclick = () => asking?.abort();
input.oninput = fitInput;
input.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === INPUT_METHOD_KEY) return;
  event.preventDefault();
  input.form?.requestSubmit();
};
