// @ts-check
// Calls to the server. Paths are relative, so the page also works below a proxy's prefix.

import { pause, untilConnected } from "./connection.js";
import { explain } from "./text.js";

/**
 * @typedef {{ lines: ?[number, number], page: ?number, slide: ?number, sheet: ?string, rows: ?[number, number],
 *   last_page?: number, part?: string, cell?: number, seconds?: number, ocr?: boolean, url?: string, collection?: string }} Place
 * @typedef {Place & { document: string, path: string, heading?: ?string, text: string, preview?: string, text_lines: [number, number] }} Passage
 * @typedef {{ name: string, arguments: Record<string, unknown>, ok?: boolean, ms?: number, result?: any }} ToolCall
 * @typedef {{ kind: string, detail?: string, reason?: string }} Intervention
 * @typedef {{ scope?: import("./scope.js").Scope, unverified?: { text: string, reason: string }[], answer: string, parts: import("./layout.js").Part[], status: string, evidence?: "clear" | "weak" | "none", span: ?string, citations: Passage[],
 *   tool_calls: ToolCall[], interventions: Intervention[] }} Answer
 * @typedef {{ id: string, path: string, title: ?string, passages: number, bytes: number, read_at: string, stale: ?string,
 *   warnings: string[] }} DocumentInfo
 * @typedef {{ path: string, reason: string }} Problem
 * @typedef {{ query?: Record<string, string | number | boolean>, json?: object, body?: Blob, signal?: AbortSignal,
 *   onProgress?: (share: number) => void }} Options
 */

const FETCHED_AT_ONCE = 1000;
/** For a call that fails while the server is there. */
const MOST_TRIES = 3;
const BUSY_MS = 1000;
/** A file may take any time to send, but a link that takes none of it for so long is dead. */
const STALL_MS = 120_000;

export const session = {
  token: localStorage.getItem("kb.token"),
  collection: localStorage.getItem("kb.collection") ?? "",
  /** @type {string[]} */
  collections: [],
  /** Changes when the documents do. */
  state: "",
  canWrite: false,
  documents: 0,
};

export class ApiError extends Error {
  /** @param {string} code the server's, or `no_reply` @param {string} [detail] */
  constructor(code, detail) {
    super(explain(code, detail));
    this.code = code;
    this.detail = detail;
  }
}

/** @param {unknown} error @param {...string} codes */
export const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code);

/** @param {AbortSignal} [signal] @returns {never} */
function lost(signal) {
  signal?.throwIfAborted();
  untilConnected();
  throw new ApiError("no_reply");
}

/**
 * As `fetch`, which cannot tell how much of a body has gone.
 * @param {string} url @param {{ method: string, headers: Headers, body?: Blob | string }} request @param {(share: number) => void} onProgress
 * @returns {Promise<Response>}
 */
const fetchWithProgress = (url, { method, headers, body }, onProgress) =>
  new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const watch = () => setTimeout(() => request.abort(), STALL_MS);
    let stall = watch();
    request.upload.onprogress = ({ loaded, total }) => {
      clearTimeout(stall);
      stall = watch();
      onProgress(loaded / (total || 1));
    };
    request.onloadend = () => {
      clearTimeout(stall);
      if (!request.status) return reject(new Error());
      resolve(new Response(request.response, { status: request.status, headers: { "Content-Type": request.getResponseHeader("Content-Type") ?? "" } }));
    };
    request.open(method, url);
    headers.forEach((value, name) => request.setRequestHeader(name, value));
    request.send(body);
  });

/** @param {string} method @param {string} path @param {Options} options */
async function send(method, path, { query = {}, json, body, signal, onProgress }) {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const headers = new Headers(json && { "Content-Type": "application/json" });
  if (session.token) headers.set("Authorization", `Bearer ${session.token}`);
  const request = { method, headers, signal, body: json ? JSON.stringify(json) : body };
  const url = `${path}?${search}`;
  const response = await (onProgress ? fetchWithProgress(url, request, onProgress) : fetch(url, request)).catch(() => lost(signal));
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("kb-unauthorized"));
  const refusal = (await response.json().catch(() => null))?.error;
  if (refusal?.code) throw new ApiError(refusal.code, refusal.message);
  // Anything else is a proxy's own page.
  if (response.status >= 500) lost(signal);
  throw new ApiError(response.status === 413 ? "too_large" : "forbidden");
}

/** A call that is made once. It gives JSON, or else a blob. @param {string} method @param {string} path @param {Options} [options] @returns {Promise<any>} */
export async function call(method, path, options = {}) {
  const response = await send(method, path, options);
  const isJson = response.headers.get("Content-Type") === "application/json";
  return (isJson ? response.json() : response.blob()).catch(() => lost(options.signal));
}

/** A call that is safe to repeat. It waits out an outage, so no view has to. @type {typeof call} */
export async function insist(method, path, options = {}) {
  for (let tries = 1; ; tries++) {
    try {
      return await call(method, path, options);
    } catch (error) {
      if (!hasCode(error, "no_reply", "overloaded", "unavailable")) throw error;
      if (await untilConnected()) tries = 0;
      else if (tries < MOST_TRIES) await pause(BUSY_MS);
      else throw error;
    }
  }
}

/** @param {string} path @param {Options["query"]} [query] @param {AbortSignal} [signal] */
export const get = (path, query, signal) => insist("GET", path, { query, signal });

/**
 * The documents that a query of `v1/documents` selects. A selection of nothing is no error here.
 * @param {Options["query"]} query @returns {Promise<DocumentInfo[]>}
 */
export const documentsWhere = (query) =>
  get("v1/documents", { limit: FETCHED_AT_ONCE, ...query }).then(
    ({ documents }) => documents,
    (error) => (hasCode(error, "not_found") ? [] : Promise.reject(error)),
  );

/** @param {string} collection */
export async function allDocuments(collection) {
  /** @param {number} offset @returns {Promise<{ documents: DocumentInfo[], total: number, failed: Problem[], skipped: Problem[] }>} */
  const page = (offset) => get("v1/documents", { collection, offset, limit: FETCHED_AT_ONCE });
  const list = await page(0);
  for (let offset = FETCHED_AT_ONCE; offset < list.total; offset += FETCHED_AT_ONCE) list.documents.push(...(await page(offset)).documents);
  return list;
}

/**
 * Posts `json` and yields the server-sent events of the reply. The caller leaves at the last one.
 * @param {string} path @param {object} json @param {AbortSignal} signal
 * @returns {AsyncGenerator<{ name: string, data: any }>}
 */
export async function* events(path, json, signal) {
  const { body } = await send("POST", path, { json, signal });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  for (let unfinished = ""; ; ) {
    const { value, done } = await reader.read().catch(() => lost(signal));
    if (done) lost(signal);
    const blocks = (unfinished + value).split("\n\n");
    unfinished = blocks.pop() ?? "";
    for (const block of blocks) {
      const event = /^event: (\w+)\ndata: (.*)$/s.exec(block);
      if (event) yield { name: event[1], data: JSON.parse(event[2]) };
    }
  }
}
