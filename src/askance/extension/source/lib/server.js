// The settings, and the one place from which requests leave.

import { DEFAULT_SERVER } from "../defaults.js";

const PATIENCE_MS = 60_000;

export const settings = () => chrome.storage.local.get({ server: DEFAULT_SERVER, account: null });

/** The origin in what a user typed. Throws if there is none. */
export function serverAddress(text) {
  const url = URL.canParse(text) && new URL(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw new Error("Give the server's address alone, such as https://askance.example.");
  }
  return url.origin;
}

/** Sends no cookie, referrer or cached identifier, and follows no redirect. */
export async function send(server, path, options = {}) {
  let reply;
  try {
    reply = await fetch(`${server}/api/v1${path}`, {
      ...options,
      credentials: "omit",
      referrerPolicy: "no-referrer",
      cache: "no-store",
      redirect: "error",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  } catch {
    throw new Error(`Askance cannot reach ${server}.`);
  }
  if (reply.ok || reply.status === 304) return reply;
  const detail = (await reply.json().catch(() => null))?.detail;
  const message = typeof detail === "string" ? detail : `The server answered ${reply.status}.`;
  throw Object.assign(new Error(message), { status: reply.status });
}

/** Calls the JSON API, as the holder of `token` if one is given. */
export async function call(server, method, path, { token, query, body } = {}) {
  const reply = await send(server, query ? `${path}?${new URLSearchParams(query)}` : path, {
    method,
    headers: {
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(body && { "Content-Type": "application/json" }),
    },
    body: body && JSON.stringify(body),
  });
  return reply.status === 204 ? null : reply.json();
}
