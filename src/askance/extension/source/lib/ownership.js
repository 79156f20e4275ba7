// Who answers for an address. This follows sites/ownership.py and sites/pasted.py, and a test
// holds it to them. The names come from the server, so both sides go by the same ones.

const MAX_REDIRECTS = 5;

export const without = (text, start) => (text.startsWith(start) ? text.slice(start.length) : text);
export const isAnonymous = ({ kind }) => kind === "upload" || kind === "shortener";
export const isWeb = (url) => /^https?:\/\//.test(url ?? "");

/** The text before the first `mark`, and the text after it. */
export function partition(text, mark) {
  const at = text.indexOf(mark);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}

/** A host and each name above it, short of the top-level domain. */
export function suffixes(host) {
  const labels = host.split(".");
  return labels.slice(1).map((_, at) => labels.slice(at).join("."));
}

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

const registrable = (host, rules) => host.split(".").slice(-publicLabels(host, rules) - 1).join(".");

export class Ownership {
  constructor(hosts) {
    for (const name of ["registries", "suffixes", "shared", "shorteners", "uploads"]) {
      this[name] = new Set(hosts[name]);
    }
    this.tenantPaths = new Map(Object.entries(hosts.tenant_paths));
    this.redirects = new Map(Object.entries(hosts.redirects));
  }

  /** The host, site, kind and path of where a URL leads, or null if it has no public name. */
  address(url) {
    let address = this.#parse(url);
    if (!address) return null;
    for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
      const onward = this.#destination(address);
      if (!onward) return address;
      const next = this.#parse(/^[a-z][a-z0-9+-]*:\/\//i.test(onward) ? onward : `http://${onward}`);
      if (!next) break;
      address = next;
    }
    return { ...address, kind: "shortener" };
  }

  #parse(text) {
    if (!URL.canParse(text)) return null;
    const url = new URL(text);
    if (!isWeb(url.href)) return null;
    const host = url.hostname.replace(/\.$/, "");
    const path = url.pathname + url.search;
    if (/^\[|^[\d.]+$/.test(host)) {
      const ip = host.replace(/[[\]]/g, "");
      return { host: ip, site: ip, kind: "ip", path };
    }
    // Laxer than `check`, so that an odd label cannot hide the listed name above it.
    return host.includes(".") ? { host, path, ...this.#ofPage(host, path) } : null;
  }

  #destination({ host, path }) {
    const [page, query] = partition(path, "?");
    const names = suffixes(host).flatMap((parent) => this.redirects.get(parent + page) ?? []);
    return names.flatMap((name) => new URLSearchParams(query).getAll(name)).find(Boolean);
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
