"""Who answers for an address: a domain's owner, a shared host's tenant, or nobody in sight."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import ada_url
from publicsuffixlist import PSLFILE, PublicSuffixList

from askance.sites.address import ANONYMOUS, Address, Kind

HOSTS_FILES = [
    Path(__file__).parents[1] / "data" / f"{name}.toml" for name in ("hosts", "platforms")
]
_RULE = re.compile(r"\n([^/\s]\S*)")
# Only some countries keep these words for the state. Elsewhere, as in go.ro, they are anybody's.
_OFFICIAL = re.compile(
    r"(?:^|\.)(?:gov|mil|int|bank|gov\.[a-z]{2}|gc\.ca|govt\.(?:lc|nz)|lg\.jp|nhs\.uk"
    r"|go\.(?:cr|id|jp|ke|kr|th|tz|ug)|gob\.(?:ar|bo|cl|cu|do|ec|es|gt|hn|mx|ni|pa|pe|pk|sv|ve)"
    r"|gouv\.(?:bj|cd|cg|ci|dj|fr|ga|ht|km|mc|ml|nc|ne|sn|tg))$"
)


class Ownership:
    """The Public Suffix List, `hosts.toml` and the given lists of hosts, read together."""

    def __init__(self, lists: Mapping[str, Iterable[str]]) -> None:
        own, further = (tomllib.loads(path.read_text("utf-8")) for path in HOSTS_FILES)
        own |= {kind: f"{own[kind]} {hosts}" for kind, hosts in further.items()}
        self._parking = set(lists["parking"]) - set(own["not_parking"].split())
        self._shorteners = {*own["shorteners"].split(), *lists["shorteners"]}
        self._uploads = {*own["uploads"].split(), *lists["ipfs-gateways"], *lists["open-platforms"]}
        self._suppliers = set(own["suppliers"].split())
        self._shared = {*own["shared"].split(), *lists["dynamic-dns"], *lists["link-in-bio"]}
        self._below = lru_cache(2**14)(self._kind_below)
        self._tenant_paths: dict[str, list[list[str]]] = defaultdict(list)
        for pattern in own["shared_by_path"].split() + [f"{h}/*" for h in lists["link-in-bio"]]:
            host, *steps = pattern.split("/")
            self._tenant_paths[host].append(steps)
        hosting = [*self._shorteners, *self._uploads, *self._tenant_paths]
        self._hosting = {name.partition("/")[0] for name in hosting}

    def of_host(self, host: str, path: str = "/") -> Address:
        """The owner of a host name, whatever the path."""
        site, kind = (host, Kind.DOMAIN) if host.count(".") == 1 else self._owner_of(host)
        return Address(host, site, kind, site.partition(".")[0], path)

    def sites_of(self, hosts: Iterable[str]) -> list[str]:
        return [host if host.count(".") == 1 else self._owner_of(host)[0] for host in hosts]

    def _owner_of(self, host: str) -> tuple[str, Kind]:
        """Names below the same ending have owners of one kind, so the rules are read once."""
        labels = host.split(".")
        site = labels.pop()
        while labels:
            label, ending = labels.pop(), site
            if (site := f"{label}.{ending}") not in self._ruled:
                if label not in ("", "www") and (kind := self._below(ending)):
                    return site, kind
                break
        return self._by_rules(host)

    def _kind_below(self, ending: str) -> Kind | None:
        """If each name directly below it is a site."""
        site, kind = self._by_rules(f"b.a.{ending}")
        return kind if site == f"a.{ending}" else None

    def _by_rules(self, host: str) -> tuple[str, Kind]:
        # A suffix can be a site too, as the front page of a shared host is.
        site = domain = all_suffixes().privatesuffix(host) or host
        if site.count(".") > 1 and site != (
            domain := registries_suffixes().privatesuffix(host) or host
        ):
            site = site.removeprefix("www.")
        for child, parent in _steps_up(host, site):
            if parent in self._shared and child != f"www.{parent}":
                site = child
                break
        return site, Kind.TENANT if len(site) > len(domain) else Kind.DOMAIN

    def of_page(self, host: str, path: str) -> Address:
        """The owner of a page. `path` includes any query."""
        owner, parents = self.of_host(host, path), suffixes(host)
        if self._hosting.isdisjoint(parents) and owner.kind is Kind.DOMAIN:
            return owner
        bare_host = host.removeprefix("www.")
        if path == "/" and bare_host == owner.site and self._shorteners.isdisjoint(parents):
            return owner  # A front page is its owner's, even where anyone can publish.
        steps = [step for step in path.partition("?")[0].lower().split("/") if step]
        sections = [f"{parent}/{step}" for step in steps[:1] for parent in parents]
        if not self._shorteners.isdisjoint(parents + sections):
            return Address(host, owner.site, Kind.SHORTENER, owner.name, path)
        for pattern in self._tenant_paths.get(bare_host, ()):
            tenant = steps[: len(pattern)]
            if len(tenant) == len(pattern) and all(
                wanted in ("*", step) for wanted, step in zip(pattern, tenant, strict=True)
            ):
                return Address(host, "/".join([bare_host, *tenant]), Kind.TENANT, tenant[-1], path)
        if owner.kind is Kind.TENANT:
            # A storage bucket has an owner in sight, but a region's shared endpoint has none.
            is_upload = bare_host in self._uploads or all_suffixes().is_public(host)
        else:
            is_front_page = path == "/" and bare_host.removeprefix("m.") in self._uploads
            is_upload = not (is_front_page or self._uploads.isdisjoint(parents + sections))
        return Address(host, owner.site, Kind.UPLOAD, owner.name, path) if is_upload else owner

    def is_shared_by_path(self, host: str) -> bool:
        """Whether some of a host's pages are not its owner's."""
        if host.removeprefix("www.") in self._tenant_paths:
            return True
        has_sections = not self._hosts_with_sections.isdisjoint(suffixes(host))
        return has_sections or self.of_page(host, "/a").kind in ANONYMOUS

    def has_tenants(self, host: str) -> bool:
        """Whether some of the names below a host are not its owner's."""
        return host in self._above_tenants or all_suffixes().is_public(host)

    @cached_property
    def _ruled(self) -> set[str]:
        """The endings that a rule speaks of, and those above them."""
        rules = [*_public_suffixes()[1], *self._shared]
        return {ending for rule in rules for ending in suffixes(rule.lstrip("!*."))}

    @cached_property
    def _hosts_with_sections(self) -> set[str]:
        return {name.partition("/")[0] for name in self._shorteners | self._uploads if "/" in name}

    @cached_property
    def _above_tenants(self) -> set[str]:
        hosts = (parent for host in self._hosting for parent in suffixes(host))
        return {*hosts, *self._ruled}

    def rules(self) -> dict[str, Any]:
        """The names that `of_page` goes by, for the extension's copy of them."""
        return {
            "registries": sorted(filter(str.isascii, _public_suffixes()[0])),
            "suffixes": sorted(filter(str.isascii, _public_suffixes()[1])),
            "shared": sorted(self._shared),
            "shorteners": sorted(self._shorteners),
            "uploads": sorted(self._uploads),
            "tenant_paths": dict(sorted(self._tenant_paths.items())),
        }

    def is_supplier(self, host: str) -> bool:
        """Whether it is a firm's part of some software for businesses."""
        return not self._suppliers.isdisjoint(suffixes(host))

    def is_parking(self, name_server: str) -> bool:
        return not self._parking.isdisjoint(suffixes(name_server))

    def has_real_ending(self, host: str) -> bool:
        ending = host.rpartition(".")[2]
        return registries_suffixes().publicsuffix(f"a.b.{ending}", accept_unknown=False) is not None


