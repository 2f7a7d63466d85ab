// @ts-check
// The one place that knows whether the server is there.

import { announceChange, byId, el, fill } from "./dom.js";
import { t } from "./text.js";

const PROBE_MS = 1000;
const PATIENCE_MS = 8000;

/** Set while the server is being looked for. @type {?Promise<boolean>} */
let looking = null;

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const answers = () =>
  fetch("health", { signal: AbortSignal.timeout(PATIENCE_MS) }).then(
    ({ ok }) => ok,
    () => false,
  );

async function look() {
  if (await answers()) return false;
  fill(byId("outage"), el("div", { className: "notice bad" }, t("away")));
  do await pause(PROBE_MS);
  while (!(await answers()));
  fill(byId("outage"));
  fill(byId("trouble"));
  announceChange();
  return true;
}

/** Waits until the server answers, and tells whether it was away. The page says so meanwhile. */
export const untilConnected = () => (looking ??= look().finally(() => (looking = null)));
