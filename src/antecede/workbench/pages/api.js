// The HTTP client. While the server does not respond, a banner says so.
import { showBanner } from "./dom.js";
import { identity } from "./identity.js";

const RETRY_DELAY_MS = 700;
const EDIT_TIMEOUT_MS = 10_000;
const GATEWAY_ERRORS = [502, 503, 504];

export class HttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const connection = { isLost: false, hasPendingEdit: false, hasDrafts: false };
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function setConnectionLost(isLost) {
  if (!isLost && !connection.isLost) return;
  connection.isLost = isLost;
  const state = connection.hasPendingEdit
    ? "Your last edit is not saved yet: keep this tab open, and it will be sent again."
    : connection.hasDrafts
      ? "What you typed is kept in this browser, and will be saved when the server is back."
      : "All your edits are saved.";
  showBanner(isLost ? "error" : null, `Connection lost. ${state} Editing is paused.`);
}

// Send one request. The result is undefined if the server is unreachable.
export async function tryRequest(path, init = {}, readBody = (response) => response.json()) {
  const headers = { Authorization: `Bearer ${identity.token}` };
  let response, value;
  try {
    response = await fetch(`api/${path}`, { headers, ...init });
    if (GATEWAY_ERRORS.includes(response.status)) return setConnectionLost(true);
    value = response.ok ? await readBody(response) : await response.json().catch(() => ({}));
  } catch {
    return setConnectionLost(true);
  }
  setConnectionLost(false);
  if (response.ok) return value;
  const detail = value.detail?.[0]?.msg ?? value.detail ?? `server error ${response.status}`;
  throw new HttpError(response.status, String(detail));
}

// Retry until the server responds.
export async function sendRequest(path, init, timeoutMs) {
  for (;;) {
    const signal = timeoutMs && AbortSignal.timeout(timeoutMs);
    const value = await tryRequest(path, { ...init, signal });
    if (value !== undefined) return value;
    await sleep(RETRY_DELAY_MS);
  }
}

export const sendCommand = (method, path, query = {}, body) =>
  sendRequest(`${path}?${new URLSearchParams(query)}`, { method, body: JSON.stringify(body) });

// Retrying is safe, because the server recognises a repeated `request_id`.
export async function sendEdit(documentId, edit) {
  const request_id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const init = { method: "POST", body: JSON.stringify({ request_id, ...edit }) };
  connection.hasPendingEdit = true;
  try {
    return await sendRequest(`documents/${documentId}`, init, EDIT_TIMEOUT_MS);
  } finally {
    connection.hasPendingEdit = false;
  }
}

// Run `task` repeatedly while the tab is visible, until `signal` is aborted.
export async function startPolling(signal, intervalMs, task) {
  for (;;) {
    await sleep(intervalMs);
    if (signal.aborted) return;
    try {
      if (!document.hidden) await task();
    } catch (error) {
      if (!(error instanceof HttpError) || error.status === 401) throw error;
    }
  }
}
