// @ts-check
// Calls to the server. Paths are relative, so the page also works below a proxy's prefix.

import { t } from "./text.js";

/**
 * @typedef {{ document: string, path: string, heading: ?string, text: string, text_lines: [number, number],
 *   lines: ?[number, number], page: ?number, slide: ?number, sheet: ?string, rows: ?[number, number] }} Passage
 * @typedef {{ name: string, arguments: Record<string, unknown>, ok?: boolean, ms?: number }} ToolCall
 * @typedef {{ kind: string, detail?: string, reason?: string }} Intervention
 * @typedef {{ answer: string, status: string, citations: Passage[], tool_calls: ToolCall[], interventions: Intervention[] }} Answer
 * @typedef {{ id: string, path: string, title: ?string, passages: number, read_at: string, stale: ?string, warnings: string[] }} DocumentInfo
 * @typedef {{ query?: Record<string, string | number>, json?: object, body?: Blob, signal?: AbortSignal }} Options
 */

export const session = {
  token: localStorage.getItem("kb.token"),
  collection: localStorage.getItem("kb.collection") ?? "",
  canWrite: false,
  documents: 0,
};

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 when no reply came */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} method @param {string} path @param {Options} options */
async function send(method, path, { query = {}, json, body, signal }) {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const headers = new Headers(json && { "Content-Type": "application/json" });
  if (session.token) headers.set("Authorization", `Bearer ${session.token}`);
  const response = await fetch(`${path}?${search}`, { method, headers, signal, body: json ? JSON.stringify(json) : body }).catch((error) => {
    throw signal?.aborted ? error : new ApiError(t("offline"), 0);
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("kb-unauthorized"));
  const refusal = await response.json().catch(() => null);
  throw new ApiError(refusal?.error?.message ?? `${response.status} ${response.statusText}`, response.status);
}

/** @param {string} method @param {string} path @param {Options} [options] @returns {Promise<any>} */
export async function call(method, path, options = {}) {
  const response = await send(method, path, options);
  return response.status === 204 ? null : response.json();
}

/**
 * Posts `json` and yields the server-sent events of the reply.
 * @param {string} path @param {object} json @param {AbortSignal} signal
 * @returns {AsyncGenerator<{ name: string, data: any }>}
 */
export async function* events(path, json, signal) {
  const { body } = await send("POST", path, { json, signal });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unfinished + chunk.value).split("\n\n");
    unfinished = blocks.pop() ?? "";
    for (const block of blocks) {
      const event = /^event: (\w+)\ndata: (.*)$/s.exec(block);
      if (event) yield { name: event[1], data: JSON.parse(event[2]) };
    }
  }
}
