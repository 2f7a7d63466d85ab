// @ts-check
// The open conversation: the turns that the server has stored, and the questions that still have no reply.

import { get, hasCode, session } from "./api.js";
import { liveIn, newId, put, settle, stop, unanswered } from "./asking.js";
import { focusUnlessTouch, input, setDraft, showAsking } from "./composer.js";
import { linkTo, listed, pendingIn, refreshConversations } from "./conversations.js";
import { arrange, byId, onFirstClick } from "./dom.js";
import { ratings } from "./rating.js";
import { currentScope, dropDeleted, moveScopeTo, scopeLine, setScope, showScope } from "./scope.js";
import { t } from "./text.js";
import { Turn } from "./turn.js";
import { addView, addressed } from "./views.js";
import { refreshWelcome, stopSuggesting } from "./welcome.js";

/** @import { Question } from "./asking.js" */
/** @typedef {{ question: string, answer: import("./api.js").Answer, at: ?string, scope: ?import("./scope.js").Scope }} StoredTurn */

const transcript = byId("transcript");

/** @type {?string} */
let current = null;
/** @type {Turn[]} */
let stored = [];
/** What the server had when they were last read. */
let readState = "";
/** The turns of questions without a reply, by what they show. @type {Map<string, Turn>} */
let waiting = new Map();

const isBusy = () => Boolean(liveIn(current) || pendingIn(current));

/** @param {string} id @returns {Promise<StoredTurn[]>} none if there is no such conversation */
const turnsOf = (id) =>
  get(`v1/conversations/${encodeURIComponent(id)}`).then(
    ({ turns }) => turns,
    (error) => (hasCode(error, "not_found") ? [] : Promise.reject(error)),
  );

function draw() {
  const [live, earlier, elements] = [liveIn(current), waiting, stored.map(({ element }) => element)];
  const pending = live ? undefined : pendingIn(current);
  /** @param {string} state @param {string} question @param {(turn: Turn) => void} [prepare] */
  const waitingTurn = (state, question, prepare) => {
    const turn = earlier.get(state) ?? new Turn(question);
    if (!earlier.has(state)) prepare?.(turn);
    waiting.set(state, turn);
    return turn.element;
  };
  waiting = new Map();
  const left = unanswered().filter(({ session, key, question }) => session === current && key !== live?.key && question !== pending);
  for (const asked of left.toReversed()) {
    const drop = () => (settle(({ key }) => key === asked.key), dispatchEvent(new Event("kb-asking")));
    // It is not asked again unasked, since the user may have moved on.
    const fail = (/** @type {Turn} */ turn) => turn.fail(asked.failure ?? t("interrupted"), () => askAgain(asked), drop);
    elements.splice(Math.min(asked.earlierTurns, stored.length), 0, waitingTurn(asked.key, asked.question, fail));
  }
  if (live && !stored.includes(live.turn)) elements.push(live.turn.element);
  if (pending && stored.at(-1)?.question !== pending) elements.push(waitingTurn(`pending ${pending}`, pending));
  arrange(byId("turns"), elements);
  byId("welcome").hidden = current !== null;
  showAsking(isBusy());
}

/** Brings the open conversation up to date with the server, on which another tab may have added to it or deleted it. */
async function catchUp() {
  const [id, state] = [current, JSON.stringify([listed(current), pendingIn(current), session.state])];
  if (id === null) return;
  if (state === readState && listed(id)) return draw();
  const [shown, all, rated] = [stored.length, ...(await Promise.all([turnsOf(id), ratings()]))];
  if (id !== current || shown !== stored.length) return;
  // The turn whose events are being read may be stored before the last of them comes.
  const turns = all.slice(0, unanswered().find(({ key }) => key === liveIn(id)?.key)?.earlierTurns);
  const isAtEnd = transcript.scrollHeight - transcript.scrollTop < 1.5 * transcript.clientHeight;
  stored = turns.map(({ question, answer, at, scope }, index) => {
    const turn = stored[index]?.question === question && stored[index].reply === answer.answer ? stored[index] : new Turn(question);
    if (turn.reply === null) turn.finish({ ...answer, scope: scope ?? undefined }, { conversation: id, collection: session.collection, ratings: rated });
    else if (scope && !turn.element.querySelector(".scope")) turn.steps.before(scopeLine(scope, session.collection));
    return Object.assign(turn, { at });
  });
  readState = liveIn(id) ? "" : state;
  settle(({ session, question, earlierTurns }) => session === id && turns.slice(earlierTurns).some((turn) => turn.question === question));
  showScope(id, turns.length, turns.at(-1)?.scope ?? {});
  draw();
  if (!byId("turns").children.length) location.replace("#");
  else if (stored.length > shown && isAtEnd) byId("turns").lastElementChild?.scrollIntoView({ block: "start" });
}

/** @param {?string} id or null for the first screen */
async function open(id) {
  focusUnlessTouch();
  if (id === null || id !== current) {
    [current, stored, readState] = [id, [], ""];
    showScope(id, 0);
    draw();
  }
  await catchUp();
}

/** @param {string} question */
async function ask(question) {
  if (isBusy()) return;
  stopSuggesting();
  if (current === null) {
    moveScopeTo((current = newId()));
    location.hash = linkTo(current);
  }
  const asked = { key: newId(), session: current, question, collection: session.collection, scope: currentScope(), earlierTurns: Math.max(stored.length, listed(current)?.turns ?? 0) };
  const outcome = put(asked, (turn) => {
    if (current !== asked.session) return;
    stored.push(turn);
    turn.element.scrollIntoView({ block: "start", behavior: "smooth" });
  });
  liveIn(current)?.turn.element.scrollIntoView({ block: "start" });
  const error = await outcome;
  if (current !== asked.session) return;
  // A refused question has to be edited.
  if (hasCode(error, "invalid_request", "too_large") && !input.value) setDraft(question);
  if (hasCode(error, "not_found") && ((await dropDeleted()) || asked.scope !== currentScope())) await askAgain(asked);
}

/** The server may have answered after all, and then it is not asked twice. @param {Question} asked */
async function askAgain({ key, session: id, question }) {
  await refreshConversations();
  readState = "";
  await catchUp();
  if (id !== current || isBusy() || !unanswered().some((each) => each.key === key)) return;
  settle((each) => each.key === key);
  await ask(question);
}

byId("composer").onsubmit = (event) => {
  event.preventDefault();
  const question = input.value.trim();
  if (!question || isBusy()) return;
  setDraft("");
  ask(question);
};
byId("stop").onclick = onFirstClick(() => current !== null && stop(current));
addEventListener("kb-asking", draw);
addEventListener("kb-ask-of", async (event) => {
  if (addressed().view.name !== "chat") {
    location.hash = "";
    await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  }
  setScope({ documents: [/** @type {CustomEvent<string>} */ (event).detail] });
  input.focus();
});
addView({ name: "chat", label: t("newChat"), field: "question", open, poll: catchUp, refresh: () => Promise.all([dropDeleted(), current === null && refreshWelcome(ask)]) });
