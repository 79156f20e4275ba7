"""What Askance knows offline: lists from PyMISPWarningLists, indexed once in SQLite."""

import json
import os
import re
import sqlite3
import zlib
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from importlib.util import find_spec
from itertools import repeat
from operator import add
from pathlib import Path
from threading import Lock
from typing import Any

import orjson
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
_LAYOUT = 3  # Raise this when the index or the rules of ownership change.
_WWW = re.compile(r"www\..+\.")
_RUN = 24  # Sites to a row of the index. A row for each would take seconds to insert.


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
        runs = self._query(_RUNS_HOLDING, json.dumps(sites))
        return [
            self._names_by_bits[_bits_in(run, site) & self._mask]
            for site, (run,) in zip(sites, runs, strict=True)
        ]

    def famous_sites(self) -> list[str]:
        """The sites worth imitating: those at the top that people visit, and banks."""
        sql = "SELECT DISTINCT site FROM famous WHERE list & ? ORDER BY site"
        return [site for (site,) in self._query(sql, self._mask)]

    def popular_sites(self) -> list[str]:
        runs = self._query("SELECT entries FROM popular WHERE first >= ? ORDER BY first", "")
        entries = (entry.split(" ") for (run,) in runs for entry in run.splitlines()[1:])
        return list({site: None for site, place in entries if 1 << int(place) & self._mask})

    def _query(self, sql: str, parameter: object) -> list[Any]:
        with self._lock:
            return self._index.execute(sql, [parameter]).fetchall()


_BITS = {name: 1 << place for place, name in enumerate(POPULARITY_LISTS)}
_RUNS_HOLDING = """
    SELECT (SELECT entries FROM popular WHERE first <= value ORDER BY first DESC LIMIT 1)
    FROM json_each(?)
"""


def _bits_in(run: str, site: str) -> int:
    """Each entry of a run is a new line, a site, a space and the place of a list that holds it."""
    bits = 0
    for rest in run.split(f"\n{site} ")[1:]:
        bits |= 1 << int(rest[0])
    return bits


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
    ownership = Ownership(hosts)
    popular = {name: _owners(listed_hosts(name), ownership) for name in POPULARITY_LISTS}
    visited = {*popular["tranco-10k"], *popular["banks"]}.intersection(popular["crux"])
    with replacing(path) as draft, closing(sqlite3.connect(draft)) as index, index:
        index.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE hosts (list TEXT PRIMARY KEY, members TEXT);
            CREATE TABLE popular (first TEXT PRIMARY KEY, entries TEXT) WITHOUT ROWID;
            CREATE TABLE famous (site TEXT, list INTEGER);
        """)
        index.executemany(
            "INSERT INTO hosts VALUES (?, ?)",
            [(name, " ".join(sorted(members))) for name, members in hosts.items()],
        )
        index.executemany("INSERT INTO popular VALUES (?, ?)", _runs(popular.values()))
        for name in ("tranco-10k", "banks"):
            famous = [(site, _BITS[name]) for site in visited.intersection(popular[name])]
            index.executemany("INSERT INTO famous VALUES (?, ?)", famous)
    for outdated in set(path.parent.glob("*.sqlite")) - {path}:
        with suppress(OSError):  # Another process may still have it open.
            outdated.unlink()


def _owners(hosts: list[str], ownership: Ownership) -> list[str]:
    """Each listed host counts for its owner: a popular tenant does not lift its shared host."""
    sites = ownership.sites_of(hosts)
    # People say gov.uk for www.gov.uk.
    return sites + [site[4:] for site in sites if "www." in site and _WWW.match(site)]


def _runs(lists: Iterable[list[str]]) -> Iterator[tuple[str, str]]:
    """Sorted entries, cut between sites. Each run comes with the first name that it answers for."""
    entries: list[str] = []
    for place, sites in enumerate(lists):
        entries += map(add, sites, repeat(f" {place}"))
    entries.sort()
    first, start = "", 0
    for end in range(_RUN, len(entries), _RUN):
        following = entries[end][:-2]
        if start < (cut := bisect_left(entries, following, start, end)):
            yield first, "\n".join(["", *entries[start:cut]])
            first, start = following, cut
    yield first, "\n".join(["", *entries[start:]])


def listed_hosts(name: str) -> list[str]:
    entries = orjson.loads(_list_file(name).read_bytes().lower())["list"]
    return [host for entry in entries if "." in (host := entry.strip(". "))]


def _list_file(name: str) -> Path:
    # Found by path: the package's own loader parses all of its hundred lists.
    package = find_spec("pymispwarninglists")
    assert package and package.origin
    return Path(package.origin).parent / "data/misp-warninglists/lists" / LISTS[name] / "list.json"
