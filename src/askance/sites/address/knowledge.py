"""What Askance knows offline: lists from PyMISPWarningLists, indexed once in SQLite."""

import json
import os
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

from publicsuffixlist import PSLFILE

from askance.errors import AskanceError
from askance.files.atomic import replacing
from askance.sites.address.organisations import Organisations
from askance.sites.address.ownership import HOSTS_FILES, Ownership
from askance.store.home import ORGANISATIONS, home, settings_folder

# Askance's name for each list, and the package's.
POPULARITY_LISTS = {
    "tranco": "tranco",
    "tranco-10k": "tranco10k",
    "crux": "google-chrome-crux-1million",
    "umbrella-20k": "cisco_top20k",
    "majestic-10k": "majestic_million",
    "banks": "bank-website",
    "universities": "university_domains",
}
HOST_LISTS = {
    "shorteners": "url-shortener",
    "dynamic-dns": "dynamic-dns",
    "link-in-bio": "link-in-bio",
    "ipfs-gateways": "public-ipfs-gateways",
    "open-platforms": "lots-project",
    "parking": "parking-domain-ns",
}
LISTS = POPULARITY_LISTS | HOST_LISTS
_LAYOUT = 2  # Raise this when the index or the rules of ownership change.


class Knowledge:
    """The lists, less those named in `without`. The first use builds the index.

    `organisations` are the user's files of those, beside any in the home.
    """

    def __init__(self, without: Collection[str] = (), organisations: Sequence[Path] = ()) -> None:
        if unknown := sorted(set(without) - set(LISTS)):
            raise AskanceError(f"There is no list {unknown[0]!r}. The lists: {', '.join(LISTS)}.")
        self.without = frozenset(without)
        self._lock = Lock()
        self._index = _open_index()
        self.ownership = Ownership({name: self.hosts(name) for name in HOST_LISTS})
        own = [path for path in [settings_folder() / ORGANISATIONS] if os.path.exists(path)]  # noqa: PTH110
        self.organisations = Organisations([*own, *organisations], self.ownership)
        self._mask = sum(bit for name, bit in _BITS.items() if name not in without)
        self._names_by_bits = [
            tuple(name for name, bit in _BITS.items() if bits & bit)
            for bits in range(2 ** len(_BITS))
        ]

    @property
    def knows_popularity(self) -> bool:
        """Whether absence means anything, which takes a list of a million sites."""
        return not {"tranco", "crux"} <= self.without

    def hosts(self, name: str) -> frozenset[str]:
        """One of the `HOST_LISTS`."""
        if name in self.without:
            return frozenset()
        [(members,)] = self._query("SELECT members FROM hosts WHERE list = ?", name)
        return frozenset(members.split())

    def lists_holding(self, sites: Sequence[str]) -> list[tuple[str, ...]]:
        """For each site, the `POPULARITY_LISTS` that it is on."""
        found = dict(
            self._query(
                "SELECT site, lists FROM json_each(?) CROSS JOIN popular ON site = value",
                json.dumps(sites),
            )
        )
        return [self._names_by_bits[found.get(site, 0) & self._mask] for site in sites]

    def famous_sites(self) -> list[str]:
        """The sites worth imitating: those at the top that people visit, and banks."""
        rows = self._query("SELECT site FROM famous WHERE lists & ?", self._mask & _FAMOUS)
        return [site for (site,) in rows]

    def popular_sites(self) -> list[str]:
        rows = self._query("SELECT site FROM popular WHERE lists & ? ORDER BY site", self._mask)
        return [site for (site,) in rows]

    def _query(self, sql: str, parameter: object) -> list[Any]:
        with self._lock:
            return self._index.execute(sql, [parameter]).fetchall()


_BITS = {name: 1 << place for place, name in enumerate(POPULARITY_LISTS)}
_FAMOUS = _BITS["tranco-10k"] | _BITS["banks"]


def index_path() -> Path:
    """The index's name follows what it is built from, so that an upgrade builds a new one."""
    inputs = [_list_file(name) for name in LISTS] + [Path(PSLFILE)]
    sizes = [_LAYOUT, *(path.stat().st_size for path in inputs)]
    fingerprint = zlib.crc32(repr(sizes).encode() + b"".join(map(Path.read_bytes, HOSTS_FILES)))
    return home() / "knowledge" / f"{fingerprint:08x}.sqlite"


def _open_index() -> sqlite3.Connection:
    path = index_path()
    try:
        if not path.exists():
            _build_index(path)
        index = sqlite3.connect(
            f"{path.absolute().as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
        index.execute("PRAGMA mmap_size = 268435456")
        index.execute("SELECT count(*) FROM hosts")
    except (OSError, sqlite3.Error) as error:
        raise AskanceError(
            f"Cannot use the index of known sites, {path}: {error}. Delete that file if it "
            "exists, or set ASKANCE_HOME to a folder that you can write to."
        ) from error
    return index


def _build_index(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    hosts = {name: frozenset(listed_hosts(name)) for name in HOST_LISTS}
    popular = _popular_sites(Ownership(hosts))
    with replacing(path) as draft, closing(sqlite3.connect(draft)) as index, index:
        index.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE hosts (list TEXT PRIMARY KEY, members TEXT);
            CREATE TABLE popular (site TEXT PRIMARY KEY, lists INTEGER) WITHOUT ROWID;
            CREATE TABLE famous (site TEXT, lists INTEGER);
        """)
        index.executemany(
            "INSERT INTO hosts VALUES (?, ?)",
            [(name, " ".join(sorted(members))) for name, members in hosts.items()],
        )
        index.executemany(
            "INSERT INTO popular VALUES (?, ?)", ((site, popular[site]) for site in sorted(popular))
        )
        index.execute(
            "INSERT INTO famous SELECT * FROM popular WHERE lists & ? AND lists & ?",
            [_FAMOUS, _BITS["crux"]],
        )
    for outdated in set(path.parent.glob("*.sqlite")) - {path}:
        with suppress(OSError):  # Another process may still have it open.
            outdated.unlink()


def _popular_sites(ownership: Ownership) -> dict[str, int]:
    """Each listed host counts for its owner: a popular tenant does not lift its shared host."""
    popular: dict[str, int] = defaultdict(int)
    for name, bit in _BITS.items():
        for host in listed_hosts(name):
            site = host if host.count(".") == 1 else ownership.of_host(host).site
            popular[site] |= bit
            if site.startswith("www.") and site.count(".") > 1:  # People say gov.uk for www.gov.uk.
                popular[site.removeprefix("www.")] |= bit
    return popular


def listed_hosts(name: str) -> list[str]:
    entries = json.loads(_list_file(name).read_bytes())["list"]
    return [host for entry in entries if "." in (host := entry.strip(". ").lower())]


def _list_file(name: str) -> Path:
    # Found by path: the package's own loader parses all of its hundred lists.
    package = find_spec("pymispwarninglists")
    assert package and package.origin
    return Path(package.origin).parent / "data/misp-warninglists/lists" / LISTS[name] / "list.json"
