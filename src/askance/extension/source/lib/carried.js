// The addresses that a link holds. This follows sites/address/carried.py.

import { fromBase64, fromBytes, partition, unquote } from "./text.js";
import { MOST_ESCAPINGS } from "./wrappers.js";

const SIGN = /\/\/|%|=[\w-]+\.|[hH][tT][tT][pP]|aHR0c|YUhSMG/;
const PAIR = /^(?:([\w.[\]-]*)=)?(.*)/s;
const URLS = /(?:https?:[/\\]+|^[/\\]{2,}(?=[\w-]+\.))[^\0- "<>|\ufffd]+/gi;
const BASE64 = /(?:aHR0c|YUhSMG)[\w+/-]+/g;
const BARE_HOST = /^(?:[a-z0-9-]+\.)+[a-z]{2,24}(?::\d+)?(?:[/?#]|$)/i;
const DESTINATION = /^(?:u|to|go|goto|next|link|domain|target|dest.*|redir.*|.*ur[il])$/i;
const ORIGIN = /^(?:ref|ref_?url|referr?er|utm_.*)$/i;
const MENTIONS = /^(?:\/\?[qs]=|[^?]*\/(?:search|results|site|lookup|submit|intent\/\w+|share[\w.-]*)\/?\?)/i;

/** Whether a link only speaks of what it carries, as a search or a share button does. */
export const onlyMentions = ({ path }) => MENTIONS.test(path);

function linksIn(text) {
  for (let times = 0; times < MOST_ESCAPINGS; times++) {
    const links = text.match(URLS);
    if (links) return links;
    const decoded = (text.match(BASE64) ?? []).map((each) => fromBytes(fromBase64(each)));
    text = text.includes("%") ? unquote(text) : decoded.join(" ");
  }
  return [];
}

const inPairs = (query) =>
  query.split("&").flatMap((pair) => {
    const [, name = "", escaped] = pair.match(PAIR);
    const value = unquote(escaped);
    if (ORIGIN.test(name)) return [];
    return DESTINATION.test(name) && BARE_HOST.test(value) ? [value] : linksIn(value);
  });

/** Texts that may be addresses. One may hold others. */
export const carriedLinks = ({ path, fragment }) =>
  [path, fragment].flatMap((text, isFragment) => {
    if (!SIGN.test(text)) return [];
    const [page, query] = partition(text, "?");
    if (page.match(URLS)) return [...linksIn(text), ...inPairs(query)];
    const inPage = isFragment ? inPairs(page) : page.split("/").map(unquote).flatMap(linksIn);
    return [...inPage, ...inPairs(query)];
  });
