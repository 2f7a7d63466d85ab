// @ts-check
// Thumbs on a reply. Each rating says what the right reply is, and so is a case for `kb eval questions`.

import { get, insist, session } from "./api.js";
import { byId, download, el } from "./dom.js";
import { t } from "./text.js";

/** @typedef {{ session: string, question: string, was_right: boolean, file: ?string, answer: ?string }} Rating */

/** @type {HTMLDialogElement} */
const dialog = byId("correction");

/** @returns {Promise<Rating[]>} */
export const ratings = async () => (await get("v1/ratings", { collection: session.collection })).ratings;

/** @returns {Promise<?Pick<Rating, "file" | "answer">>} */
function askForCorrection() {
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  form.reset();
  dialog.returnValue = "";
  dialog.showModal();
  const field = (/** @type {string} */ name) => String(new FormData(form).get(name)).trim() || null;
  const outcome = () => (dialog.returnValue === "yes" ? { file: field("file"), answer: field("answer") } : null);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(outcome()), { once: true }));
}

/** @param {import("./api.js").Answer} reply @param {string} conversation @param {Rating[]} earlier */
export function thumbs({ tool_calls, evidence, citations, span }, conversation, earlier) {
  // As it was searched for, so that a follow-up stands on its own.
  const question = tool_calls.find(({ name }) => name === "search_knowledge")?.arguments.query;
  if (typeof question !== "string") return null;
  const rated = earlier.find((rating) => rating.session === conversation && rating.question === question);
  const file = evidence === "none" ? null : (citations[0]?.path ?? null);
  /** @type {[import("./text.js").Word, string, () => Promise<?Partial<Rating>>, boolean | undefined][]} */
  const verdicts = [
    ["right", "up", async () => ({ was_right: true, file, answer: span }), rated?.was_right && (evidence !== "weak" || !!rated.file)],
    ["wrong", "down", () => askForCorrection().then((right) => right && { was_right: false, ...right }), rated?.was_right === false],
  ];
  // A weak reply shows a text and doubts it, so "right" could mean either.
  if (evidence === "weak") verdicts.push(["notInDocuments", "", async () => ({ was_right: true }), rated?.was_right && !rated.file]);
  /** @type {HTMLButtonElement[]} */
  const buttons = verdicts.map(([word, thumb, verdict, isChosen]) => {
    const onclick = async () => {
      const rating = await verdict();
      if (!rating) return;
      await insist("POST", "v1/ratings", { json: { session: conversation, question, ...rating } });
      buttons.forEach((each) => (each.ariaPressed = String(each === button)));
    };
    const button = el("button", { className: `small ${thumb}`, ariaPressed: String(Boolean(isChosen)), onclick }, t(word));
    return button;
  });
  return el("div", { className: "thumbs" }, ...buttons);
}

byId("correction-cancel").onclick = () => dialog.close();
byId("download-ratings").onclick = async () => {
  const lines = (await ratings()).map(({ question, file, answer }) => `${JSON.stringify({ question, file, answer })}\n`);
  download("questions.jsonl", lines.join(""));
};