@cache
def registries_suffixes() -> PublicSuffixList:
    return PublicSuffixList(_public_suffixes()[0], accept_encoded_idn=False)


@cache
def all_suffixes() -> PublicSuffixList:
    """With those of shared hosts."""
    return PublicSuffixList(_public_suffixes()[1], accept_encoded_idn=False)


@cache
def _public_suffixes() -> tuple[list[str], list[str]]:
    """The registries' rules, and all rules. The library's own reading takes ten times as long."""
    parts = Path(PSLFILE).read_text("utf-8").split("// ===END ICANN DOMAINS===")
    registries, private = (_RULE.findall(part) for part in parts)
    for rules in (registries, private):
        rules += [ada_url.idna.encode(rule).decode() for rule in rules if not rule.isascii()]
    return registries, registries + private


def is_official(site: str) -> bool:
    """Whether only a government, a vetted bank or one firm can have a name with this ending."""
    # A tenant by path chooses how its name ends.
    return bool(_OFFICIAL.search(site, len(site) - len(".gouv.fr"))) and "/" not in site


def suffixes(host: str) -> list[str]:
    """A host and each name above it, short of the top-level domain."""
    found = []
    while "." in host:
        found.append(host)
        host = host.partition(".")[2]
    return found


def _steps_up(host: str, site: str) -> Iterator[tuple[str, str]]:
    while len(host) > len(site):
        parent = host.partition(".")[2]
        yield host, parent
        host = parent
