// @ts-check
// The collection in the picker, which files are added to. Only the user changes it.
// `session.collection` is the one on show: an open conversation's own, and otherwise this one.

const KEY = "kb.collection";

/** A reload keeps this tab's own choice, whatever another tab has chosen since. */
export const chosenCollection = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "";

/** @param {string} collection @param {boolean} isForNewTabs */
export function chooseCollection(collection, isForNewTabs) {
  sessionStorage.setItem(KEY, collection);
  if (isForNewTabs) localStorage.setItem(KEY, collection);
}
