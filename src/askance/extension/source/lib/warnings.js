// Downloading the warning list, and keeping it in IndexedDB, which outlives the service worker.

import { hex, match, readList, sha256 } from "./matching.js";
import { Ownership } from "./ownership.js";
import { send, settings } from "./server.js";

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function stored(mode, use) {
  const opening = indexedDB.open("askance");
  opening.onupgradeneeded = () => opening.result.createObjectStore("downloads");
  const database = await settled(opening);
  try {
    return await settled(use(database.transaction("downloads", mode).objectStore("downloads")));
  } finally {
    database.close();
  }
}

const load = (name) => stored("readonly", (store) => store.get(name));
const save = (name, value) => stored("readwrite", (store) => store.put(value, name));
const readHosts = (bytes) => new Ownership(JSON.parse(new TextDecoder().decode(bytes)));
const bytesOf = async (reply) => new Uint8Array(await reply.arrayBuffer());

/** The tag is worked out here, so that a server cannot hand out tags as it would cookies. */
async function download(server, path, kept) {
  const reply = await send(server, path, { headers: kept ? { "If-None-Match": `"${kept.tag}"` } : {} });
  if (reply.status === 304) return kept;
  const bytes = await bytesOf(reply);
  return { bytes, tag: hex(await sha256(bytes)) };
}

/** Brings the list up to date. If that fails, the last good one stays in use. */
export const refresh = () =>
  navigator.locks.request("refresh", async () => {
    const { server } = await settings();
    const last = await load("list");
    const kept = last?.server === server ? last : {};
    try {
      const list = await download(server, "/warnings", kept.list);
      const hosts = await download(server, "/warnings/hosts", kept.hosts);
      readList(list.bytes);
      readHosts(hosts.bytes);
      if (list !== kept.list || hosts !== kept.hosts) await save("list", { server, list, hosts });
      await chrome.storage.local.set({ updated: Date.now(), failure: null });
    } catch (error) {
      await chrome.storage.local.set({ failure: error.message, ...(!kept.list && { updated: null }) });
    }
  });

export const hasList = () => stored("readonly", (store) => store.count("list"));

let opened;
chrome.storage.local.onChanged.addListener(() => (opened = undefined));

async function open() {
  const [{ server }, kept] = await Promise.all([settings(), load("list")]);
  if (kept?.server !== server) return null;
  // Shards are never written to disk, where they would be a trace of browsing.
  const shards = new Map();
  const shard = (number) => {
    if (!shards.has(number)) {
      shards.set(number, send(server, `/warnings/shards/${number}`).then(bytesOf));
      shards.get(number).catch(() => shards.delete(number));
    }
    return shards.get(number);
  };
  return { list: readList(kept.list.bytes), ownership: readHosts(kept.hosts.bytes), shard };
}

/** A URL's `address`, and what is `found` against it. `isUnsure` if the list could not say. */
export async function lookUp(url) {
  const kept = await (opened ??= open());
  if (!kept) {
    opened = undefined;
    return { isUnsure: true };
  }
  const address = kept.ownership.address(url);
  try {
    return { address, found: address && (await match(address, kept.list, kept.shard)) };
  } catch {
    return { address, isUnsure: true };
  }
}
