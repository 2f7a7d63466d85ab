// @ts-check
// The box in which a question is typed.

import { UNSAVED, byId, kept } from "./dom.js";

/** The code that browsers give a key which an input method has taken. Safari sets nothing else. */
const INPUT_METHOD_KEY = 229;

/** @type {HTMLTextAreaElement} */
export const input = byId("question");
const draft = kept(`${UNSAVED}draft`, "");

/** On a touch screen that would bring up the keyboard unasked. */
export const focusUnlessTouch = () => matchMedia("(pointer: fine)").matches && input.focus();

/** @param {string} text */
export function setDraft(text) {
  if (input.value !== text) input.value = text;
  draft.set(text);
  input.style.height = "auto";
  if (text) input.style.height = `${input.scrollHeight}px`;
}

/** @param {boolean} isAsking */
export function showAsking(isAsking) {
  const hadFocus = document.activeElement === byId(isAsking ? "send" : "stop");
  byId("send").hidden = isAsking;
  byId("stop").hidden = !isAsking;
  if (hadFocus) focusUnlessTouch();
}

input.oninput = () => setDraft(input.value);
input.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === INPUT_METHOD_KEY) return;
  event.preventDefault();
  input.form?.requestSubmit();
};
setDraft(draft.get());
