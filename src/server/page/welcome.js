// @ts-check
// The first screen: what to add, or what to ask.

import { call, get, session } from "./api.js";
import { byId, el, fill, kept, redraw } from "./dom.js";
import { t } from "./text.js";

/** The server tries each before it suggests it, so they are kept while the documents stay the same. */
const suggested = kept("kb.suggested", { state: "", questions: /** @type {string[]} */ ([]) });
let [suggesting, wantedState] = [new AbortController(), ""];

/** The user's own question comes first. */
export function stopSuggesting() {
  suggesting.abort();
  wantedState = "";
}

/** @param {(question: string) => unknown} ask */
export async function refreshWelcome(ask) {
  const { collection, canWrite } = session;
  const [isEmpty, state] = [session.documents === 0, `${collection} ${session.state}`];
  fill(byId("welcome-title"), t(isEmpty && canWrite ? "emptyTitle" : "welcomeTitle"));
  fill(byId("welcome-lead"), t(!isEmpty ? "welcomeLead" : canWrite ? "emptyLead" : "emptyReadOnly"));
  byId("welcome-add").hidden = !isEmpty || !canWrite;
  if (wantedState === state) return;
  stopSuggesting();
  wantedState = state;
  const { signal } = (suggesting = new AbortController());
  /** @param {string[]} questions @param {string | false} hint */
  const offer = (questions, hint) => {
    if (signal.aborted) return;
    fill(byId("welcome-hint"), hint);
    redraw(byId("suggestions"), questions, () => questions.map((question) => el("button", { onclick: () => ask(question) }, question)));
  };
  if (isEmpty) return offer([], canWrite && t("emptyHint"));

  const [{ documents }, { conversations }] = await Promise.all([get("v1/documents", { collection, limit: 1 }), get("v1/conversations", { limit: 1 })]);
  const examples = [...documents.map((/** @type {{ path: string }} */ { path }) => t("exampleSummary", path)), t("exampleList"), t("exampleReminder")];
  const earlier = suggested.get();
  // Someone who has asked before is spared the server's time, until the documents change.
  if (!earlier.state && conversations.length) suggested.set({ state, questions: [] });
  if (suggested.get().state !== state) {
    offer(examples, t("findingQuestions"));
    // Polling does not wait for this.
    call("GET", "v1/suggestions", { query: { collection }, signal })
      .then(({ questions }) => (suggested.set({ state, questions }), questions))
      .catch(() => [])
      .then((questions) => offer([...questions, ...examples], false));
  } else offer([...suggested.get().questions, ...examples], false);
}
