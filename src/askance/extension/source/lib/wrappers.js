// Links that name their destination. This follows sites/address/wrappers.py.

import { fromBase64, fromBytes, partition, suffixes, unquote, without } from "./text.js";

export const MOST_ESCAPINGS = 4;
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

const base64 = (value) => fromBytes(fromBase64(value));
const pairsOf = (path) => [...new URLSearchParams(`&${partition(path, "?")[1]}`)].filter(([, value]) => value);

function unescaped(link) {
  for (let times = 0; times < MOST_ESCAPINGS && /^[^/?]*%/.test(link); times++) link = unquote(link);
  return link;
}

function proofpoint3(value) {
  const end = value.lastIndexOf("__;");
  const removed = fromBase64(value.slice(end + 3));
  let at = 0;
  const restored = (_, run) => removed.slice(at, (at += run ? DIGITS.indexOf(run) + 2 : 1));
  const whole = value.slice(0, end).replace(/\*(?:\*([\w-]))?/g, restored);
  return at <= removed.length ? fromBytes(whole) : "";
}

function mandrill(value) {
  try {
    const { url } = JSON.parse(JSON.parse(base64(value)).p);
    return typeof url === "string" ? url : "";
  } catch {
    return "";
  }
}

function translated(subdomain, path) {
  const query = new Map(pairsOf(path));
  const marks = (query.get("_x_tr_enc") ?? "").split(",");
  let name = (query.get("_x_tr_hp") ?? "") + subdomain;
  if (marks.includes("1")) name = without(name, "1-");
  const isPunycode = marks.includes("0") && name.startsWith("0-");
  name = name.slice(isPunycode ? 2 : 0).replace(/\b-\b/g, ".").replaceAll("--", "-");
  return /^[\w.-]+$/.test(name) ? (isPunycode ? "xn--" : "") + name : "";
}

const DECODERS = {
  "": (value) => value,
  base64,
  bing: (value) => base64(value.slice(2)),
  mandrill,
  "proofpoint-2": (value) => unquote(value.replaceAll("-", "%").replaceAll("_", "/")),
  "proofpoint-3": proofpoint3,
};

function destinations({ parameters, within, in_host, encoding }, subdomain, path) {
  if (in_host) return [(encoding ? translated(subdomain, path) : subdomain) + path];
  const values = within
    ? (path.match(within)?.slice(1) ?? [])
    : pairsOf(path).flatMap(([name, value]) => (parameters.split(" ").includes(name) ? [value] : []));
  // A newer server may know an encoding that this copy does not.
  return values.map((value) => unescaped(DECODERS[encoding]?.(value) ?? ""));
}

export class Wrappers {
  #byHost = new Map();

  constructor({ wrappers = [] }) {
    for (const wrapper of wrappers) {
      for (const host of wrapper.hosts) this.#byHost.set(host, [...(this.#byHost.get(host) ?? []), wrapper]);
    }
  }

  /** The destinations that a wrapper's link names, or null if the link is no wrapper's. */
  destinations({ host, path }) {
    const page = partition(path, "?")[0].replace(/\/$/, "");
    for (const parent of suffixes(host)) {
      const subdomain = host.slice(0, -parent.length - 1);
      for (const wrapper of this.#byHost.get(parent) ?? []) {
        const isLink = wrapper.in_host ? subdomain : path !== "/";
        if (isLink && page.match(`^(?:${wrapper.path})$`)) return destinations(wrapper, subdomain, path);
      }
    }
    return null;
  }
}
