// The list entries that would cover an address. This follows sites/lists/entries.py.

import { isAnonymous } from "./ownership.js";
import { partition, suffixes } from "./text.js";

const [HOST, BELOW, VERBATIM] = [1, 2, 4];
const SCOPES = [HOST, BELOW, HOST | BELOW].flatMap((scope) => [scope, scope | VERBATIM]);
const MOST_STEPS = 100;
const UNRESERVED = /[A-Za-z0-9._~'[\]^`{|}-]/;
const ONLY_WORDS = /^(?:\/(?:[a-z_.-]*|v?\d))*$/;

const bare = (host) => (host.startsWith("www.") && host.includes(".", 4) ? host.slice(4) : host);
const slashes = (text) => text.split("/").length - 1;

/** In a DNS zone, the entry for which this is highest decides. */
export const closeness = ({ host, scope }) => 2 * bare(host).length + (scope & HOST);

function tidyEscape(escape) {
  const character = String.fromCharCode(parseInt(escape.slice(1), 16));
  return UNRESERVED.test(character) ? character : escape.toUpperCase();
}

/** One spelling for a path and query. The front page's is empty. */
function pageOf(address) {
  const [written, query] = partition(address.path.replace(/%[0-9a-f]{2}/gi, tidyEscape), "?");
  const path = address.site.includes("/") ? written.toLowerCase() : written;
  return path.replace(/\/\/+/g, "/").replace(/\/$/, "") + (query && `?${query}`);
}

/** Whether an entry for the `start` of a page speaks of the whole of it. */
function extendsTo(start, page, address) {
  const marks = start.includes("?") ? "&" : "/?";
  if (!marks.includes(page[start.length])) return false;
  return isAnonymous(address) ? !ONLY_WORDS.test(start) : slashes(start) >= slashes(address.site);
}

/** Every entry that covers the address, those with the shortest page first. */
export function coveringEntries(address) {
  const page = pageOf(address);
  const starts = [...page.matchAll(/[/?&]/g)]
    .slice(0, MOST_STEPS)
    .map(({ index }) => page.slice(0, index))
    .filter((start) => extendsTo(start, page, address));
  const own = bare(address.host);
  const root = bare(partition(address.site, "/")[0]);
  const hosts = [...new Set([address.host, own, `www.${own}`, ...suffixes(address.host)])];
  const covers = (entry) =>
    entry.host.length >= root.length &&
    (entry.page === page || !(entry.scope & VERBATIM)) &&
    ((entry.scope & HOST && bare(entry.host) === own) ||
      (entry.scope & BELOW && address.host.endsWith(`.${entry.host}`)));
  return [...starts, page]
    .flatMap((page) => hosts.flatMap((host) => SCOPES.map((scope) => ({ host, page, scope }))))
    .filter(covers);
}
