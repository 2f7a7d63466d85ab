// @ts-check
// Reminders: those to come, and a notice for each that falls due.

import { call, get, insist } from "./api.js";
import { byId, crossButton, el, fill, redraw } from "./dom.js";
import { formatTime, t } from "./text.js";
import { addView } from "./views.js";

/** @typedef {{ id: number, text: string, at: string, delivery: ?number }} Reminder */

export async function refreshReminders() {
  /** @type {{ reminders: Reminder[], due: Reminder[], dismissed: number }} */
  const { reminders, due: delivered, dismissed } = await get("v1/reminders");
  const due = delivered.filter(({ delivery }) => Number(delivery) > dismissed);
  fill(byId("reminders-count"), reminders.length > 0 && String(reminders.length));
  redraw(byId("reminder-list"), reminders, () =>
    reminders.length ? reminders.map(pendingRow) : [el("li", { className: "hint" }, t("noReminders"))],
  );
  redraw(byId("due"), due, () => [due.length > 0 && dueNotice(due)]);
  document.title = due.length ? `(${due.length}) ${t("reminder")} · kb` : "kb";
}

/** @param {Reminder} reminder */
function pendingRow({ id, text, at }) {
  const cancel = () => call("DELETE", `v1/reminders/${id}`).finally(refreshReminders);
  return el("li", {}, el("div", {}, el("strong", {}, text), el("p", {}, formatTime(at))), crossButton(`${t("cancel")}: ${text}`, cancel));
}

/** @param {Reminder[]} due */
function dueNotice(due) {
  const dismiss = () => insist("POST", "v1/dismissals", { json: { through: due.at(-1)?.delivery } }).then(refreshReminders);
  const rows = due.map(({ text, at }) => el("li", {}, el("strong", {}, text), ` · ${t("reminder")}, ${formatTime(at)}`));
  return el("div", { className: "notice" }, el("ul", {}, ...rows), el("button", { onclick: dismiss }, t("dismiss")));
}

addView({ name: "reminders", label: t("reminders") });
