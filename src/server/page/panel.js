// @ts-check
// A dialog for settings, which shows what goes wrong inside itself.

import { ApiError } from "./api.js";
import { crossButton, el, fill, messageOf } from "./dom.js";
import { t } from "./text.js";

/** @param {string} label @param {HTMLElement} control */
export const labelled = (label, control) => el("label", {}, el("span", {}, label), control);

/**
 * Opens it, and gives the function through which its calls to the server go.
 * @param {string} title @param {...import("./dom.js").Child} content
 */
export function panel(title, ...content) {
  const failure = el("p", { className: "bad", role: "alert" });
  const dialog = el("dialog", { className: "panel", ariaLabel: title });
  dialog.append(el("header", {}, el("h2", {}, title), crossButton(t("close"), () => dialog.close())), failure, el("div", {}, ...content));
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return async (/** @type {() => Promise<unknown>} */ work) => {
    fill(failure);
    try {
      await work();
    } catch (error) {
      // The server's own words name the path or the group that is wrong.
      fill(failure, (error instanceof ApiError && error.detail) || messageOf(error));
      failure.scrollIntoView({ block: "nearest" });
    }
  };
}
