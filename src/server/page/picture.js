// @ts-check
// A page of a PDF or a scan, as the server draws it.

import { insist } from "./api.js";
import { el, fill } from "./dom.js";
import { t } from "./text.js";

/** The marker leaves this much less blue than red on white paper. */
const MARKER_CONTRAST = 90;

/**
 * @param {{ id: string, collection: string, pages: number, passage?: import("./api.js").Passage, signal: AbortSignal }} source
 * @returns {Promise<{ element: HTMLElement, marked: HTMLElement }>}
 */
export async function drawPages({ id, collection, pages, passage, signal }) {
  const canvas = el("canvas", { role: "img" });
  const label = el("span", { ariaLive: "polite" });
  const marked = el("span", { className: "anchor" });
  const cited = Math.min(passage?.page ?? 1, pages);
  let page = cited;
  const turner = (/** @type {number} */ by, /** @type {string} */ name, /** @type {string} */ sign) =>
    el("button", { className: "icon", ariaLabel: name, onclick: () => show(page + by) }, sign);
  const [back, on] = [turner(-1, t("previousPage"), "‹"), turner(1, t("nextPage"), "›")];

  async function show(/** @type {number} */ wanted) {
    [page, back.disabled, on.disabled] = [wanted, wanted <= 1, wanted >= pages];
    // A passage may run on over the page's end.
    const json = { mark: wanted === cited || wanted === cited + 1 ? passage?.text : null };
    const picture = await createImageBitmap(await insist("POST", `v1/documents/${id}/pages/${wanted}`, { query: { collection }, json, signal }));
    if (page !== wanted) return;
    Object.assign(canvas, { width: picture.width, height: picture.height, ariaLabel: t("page", page) });
    canvas.getContext("2d")?.drawImage(picture, 0, 0);
    fill(label, t("pageOf", page, pages));
  }

  await show(cited);
  const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
  const first = pixels.findIndex((red, at) => at % 4 === 0 && red > 245 && red - pixels[at + 2] > MARKER_CONTRAST);
  marked.style.top = `${(100 * Math.max(first, 0)) / pixels.length}%`;
  const sheet = el("div", { className: "sheet" }, canvas, marked);
  const zoom = el("button", { className: "small", ariaPressed: "false" }, t("enlarge"));
  zoom.onclick = () => (zoom.ariaPressed = String(sheet.classList.toggle("enlarged")));
  return { element: el("div", {}, el("div", { className: "pager" }, back, label, on, zoom), sheet), marked };
}
