// Who answers for an address. This follows ownership.py and parsing.py of sites/address, and a test
// holds it to them. The names come from the server, so both sides go by the same ones.

import { carriedLinks } from "./carried.js";
import { partition, suffixes, without } from "./text.js";
import { untracked } from "./tracking.js";
import { Wrappers } from "./wrappers.js";

const [MOST_WRAPPERS, MOST_CARRIED] = [10, 20];
const SCHEME = /^(?:(https?|ftp|wss?):|[a-z][a-z0-9+-]*:\/\/|(?:mailto|tel|sms|data|file):)/i;
const RELATIVE = /^(?:\/(?!\/)|[\w-]+\/)/;
const RESERVED = ["example", "test", "invalid"];

export const isAnonymous = ({ kind }) => kind === "upload" || kind === "shortener";
export const isWeb = (url) => /^https?:\/\//.test(url ?? "");

/** What notes on this address are filed under. */
export function subjectOf(address) {
  if (!isAnonymous(address)) return address.site;
  return without(address.host, "www.") + address.path.replace(/\/$/, "");
}

function publicLabels(host, rules) {
  const labels = host.split(".");
  for (let at = 0; at < labels.length; at++) {
    const name = labels.slice(at).join(".");
    const depth = labels.length - at;
    if (rules.has(`!${name}`)) return depth - 1;
    if (rules.has(`*.${name}`)) return at ? depth + 1 : depth;
    if (rules.has(name)) return depth;
  }
  return 1;
}

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const registrable = (host, rules) => host.split(".").slice(-publicLabels(host, rules) - 1).join(".");

export class Ownership {
  constructor(hosts) {
    for (const name of ["registries", "suffixes", "shared", "shorteners", "uploads"]) {
      this[name] = new Set(hosts[name]);
    }
    this.tenantPaths = new Map(Object.entries(hosts.tenant_paths));
    this.wrappers = new Wrappers(hosts);
    this.rules = hosts;
  }

  /**
   * The host, site, kind and path of where a URL leads, or null if it has no public name.
   * Also the same of its `wrappers`, and of the other sites' addresses that are `carried` in it.
   */
  address(url) {
    const link = isWeb(url) && this.#parse(url);
    if (!link) return null;
    const { end, wrappers } = this.#unwrapped(link);
    return { ...this.#untracked(end), wrappers, carried: this.#carried(end) };
  }

  #unwrapped(link) {
    const wrappers = [];
    for (let texts; (texts = this.wrappers.destinations(link)); ) {
      const named = texts.slice(0, MOST_CARRIED).map((text) => this.#destination(text, link));
      const [end, ...others] = named.filter(Boolean);
      const isOne = end && texts.length <= MOST_CARRIED && others.every((each) => isSame(each, end));
      if (!isOne || wrappers.length === MOST_WRAPPERS) return { end: { ...link, kind: "shortener" }, wrappers };
      wrappers.push(this.#untracked(link));
      link = { ...end, fragment: end.fragment || link.fragment };
    }
    return { end: link, wrappers };
  }

  #destination(text, link) {
    if (!RELATIVE.test(text)) return this.#embedded(text);
    const end = this.#embedded(`http://${link.host}/${without(text, "/")}`);
    return end && this.wrappers.destinations(end) ? end : null;
  }

  #embedded(padded) {
    const text = padded.replace(/^ +| +$/g, "");
    const scheme = text.match(SCHEME);
    if (scheme) return scheme[1] ? this.#parse(text) : null;
    const address = this.#parse(`http://${text}`);
    if (!address || new URL(`http://${text}`).username) return null;
    const ending = address.host.split(".").at(-1);
    const isReal = this.registries.has(ending) || this.registries.has(`*.${ending}`);
    return isReal || RESERVED.includes(ending) ? address : null;
  }

  #untracked({ host, site, kind, path: written }) {
    const path = untracked(host, written, this.rules);
    const isSettled = path === written || kind === "ip" || kind === "shortener";
    return { host, path, ...(isSettled ? { site, kind } : this.#ofPage(host, path)) };
  }

  #carried(link) {
    const texts = carriedLinks(link).slice(0, MOST_CARRIED);
    const found = new Map();
    for (const text of texts) {
      const embedded = this.#embedded(text);
      if (!embedded) continue;
      const { end } = this.#unwrapped(embedded);
      texts.push(...carriedLinks(end).slice(0, MOST_CARRIED - texts.length));
      const address = this.#untracked(end);
      if (end.site !== link.site) found.set(address.host + address.path, address);
    }
    return [...found.values()];
  }

  #parse(text) {
    if (!URL.canParse(text)) return null;
    const url = new URL(text);
    const host = url.hostname.replace(/\.$/, "");
    const [path, fragment] = [url.pathname + url.search, url.hash.slice(1)];
    if (/^\[|^[\d.]+$/.test(host)) {
      const ip = host.replace(/[[\]]/g, "");
      return { host: ip, site: ip, kind: "ip", path, fragment };
    }
    // Laxer than `check`, so that an odd label cannot hide the listed name above it.
    return host.includes(".") ? { host, path, fragment, ...this.#ofPage(host, path) } : null;
  }

  #ofHost(host) {
    if (host.split(".").length === 2) return { site: host, kind: "domain" };
    let site = registrable(host, this.suffixes);
    const domain = site.split(".").length > 2 ? registrable(host, this.registries) : site;
    if (site !== domain) site = without(site, "www.");
    const tenant = suffixes(host).find((child) => {
      const parent = partition(child, ".")[1];
      return child.length > site.length && this.shared.has(parent) && child !== `www.${parent}`;
    });
    site = tenant ?? site;
    return { site, kind: site.length > domain.length ? "tenant" : "domain" };
  }

  #ofPage(host, path) {
    const owner = this.#ofHost(host);
    const bareHost = without(host, "www.");
    const steps = partition(path, "?")[0].toLowerCase().split("/").filter(Boolean);
    const parents = suffixes(host);
    const places = [...parents, ...(steps.length ? parents.map((name) => `${name}/${steps[0]}`) : [])];
    if (places.some((place) => this.shorteners.has(place))) return { ...owner, kind: "shortener" };
    if (path === "/" && bareHost === owner.site) return owner;
    for (const pattern of this.tenantPaths.get(bareHost) ?? []) {
      if (pattern.every((wanted, at) => at < steps.length && ["*", steps[at]].includes(wanted))) {
        return { site: [bareHost, ...steps.slice(0, pattern.length)].join("/"), kind: "tenant" };
      }
    }
    const isFrontPage = path === "/" && this.uploads.has(without(bareHost, "m."));
    const isUpload =
      owner.kind === "tenant"
        ? this.uploads.has(bareHost) || publicLabels(host, this.suffixes) === host.split(".").length
        : !isFrontPage && places.some((place) => this.uploads.has(place));
    return isUpload ? { ...owner, kind: "upload" } : owner;
  }
}
