// @ts-check
// The open conversation: asking, and keeping what has been typed or asked until it has its reply.

import { ApiError, events, get, hasCode, session } from "./api.js";
import { linkTo, listed } from "./conversations.js";
import { announceChange, byId, crossButton, el, fill, kept, messageOf, onFirstClick, redraw } from "./dom.js";
import { ratings } from "./rating.js";
import { t } from "./text.js";
import { Turn } from "./turn.js";

/** @typedef {{ question: string, conversation: string, earlierTurns: number, path: ?string }} Pending */

/** The code that browsers give a key which an input method has taken. Safari sets nothing else. */
const INPUT_METHOD_KEY = 229;

/** @type {HTMLTextAreaElement} */
const input = byId("question");
const turns = byId("turns");
const transcript = byId("transcript");
const draft = kept("kb.draft", "");
const pending = kept("kb.pending", /** @type {?Pending} */ (null));
/** The one document that questions are put to. */
const scope = kept("kb.scope", /** @type {?string} */ (null));

/** @type {?string} */
let current = null;
let storedTurns = 0;
/** @type {?AbortController} */
let asking = null;

/** @param {string} id @returns {Promise<{ question: string, answer: import("./api.js").Answer }[]>} none if there is no such conversation */
const turnsOf = (id) =>
  get(`v1/conversations/${encodeURIComponent(id)}`).then(
    (stored) => stored.turns,
    (error) => (hasCode(error, "not_found") ? [] : Promise.reject(error)),
  );

/** Shows a stored conversation, or with `null` the first screen. @param {?string} id */
export async function showConversation(id) {
  if (matchMedia("(pointer: fine)").matches) input.focus();
  if (id !== null && id === current) return;
  asking?.abort();
  [current, storedTurns] = [id, 0];
  fill(turns);
  byId("welcome").hidden = id !== null;
  if (id === null) return;
  const [stored, rated] = await Promise.all([turnsOf(id), ratings()]);
  if (current !== id) return;
  storedTurns = stored.length;
  const shown = stored.map(({ question, answer }) => {
    const turn = new Turn(question);
    turn.finish(answer, id, rated);
    return turn.element;
  });
  turns.prepend(...shown);
  const left = pending.get();
  // It is not asked again unasked, since it may have set a reminder.
  if (left?.conversation === id && left.earlierTurns === storedTurns && !asking) fail(addTurn(left.question), t("interrupted"), left);
  if (!turns.children.length) location.replace("#");
  transcript.scrollTop = transcript.scrollHeight;
}

/** Leaves the open conversation if it has been deleted elsewhere. */
export async function checkConversation() {
  const id = current;
  if (id === null || !storedTurns || listed(id) || (await turnsOf(id)).length || id !== current) return;
  if (location.hash === linkTo(id)) location.replace("#");
  else await showConversation(null);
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
    if (!hasCode(error, "invalid_request")) throw error;
    const east = -new Date().getTimezoneOffset();
    const timezone = `${east < 0 ? "-" : "+"}${Math.floor(Math.abs(east) / 60)}:${Math.abs(east) % 60}`;
    yield* events("v1/ask", { ...request, timezone }, signal);
  }
}

/** @param {string} question */
function addTurn(question) {
  const turn = new Turn(question);
  turns.append(turn.element);
  return turn;
}

/** @param {Turn} turn @param {string} message @param {Pending} asked */
function fail(turn, message, { question, path }) {
  turn.fail(message, () => {
    if (asking) return;
    turn.element.remove();
    ask(question, path);
  });
}

/** @param {string} question @param {?string} path */
async function ask(question, path = scope.get()) {
  if (asking) return;
  if (current === null) location.hash = linkTo((current = newId()));
  byId("welcome").hidden = true;
  const [turn, conversation] = [addTurn(question), current];
  const asked = { question, conversation, path, earlierTurns: storedTurns };
  pending.set(asked);
  turn.element.scrollIntoView({ block: "start" });
  const { signal } = (asking = new AbortController());
  showAsking(true);
  try {
    const request = { question, path, session: conversation, collection: session.collection, stream: true };
    for await (const { name, data } of answering(request, signal)) {
      if (name === "step") turn.step(data);
      if (name === "text") turn.text.append(data.text);
      if (name === "error") throw new ApiError(data.error.code, data.error.message);
      if (name === "answer") {
        pending.set(null);
        storedTurns++;
        turn.finish(data, conversation, []);
        return turn.element.scrollIntoView({ block: "start", behavior: "smooth" });
      }
    }
  } catch (error) {
    fail(turn, signal.aborted ? t("stopped") : hasCode(error, "no_reply") ? t("interrupted") : messageOf(error), asked);
    // A refused question has to be edited.
    if (hasCode(error, "invalid_request", "too_large") && !input.value) setDraft(question);
  } finally {
    asking = null;
    showAsking(false);
    announceChange();
  }
}

/** @param {boolean} isAsking */
function showAsking(isAsking) {
  const hadFocus = document.activeElement === byId(isAsking ? "send" : "stop");
  byId("send").hidden = isAsking;
  byId("stop").hidden = !isAsking;
  if (hadFocus && matchMedia("(pointer: fine)").matches) input.focus();
}

/** @param {string} text */
function setDraft(text) {
  if (input.value !== text) input.value = text;
  draft.set(text);
  input.style.height = "auto";
  if (text) input.style.height = `${input.scrollHeight}px`;
}

/** @param {?string} path */
export function askOnly(path) {
  scope.set(path);
  const widen = () => {
    askOnly(null);
    input.focus();
  };
  fill(byId("scope"), path && el("span", { className: "detail" }, t("onlyOf", path)), path && crossButton(t("askAll"), widen));
}

byId("composer").onsubmit = (event) => {
  event.preventDefault();
  const question = input.value.trim();
  if (!question || asking) return;
  setDraft("");
  ask(question);
};
byId("stop").onclick = onFirstClick(() => asking?.abort());
input.oninput = () => setDraft(input.value);
input.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === INPUT_METHOD_KEY) return;
  event.preventDefault();
  input.form?.requestSubmit();
};
addEventListener("kb-ask-of", (event) => {
  askOnly(/** @type {CustomEvent<string>} */ (event).detail);
  if (byId("chat").hidden) location.hash = "";
  input.focus();
});
setDraft(draft.get());
askOnly(scope.get());
