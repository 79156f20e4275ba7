// What a link says of who was sent it. This follows sites/address/tracking.py.

import { fromBase64, fromBytes, partition, suffixes, unquote } from "./text.js";

const CUT = "\0";
const AT_SIGN = /@|%(?:25)?40|Q[A-P]|[EUk0][A-D]|[BFJNRVZdhlptx159]A/;
const LETTERS = /(?:[\w.+-]|%(?:25)?(?:2[bde]|5f))/.source;
const ANY_SCRIPT = `(?:${LETTERS}|[^\\0-\\x7f]|%(?:25)?[89a-f][0-9a-f])`;
const [ANY_WORD, ASCII_WORD] = [`${ANY_SCRIPT}+(?:(?:'|%(?:25)?27)${ANY_SCRIPT}+)*`, `${LETTERS}+`].map(
  (word) =>
    new RegExp(
      `(?::|%(?:25)?3a)(?:/|%(?:25)?2f){2}${word}|/@${word}` +
        `|(${word}(?:(?:@|%(?:25)?40)${word}|(?:=|%(?:25)?3d)*))|%(?:25)?[0-9a-f]{2}`,
      "gi",
    ),
);
const MAILBOX =
  /^(?:[\w.+'-]|[^\0-\x7f]){1,64}@(?!\d+\.\d)(?:(?:[a-z0-9-]|[^\0-\x7f]){1,63}\.){1,8}(?!(?:png|jpe?g|gif|svg|webp|avif|ico|m?js|json|css|html?|php|pdf)$)(?:[a-z]{2,24}|[^\0-\x7f]{2,24}|xn--[a-z0-9-]{1,59})$/i;
const BASE64 = /^[A-Za-z0-9_+-]{8,400}$/;
const ONLY_RECIPIENT = /^(?:[^=]*=)?[$*]?\0$/;

function mark(word, letters = "") {
  const text = unquote(unquote(letters)).replace(/=+$/, "");
  const decoded = (at) => fromBytes(fromBase64(text.slice(at))).replace(/^[ \r\n]+|[ \r\n]+$/g, "");
  const readings = BASE64.test(text) ? [decoded(0), decoded(1)].filter((each) => !each.includes("\ufffd")) : [text];
  return readings.some((each) => MAILBOX.test(each)) ? CUT : word;
}

function withoutRecipient(text) {
  const marked = AT_SIGN.test(text) ? text.replace(ANY_WORD, mark).replace(ASCII_WORD, mark) : text;
  if (!marked.includes(CUT)) return text;
  const kept = (whole, joint) => whole.split(joint).filter((part) => !ONLY_RECIPIENT.test(part)).join(joint);
  const [steps, pairs] = partition(marked, "?");
  const query = kept(pairs, "&");
  return ((kept(steps, "/") || "/") + (query && `?${query}`)).replaceAll(CUT, "");
}

/** A path and query, less tracking parameters and any recipient. `rules` are the server's. */
export function untracked(host, path, { tracking = [], tracking_on = {}, mailbox_pages = [] }) {
  const parents = suffixes(host);
  const namesPages = parents.some((parent) => mailbox_pages.includes(parent));
  const [page, pairs] = partition(namesPages ? path : withoutRecipient(path), "?");
  const names = [...tracking, ...parents.flatMap((parent) => tracking_on[parent] ?? [])];
  const isTracking = new RegExp(`^(?:${names.join("|")})=`, "i");
  const query = pairs.split("&").filter((pair) => pair && !isTracking.test(pair)).join("&");
  return page + (query && `?${query}`);
}
