// Matching an address against the hashed list, whose form community/warnlist.py sets out.

import { onlyMentions } from "./carried.js";
import { closeness, coveringEntries } from "./entries.js";
import { isAnonymous, subjectOf } from "./ownership.js";
import { partition } from "./text.js";

const [FORMAT, FULL, PREFIX, SHARDS] = [1, 32, 4, 64];
const ALLOWED = Symbol("allowed");

export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
export const sha256 = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
const hashOf = (key) => sha256(new TextEncoder().encode(key));
const keyOf = (group, { scope, host, page }) => `${group} ${scope} ${host} ${page}`;

/** Reads a downloaded list, and throws if it is not a whole one. */
export function readList(bytes) {
  const end = bytes.indexOf(10);
  let head;
  try {
    head = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  } catch {
    throw new Error("The server did not send a warning list.");
  }
  if (head?.format !== FORMAT) throw new Error("This server needs another version of the extension.");
  const sorted = bytes.subarray(end + 1);
  if (![FULL, PREFIX].includes(head.width) || sorted.length !== head.count * head.width) {
    throw new Error("The warning list was cut short.");
  }
  return { ...head, hashes: new Set(head.hashes), sorted };
}

/** Whether sorted records of `width` bytes include the start of `hash`. */
function includes(sorted, width, hash) {
  let [low, high] = [0, Math.floor(sorted.length / width)];
  while (low < high) {
    const middle = (low + high) >> 1;
    let order = 0;
    for (let at = 0; at < width && !order; at++) order = sorted[middle * width + at] - hash[at];
    if (!order) return true;
    [low, high] = order < 0 ? [middle + 1, high] : [low, middle];
  }
  return false;
}

/**
 * Why the address is a likely scam: {by: "list", entry} or {by: "notes"}; or else null.
 * If the charge is against an address that it carries, or a wrapper round it, that is `against`.
 * `shard(number)` gives a 64th of a long list's full hashes, and is called only if a prefix fits.
 */
export async function match(address, list, shard) {
  const own = await matchOne(address, list, shard);
  if (own && own !== ALLOWED) return own;
  const carried = onlyMentions(address) ? [] : address.carried;
  for (const against of own ? carried : [...carried, ...address.wrappers]) {
    const found = await matchOne(against, list, shard);
    if (found && found !== ALLOWED) return { ...found, against };
  }
  return null;
}

async function matchOne(address, list, shard) {
  const isInHead = async (key) => list.hashes.has(hex(await hashOf(key)));
  const entries = coveringEntries(address);
  const inHead = async (group) => {
    const found = await Promise.all(entries.map((entry) => isInHead(keyOf(group, entry))));
    return entries.filter((_, at) => found[at]);
  };
  const subject = subjectOf(address);
  if ((await isInHead(`appeal ${subject}`)) || (await inHead("allow")).length) return ALLOWED;
  if (await isInHead(`notes ${subject}`)) return { by: "notes" };

  const excused = await inHead("excused");
  const charged = entries.filter((entry) => !excused.includes(entry));
  const candidates = charged.map((entry) => ["block", entry]);
  for (const [number, isZone] of list.zones.entries()) {
    const lifts = (await inHead(`lift-${number}`)).map(closeness);
    const stands = (entry) => lifts.every((lift) => isZone && closeness(entry) > lift);
    candidates.push(...charged.filter(stands).map((entry) => [`block-${number}`, entry]));
  }
  const hashes = await Promise.all(candidates.map((candidate) => hashOf(keyOf(...candidate))));
  for (const [at, hash] of hashes.entries()) {
    if (!includes(list.sorted, list.width, hash)) continue;
    if (list.width === FULL || includes(await shard(Math.floor((hash[0] * SHARDS) / 256)), FULL, hash)) {
      return { by: "list", entry: candidates[at][1] };
    }
  }
  return null;
}

const urlOf = ({ host }, path) => `https://${host.includes(":") ? `[${host}]` : host}${path}`;

/** All that a check could use: no fragment, credentials or port. */
export const wholeAddress = (address) => urlOf(address, address.path);

/** The least of an address from which the server can tell whose it is, and why it is `found`. */
export function leastAddress(link, found) {
  const address = found?.against ?? link;
  if (found?.by === "notes" && isAnonymous(address)) return wholeAddress(address);
  const tenant = address.site.includes("/") ? `/${partition(address.site, "/")[1]}` : "/";
  const own = isAnonymous(address) ? partition(address.path, "?")[0] : tenant;
  const listed = found?.entry?.page ?? "";
  return urlOf(address, listed.length >= own.length ? listed.replace(/^\?/, "/?") : own);
}
