"""Rebuilds the table of organisations. Give the folder of data, and the file to write."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from askance.sites.address import Kind
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.organisations import Rarity, Sector, name_key
from askance.sites.messages.links import address_or_none
from recipes.common import popular_sites, rows_of

IMPERSONATED = Path(__file__).parent / "data" / "impersonated.txt"
ENGLISH = Path(__file__).parents[1] / "src/askance/watch/knowledge/data/ordinary.txt"
HEADER = "# Built by recipes/organisations.py. See organisations-notices.txt for its sources.\n"
# The first that fits an OpenStreetMap tag, or a sign-in service's category.
SECTORS = {
    Sector.BANK: "amenity/(bank|money_transfer)|office/(insurance|financial)|banking|finance"
    "|investing|payments|insurance",
    Sector.CARRIER: "amenity/(post_office|post_depot|parcel_locker)|postal",
    Sector.TOLL: "barrier/toll_booth|highway/toll_gantry",
    Sector.AGENCY: "office/government|government",
    Sector.CRYPTO: "cryptocurrencies",
    Sector.SERVICE: ".*/(mobile_phone|telecommunication|energy_supplier)",
    Sector.SHOP: "shop/.*|retail",
}
# How many honest sites of other owners may hold a name, for it still to be sought in addresses.
MOST_SHARING = {Rarity.SHARED: 4, Rarity.WORD: 25}
SHORTEST = {Rarity.SHARED: 7, Rarity.WORD: 5}
_MARKS = {"+": Rarity.SHARED, "?": Rarity.WORD}


@dataclass
class _Entry:
    name: str
    sector: Sector
    names: dict[str, Rarity | None]  # None is yet to be measured.
    domains: list[str]


def build_table(data: Path) -> str:
    knowledge = Knowledge()
    entries = _merged([*_impersonated(), *_by_fame(_public(data, knowledge), knowledge)])
    _add_groups(entries, data)
    _measure_names(entries, data, knowledge)
    lines = (
        [
            e.name,
            e.sector,
            " ".join(f"{r:d}{key}" for key, r in e.names.items()),
            " ".join(e.domains),
        ]
        for e in entries
    )
    return HEADER + "".join("\t".join(line) + "\n" for line in lines)


def _impersonated() -> Iterator[_Entry]:
    for line in IMPERSONATED.read_text("utf-8").splitlines():
        if line.startswith("["):
            sector = Sector(line[1:-1])
        elif line and not line.startswith("#"):
            written, domains = line.split(": ")
            names = written.split(", ")
            keys = {name_key(name): _MARKS.get(name[-1], Rarity.UNIQUE) for name in names}
            yield _Entry(names[0].rstrip("+?"), sector, {**keys}, domains.split())


def _public(data: Path, knowledge: Knowledge) -> Iterator[_Entry]:
    found: list[tuple[list[str], list[str], list[str], Sector | None]] = []
    for row in rows_of(data, "signin_services"):
        found.append(([row["name"]], row.get("categories", []), row["domains"], Sector.SERVICE))
    for row in rows_of(data, "organisations"):
        found.append((row["names"], row["kinds"], row["websites"], None))
    for names, kinds, links, usual in found:
        fitting = (s for s, tags in SECTORS.items() if any(re.fullmatch(tags, k) for k in kinds))
        if (sector := next(fitting, usual)) and (sites := _own_sites(links, knowledge)):
            name = min(names, key=lambda name: (not name.isascii(), "(" in name, len(name)))
            keys = filter(None, (name_key(re.sub(r"\(.*", "", each)) for each in names))
            yield _Entry(" ".join(name.split()), sector, dict.fromkeys(keys), sites)


def _own_sites(links: Iterable[str], knowledge: Knowledge) -> list[str]:
    """A link to a page, or to a subdomain, may be to a guest's corner of another's site."""
    sites = []
    for link in links:
        if not (address := address_or_none(link, knowledge.ownership)):
            continue
        is_front = re.fullmatch(r"(/[a-z]{2}([-_][a-z]{2})?)*/?(index\.\w+)?", address.path.lower())
        if address.kind is Kind.DOMAIN and is_front and address.subdomain in ("", "www"):
            sites.append(address.site)
    return list(dict.fromkeys(sites))


def _by_fame(entries: Iterable[_Entry], knowledge: Knowledge) -> list[_Entry]:
    """A name goes to the best known of those that bear it."""
    return sorted(entries, key=lambda e: -len(knowledge.lists_holding([e.domains[0]])[0]))


def _merged(entries: Iterable[_Entry]) -> list[_Entry]:
    """One for each main domain, and each name for one of them."""
    kept: list[_Entry] = []
    by_domain: dict[str, _Entry] = {}
    taken: set[str] = set()
    for entry in entries:
        names = {key: rarity for key, rarity in entry.names.items() if key not in taken}
        taken.update(names)
        if None in entry.names.values() and (first := by_domain.get(entry.domains[0])):
            first.names |= names
            first.domains = list(dict.fromkeys(first.domains + entry.domains))
        else:
            entry.names = names
            kept.append(entry)
            by_domain |= {domain: entry for domain in entry.domains if domain not in by_domain}
    return kept


def _add_groups(entries: list[_Entry], data: Path) -> None:
    groups = [
        row["domains"]
        for name in ("owned_domains", "shared_signins")
        for row in rows_of(data, name)
    ]
    holding = defaultdict(list)
    for group in groups:
        for domain in group:
            holding[domain].append(group)
    for entry in entries:
        further = (domain for group in holding[entry.domains[0]] for domain in group)
        entry.domains = list(dict.fromkeys([*entry.domains, *filter(str.isascii, further)]))


def _measure_names(entries: list[_Entry], data: Path, knowledge: Knowledge) -> None:
    """By how many honest sites of other owners hold each name."""
    popular = set(popular_sites(knowledge.ownership))
    honest = popular | {row["domain"] for row in rows_of(data, "legit_shops_2024")}
    honest -= {domain for entry in entries for domain in entry.domains}
    by_start = defaultdict(list)
    for key in (key for entry in entries for key in entry.names if key[4:] and key.isascii()):
        by_start[key[:5]].append(key)
    sharing: Counter[str] = Counter()
    for name in {site.partition(".")[0].replace("-", "") for site in honest}:
        for at in range(len(name) - 4):
            if keys := by_start.get(name[at : at + 5]):
                sharing.update(key for key in keys if name.startswith(key, at))
    english = set(ENGLISH.read_text("utf-8").split())
    for entry in entries:
        # A chain's name is worth borrowing only if the chain is known, and is known by it.
        labels = {
            site.partition(".")[0].replace("-", "") for site in entry.domains if site in popular
        }
        for key in (key for key, rarity in entry.names.items() if rarity is None):
            is_sought = key in labels and key not in english
            fitting = (
                r for r in SHORTEST if len(key) >= SHORTEST[r] and sharing[key] <= MOST_SHARING[r]
            )
            entry.names[key] = next(fitting, Rarity.COMMON) if is_sought else Rarity.COMMON


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    out.write_text(build_table(data), "utf-8")
    out.with_name("organisations-notices.txt").write_bytes(
        (data / "brands/LICENSES.txt").read_bytes()
    )
