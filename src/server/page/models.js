// @ts-check
// Models that the server is downloading.

import { get } from "./api.js";
import { byId, el, redraw } from "./dom.js";
import { t } from "./text.js";

export async function refreshDownloads() {
  /** @type {{ downloads: { model: string, megabytes: number, received_megabytes: number }[] }} */
  const { downloads } = await get("v1/downloads");
  redraw(byId("models"), downloads, () =>
    downloads.map(({ model, megabytes, received_megabytes: received }) => {
      const words = received < megabytes ? t("downloading", model, received, megabytes) : t("preparing", model, megabytes);
      return el("div", { className: "notice" }, el("span", {}, words), el("progress", { ariaLabel: model, max: megabytes, value: received }));
    }),
  );
}
