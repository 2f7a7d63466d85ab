// @ts-check
// What a conversation's questions are put to. That is what its last turn was put to, until the user chooses otherwise.

import { documentsWhere, session } from "./api.js";
import { byId, crossButton, el, fill, kept } from "./dom.js";
import { collectionName, pickScope } from "./scope-picker.js";
import { t } from "./text.js";

/** @typedef {{ documents?: string[], path?: string[], collections?: string[] }} Scope */
/** @typedef {{ kind: keyof Scope, value: string, name: ?string }} Member has no name if it has been deleted */

/** By conversation, with how many turns that had then. A conversation that has not begun is "". */
const choices = kept("kb.scopes", /** @type {Record<string, { scope: Scope, turns: number }>} */ ({}));
let shown = { conversation: "", turns: 0, scope: /** @type {Scope} */ ({}) };
/** Many turns have the same scope. @type {Map<string, Promise<Member[]>>} */
const named = new Map();

export const currentScope = () => shown.scope;

/** @param {{ kind: keyof Scope, value: string }[]} members @returns {Scope} */
export function scopeOf(members) {
  /** @type {Scope} */
  const scope = {};
  for (const { kind, value } of members) (scope[kind] ??= []).push(value);
  return scope;
}

/** @param {Scope} scope @param {string} collection @returns {Promise<Member[]>} */
async function lookUp({ documents = [], path = [], collections = [] }, collection) {
  const held = documents.length ? await documentsWhere({ collection, documents: documents.join(",") }) : [];
  /** @param {string} value @returns {Promise<Member>} */
  const folder = async (value) => {
    const [first] = await documentsWhere({ collection, path: value, limit: 1 });
    return { kind: "path", value, name: !first ? null : first.path.includes(`${value}/`) ? t("folder", value) : value };
  };
  /** @param {string} value @returns {Member} */
  const document = (value) => ({ kind: "documents", value, name: held.find(({ id }) => id === value)?.path ?? null });
  /** @param {string} value @returns {Member} */
  const whole = (value) => ({ kind: "collections", value, name: session.collections.includes(value) ? collectionName(value) : null });
  return [...collections.map(whole), ...(await Promise.all(path.map(folder))), ...documents.map(document)];
}

/** @param {Scope} scope @param {string} collection */
function membersOf(scope, collection) {
  const key = JSON.stringify([scope, collection, session.state]);
  const members = named.get(key) ?? lookUp(scope, collection);
  named.set(key, members);
  members.catch(() => named.delete(key));
  return members;
}

/** Names what a reply was put to. @param {Scope} scope @param {string} collection */
export function scopeLine(scope, collection) {
  const line = el("p", { className: "hint scope" });
  membersOf(scope, collection).then((members) => fill(line, t("askedOf", members.map(({ name }) => name ?? t("deletedDocument")).join(", "))));
  return line;
}

async function draw() {
  const { scope } = shown;
  const members = await membersOf(scope, session.collection);
  if (scope !== shown.scope) return;
  /** @param {Member} member */
  const chip = (member) => {
    const name = member.name ?? t("deletedDocument");
    const leaveOut = () => (setScope(scopeOf(members.filter((other) => other !== member))), byId("question").focus());
    return el("span", { className: "chip" }, el("span", { className: "detail", title: name }, name), crossButton(t("leaveOut", name), leaveOut));
  };
  const onclick = async () => {
    const picked = await pickScope(scope);
    if (picked) setScope(scopeOf(picked));
    byId("question").focus();
  };
  const change = el("button", { type: "button", className: "small", onclick }, t("changeScope"));
  fill(byId("scope"), ...members.map(chip), (members.length > 0 || session.documents > 1 || session.collections.length > 1) && change);
}

/** @param {Scope} scope */
export function setScope(scope) {
  shown = { ...shown, scope };
  choices.set({ ...choices.get(), [shown.conversation]: shown });
  fill(byId("scope-note"));
  draw();
}

/** @param {?string} id @param {number} turns @param {Scope} [ofLastTurn] */
export function showScope(id, turns, ofLastTurn = {}) {
  const conversation = id ?? "";
  if (conversation !== shown.conversation) fill(byId("scope-note"));
  const choice = choices.get()[conversation];
  const scope = choice && choice.turns >= turns ? choice.scope : Object.fromEntries(Object.entries(ofLastTurn).filter(([, values]) => values.length));
  const isSame = conversation === shown.conversation && JSON.stringify(scope) === JSON.stringify(shown.scope);
  shown = { conversation, turns, scope: isSame ? shown.scope : scope };
  if (!isSame) draw();
}

/** What was chosen on the first screen belongs to the conversation that begins there. @param {string} conversation */
export function moveScopeTo(conversation) {
  shown = { ...shown, conversation };
  choices.set({ ...choices.get(), "": { scope: {}, turns: 0 }, [conversation]: shown });
}

/** Takes out what has been deleted, says so, and tells whether there was any. */
export async function dropDeleted() {
  const { scope } = shown;
  named.clear();
  const members = await membersOf(scope, session.collection);
  const left = members.filter(({ name }) => name !== null);
  if (scope !== shown.scope) return false;
  if (left.length === members.length) return draw().then(() => false);
  setScope(scopeOf(left));
  if (shown.conversation) fill(byId("scope-note"), el("p", { className: "notice" }, t(left.length ? "scopeShrunk" : "scopeEmptied")));
  return true;
}
