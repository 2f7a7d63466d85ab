// @ts-check
// Files that are chosen, or dropped anywhere on the page.

import { session } from "./api.js";
import { chosenCollection } from "./chosen.js";
import { byId } from "./dom.js";
import { upload } from "./sending.js";

/** The server's limit. */
const NAME_BYTES = 200;

/** @type {HTMLInputElement} */
const chooser = byId("files");

/** The end of a name that is too long, after a short code that keeps it apart from others. @param {string} name */
function fitted(name) {
  const size = (/** @type {string} */ text) => new TextEncoder().encode(text).length;
  if (size(name) <= NAME_BYTES) return name;
  const letters = Array.from(name);
  const code = letters.reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) >>> 0, 0).toString(36);
  while (size(`${code}…${letters.join("")}`) > NAME_BYTES) letters.shift();
  return `${code}…${letters.join("")}`;
}

/** @param {File[]} files @param {string} collection */
const add = (files, collection) => upload(files.map((file) => new File([file], fitted(file.name))), collection);

/** The files in and below a dropped entry. As in an ingest, hidden ones are left out. @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesOf(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const files = [];
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
    for (const child of batch.filter(({ name }) => !name.startsWith("."))) files.push(...(await filesOf(child)));
  }
  // Names are flat on the server, and two folders may each hold a README.
  return files.map((file) => new File([file], `${entry.name} - ${file.name}`));
}

document.querySelectorAll("[data-chooses-files]").forEach((button) => button.addEventListener("click", () => chooser.click()));
chooser.onchange = () => {
  add([...(chooser.files ?? [])], chosenCollection());
  chooser.value = "";
};

/** @param {DragEvent} event */
const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");
const overlay = byId("drop-overlay");
addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  overlay.hidden = !session.canWrite;
});
overlay.ondragleave = () => (overlay.hidden = true);
addEventListener("drop", async (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  overlay.hidden = true;
  // Reading a folder takes time, in which the user may choose another collection.
  const chosen = chosenCollection();
  const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesOf(entry) : (item.getAsFile() ?? []);
  });
  add((await Promise.all(dropped)).flat(), chosen);
});
