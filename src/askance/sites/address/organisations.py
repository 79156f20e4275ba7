"""Who is who: organisations, their names and their domains, for addresses, pages and messages."""

import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum, StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from askance.errors import AskanceError
from askance.files.toml import LIST, TABLE, TEXT, blaming, check_keys, read_toml
from askance.sites.address import Address, Kind
from askance.sites.address.ownership import Ownership, suffixes
from askance.sites.address.parsing import parse_address

TABLE_FILE = Path(__file__).parents[1] / "data" / "organisations.tsv"


class Sector(StrEnum):
    BANK = "bank"
    CARRIER = "carrier"
    TOLL = "toll"
    AGENCY = "agency"
    SERVICE = "service"
    CRYPTO = "crypto"
    SHOP = "shop"


class Rarity(IntEnum):
    """How surely a name in an address means its organisation."""

    COMMON = 0  # Hardly at all, so it is not sought there.
    WORD = 1  # It is a word, a surname or initials too.
    SHARED = 2  # Other firms may bear it.
    UNIQUE = 3


class Organisation(NamedTuple):
    name: str
    sector: Sector
    domains: tuple[str, ...]  # The best known first.
    is_users: bool = False

    @property
    def site(self) -> str:
        return self.domains[0]


class Organisations:
    """The shipped table, and the user's own files."""

    def __init__(self, files: Iterable[Path], ownership: Ownership) -> None:
        self.own = {key: each for path in files for key, each in _read_own(path, ownership)}
        self._own_domains = {domain: each for each in self.own.values() for domain in each.domains}

    @cached_property
    def rarities(self) -> dict[str, Rarity]:
        """Of the names that are sought in addresses."""
        grades = [*Rarity]
        sought = {key: grades[int(grade)] for key, (grade, _) in _names().items() if grade != "0"}
        return sought | {key: Rarity.UNIQUE if key[5:] else Rarity.WORD for key in self.own}

    def named(self, text: str) -> Organisation | None:
        """The one whose name this is, in any case, spacing or accents."""
        key = name_key(text)
        return self.own.get(key) or (_row(_names()[key][1]) if key in _names() else None)

    def rarity(self, text: str) -> Rarity:
        return self.rarities.get(name_key(text), Rarity.COMMON)

    def owner(self, site: str) -> Organisation | None:
        return self._own_domains.get(site) or (_row(_sites()[site]) if site in _sites() else None)

    def owns(self, organisation: Organisation, address: Address) -> bool:
        """A group's domains include its shared hosts, whose tenants and uploads are not its own."""
        if organisation.is_users:
            return self.users_owner(address) == organisation
        return address.kind is Kind.DOMAIN and address.site in organisation.domains

    def users_owner(self, address: Address) -> Organisation | None:
        """The user's own organisation whose address this is. Its file may name a tenant."""
        if not self._own_domains or address.kind not in (Kind.DOMAIN, Kind.TENANT):
            return None
        hosts = [host for host in suffixes(address.host) if len(host) >= len(address.site)]
        return next(filter(None, map(self._own_domains.get, [address.site, *hosts])), None)


def name_key(name: str) -> str:
    """What is the same in all spellings of a name. Only Latin letters lose their accents."""
    letters = unicodedata.normalize("NFKC", name[:200]).casefold()
    bare = (unicodedata.normalize("NFD", c)[0] if c < "\u0250" else c for c in letters)
    return "".join(filter(str.isalnum, bare))


@cache
def _rows() -> list[list[str]]:
    """Each has a name, a sector, the keys of its names behind their rarities, and domains."""
    lines = TABLE_FILE.read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@cache
def _row(number: int) -> Organisation:
    name, sector, _, domains = _rows()[number]
    return Organisation(name, Sector(sector), tuple(domains.split()))


@cache
def _names() -> dict[str, tuple[str, int]]:
    return {key[1:]: (key[0], n) for n, row in enumerate(_rows()) for key in row[2].split()}


@cache
def _sites() -> dict[str, int]:
    """Where organisations share a domain, it is the first one's."""
    return {site: n for n, row in reversed([*enumerate(_rows())]) for site in row[3].split()}


def _read_own(path: Path, ownership: Ownership) -> Iterator[tuple[str, Organisation]]:
    with blaming(str(path)):
        document = read_toml(path, {"organisations": TABLE})
        for name, entry in document.get("organisations", {}).items():
            check_keys({name: entry}, {name: TABLE})
            check_keys(entry, {"names": LIST, "domains": LIST, "sector": TEXT})
            if not entry.get("domains"):
                raise AskanceError(f"{name!r} needs its domains")
            if (sector := entry.get("sector", "service").lower()) not in [*Sector]:
                raise AskanceError(f"the sector of {name!r} must be one of {', '.join(Sector)}")
            given = (parse_address(str(d).removeprefix("*."), ownership) for d in entry["domains"])
            domains = [a.site if "/" in a.site else a.host.removeprefix("www.") for a in given]
            organisation = Organisation(name, Sector(sector), tuple(domains), is_users=True)
            for key in filter(None, map(name_key, map(str, [name, *entry.get("names", ())]))):
                yield key, organisation
