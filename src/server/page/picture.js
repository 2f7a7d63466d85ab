// @ts-check
// The pages of a PDF or a scan, as the server draws them.

import { insist } from "./api.js";
import { el, fill } from "./dom.js";
import { t } from "./text.js";

/** The marker leaves this much less blue than red on white paper. */
const MARKER_CONTRAST = 90;

/** Where the first mark is, as shares of the width and the height. @param {CanvasRenderingContext2D} context */
function firstMark(context) {
  const { data, width, height } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  const at = Math.max(0, data.findIndex((red, at) => at % 4 === 0 && red > 245 && red - data[at + 2] > MARKER_CONTRAST)) / 4;
  return [(at % width) / width, Math.floor(at / width) / height];
}

/** @param {{ id: string, collection: string, pages: number, first: number, markOn: (page: number) => string, signal: AbortSignal }} source */
export async function drawPages({ id, collection, pages, first, markOn, signal }) {
  const [canvas, anchor, failure] = [el("canvas", { role: "img" }), el("span", { className: "anchor" }), el("div", { role: "status" })];
  const sheet = el("div", { className: "sheet" }, canvas, anchor);
  const showMark = () => anchor.scrollIntoView({ block: "start", inline: "start" });
  /** The page that is drawn, and the one that was last asked for. */
  let [shown, wanted] = [first, first];
  const turner = (/** @type {number} */ by, /** @type {string} */ name, /** @type {string} */ sign) =>
    el("button", { className: "icon", ariaLabel: name, onclick: () => turnTo(wanted + by) }, sign);
  const [back, on] = [turner(-1, t("previousPage"), "‹"), turner(1, t("nextPage"), "›")];
  const number = el("input", { type: "number", min: "1", max: String(pages), ariaLabel: t("pageNumber") });
  number.onchange = () => turnTo(Math.min(Math.max(Math.round(number.valueAsNumber) || shown, 1), pages));

  function point(/** @type {number} */ page) {
    [wanted, number.value, back.disabled, on.disabled] = [page, String(page), page <= 1, page >= pages];
  }

  async function draw(/** @type {number} */ page) {
    point(page);
    const mark = markOn(page);
    const picture = await createImageBitmap(await insist("POST", `v1/documents/${id}/pages/${page}`, { query: { collection }, json: { mark }, signal }));
    if (page !== wanted) return;
    shown = page;
    Object.assign(canvas, { width: picture.width, height: picture.height, ariaLabel: t("page", page) });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.drawImage(picture, 0, 0);
    [anchor.style.left, anchor.style.top] = (mark ? firstMark(context) : [0, 0]).map((share) => `${100 * share}%`);
    showMark();
  }

  async function turnTo(/** @type {number} */ page) {
    fill(failure);
    await draw(page).catch(() => {
      if (page !== wanted) return;
      point(shown);
      fill(failure, el("p", { className: "notice bad" }, t("pageFailed", page)));
    });
  }

  await draw(first);
  const zoom = el("button", { className: "small", ariaPressed: "false" }, t("enlarge"));
  zoom.onclick = () => {
    zoom.ariaPressed = String(sheet.classList.toggle("enlarged"));
    showMark();
  };
  const pager = el("div", { className: "pager" }, back, number, el("span", {}, t("pageCount", pages)), on, zoom);
  return { element: el("div", { className: "pages" }, pager, failure, el("div", { className: "scroll", tabIndex: 0 }, sheet)), showMark };
}
