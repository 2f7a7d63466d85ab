// @ts-check
// This tab's questions, from when they are asked until they have a reply. The server goes on with one whatever the page
// does, so nothing here depends on which conversation is open.

import { askedOf } from "./across.js";
import { ApiError, call, events, hasCode } from "./api.js";
import { pause } from "./connection.js";
import { UNSAVED, announceChange, kept, messageOf } from "./dom.js";
import { t } from "./text.js";
import { Turn } from "./turn.js";

/**
 * @typedef {{ key: string, session: string, question: string, collection: string, scope: import("./scope.js").Scope,
 *   earlierTurns: number, failure?: string }} Question
 */

/** How long a stopped question's last event may take. */
const LAST_EVENT_MS = 2000;

const questions = kept(`${UNSAVED}questions`, /** @type {Question[]} */ ([]));
/** Those whose events this page is reading, by conversation. @type {Map<string, { turn: Turn, key: string, reading: AbortController, isStopped: boolean }>} */
const live = new Map();

export const unanswered = questions.get;

/** @param {?string} session */
export const liveIn = (session) => live.get(session ?? "");

/** `crypto.randomUUID` exists only over HTTPS and on localhost. */
export const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");

/** @param {(question: Question) => unknown} isSettled */
export const settle = (isSettled) => questions.set(questions.get().filter((question) => !isSettled(question)));

/** @param {string} id */
export const forgetQuestions = (id) => settle(({ session }) => session === id);

/** For those that were under way at a reload. @param {{ id: string, turns: number }[]} conversations */
export const dropAnswered = (conversations) =>
  settle(({ session, earlierTurns, failure }) => !failure && !live.has(session) && conversations.some(({ id, turns }) => id === session && turns > earlierTurns));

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

/**
 * Gives what went wrong, if anything did. The question is then kept, to be asked again.
 * @param {Question} asked @param {(turn: Turn) => void} onAnswer @returns {Promise<unknown>}
 */
export async function put(asked, onAnswer) {
  const { key, session, question, collection, scope } = asked;
  const own = { key, turn: new Turn(question), reading: new AbortController(), isStopped: false };
  questions.set([...questions.get(), asked]);
  live.set(session, own);
  dispatchEvent(new Event("kb-asking"));
  try {
    for await (const { name, data } of answering({ ...scope, ...askedOf(collection, scope), question, session, stream: true, background: true }, own.reading.signal)) {
      if (name === "waiting") own.turn.wait(data.place);
      if (name === "step") own.turn.step(data);
      if (name === "text") own.turn.text.append(data.text);
      if (name === "error") throw new ApiError(data.error.code, data.error.message);
      if (name !== "answer") continue;
      own.turn.finish(data, { conversation: session, collection, ratings: [] });
      settle((each) => each.key === key);
      return onAnswer(own.turn);
    }
  } catch (error) {
    const failure = own.isStopped ? t("stopped") : hasCode(error, "no_reply") ? t("interrupted") : messageOf(error);
    questions.set(questions.get().map((each) => (each.key === key ? { ...each, failure } : each)));
    return error;
  } finally {
    live.delete(session);
    dispatchEvent(new Event("kb-asking"));
    announceChange();
  }
}

/** One that has already changed something goes on to its reply. @param {string} session */
export async function stop(session) {
  const own = live.get(session);
  if (own) own.isStopped = true;
  try {
    await call("DELETE", `v1/conversations/${encodeURIComponent(session)}/pending`);
    if (own) await pause(LAST_EVENT_MS);
    else questions.set(questions.get().map((each) => (each.session === session ? { failure: t("stopped"), ...each } : each)));
  } finally {
    own?.reading.abort();
    announceChange();
  }
}
