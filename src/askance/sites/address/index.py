"""The built-in lists from PyMISPWarningLists, indexed once so that a check need not read them.

The index is a line of JSON and then sorted 64-bit entries. Each is a popular site's hash, whose
last byte has a bit for each list that holds the site. The hash's seed is drawn for each index, so
nobody can register a name that shares a famous one's entry.
"""

import re
import secrets
import zlib
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray
from publicsuffixlist import PSLFILE
from xxhash import xxh3_64_intdigest

from askance.errors import AskanceError
from askance.files.atomic import replacing
from askance.sites.address.ownership import HOSTS_FILES, Ownership
from askance.store.home import home, made_home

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
BITS = {name: 1 << place for place, name in enumerate(POPULARITY_LISTS)}
_LAYOUT = 4  # Raise this when the index or the rules of ownership change.
_LAST_BYTE = np.uint64(255)
_WWW = re.compile(r"www\..+\.")


class Index:
    """The first use builds it."""

    def __init__(self) -> None:
        path = index_path()
        try:
            if not path.exists():
                _build(path)
            with path.open("rb") as file:
                header = orjson.loads(line := file.readline())
                self._entries = np.asarray(np.memmap(file, "<u8", "r", len(line), header["count"]))
        except (OSError, ValueError) as error:
            raise AskanceError(
                f"Cannot use the index of known sites, {path}: {error}. Delete that file if it "
                "exists, or set ASKANCE_HOME to a folder that you can write to."
            ) from error
        self._seed = header["seed"]
        self.hosts: dict[str, list[str]] = header["hosts"]  # Each of the `HOST_LISTS`.
        self.famous: dict[str, list[str]] = header["famous"]  # By the list that makes them so.

    def bits_of(self, sites: Sequence[str]) -> NDArray[np.uint64]:
        """For each site, the `BITS` of the lists that hold it."""
        return _bits_in(self._entries, _hashes(sites, self._seed))


def index_path() -> Path:
    """The index's name follows what it is built from, so that an upgrade builds a new one."""
    inputs = [_list_file(name) for name in LISTS] + [Path(PSLFILE)]
    sizes = [_LAYOUT, *(path.stat().st_size for path in inputs)]
    fingerprint = zlib.crc32(repr(sizes).encode() + b"".join(map(Path.read_bytes, HOSTS_FILES)))
    return home() / "knowledge" / f"{fingerprint:08x}.index"


def listed_hosts(name: str) -> list[str]:
    entries = orjson.loads(_list_file(name).read_bytes().lower())["list"]
    return [host for entry in entries if "." in (host := entry.strip(". "))]


def listed_sites(name: str, ownership: Ownership) -> list[str]:
    """Each listed host counts for its owner: a popular tenant does not lift its shared host."""
    sites = ownership.sites_of(listed_hosts(name))
    # People say gov.uk for www.gov.uk.
    return sites + [site[4:] for site in sites if "www." in site and _WWW.match(site)]


def _build(path: Path) -> None:
    made_home()
    path.parent.mkdir(exist_ok=True)
    hosts, seed = {name: listed_hosts(name) for name in HOST_LISTS}, secrets.randbits(64)
    ownership = Ownership(hosts)
    listed = [_hashes(listed_sites(name, ownership), seed) | bit for name, bit in BITS.items()]
    entries = np.concatenate(listed, dtype=np.uint64)
    entries.sort()
    firsts = np.flatnonzero(np.r_[True, entries[1:] ^ entries[:-1] > _LAST_BYTE])
    entries = np.bitwise_or.reduceat(entries, firsts)

    def visited(name: str) -> list[str]:
        sites = listed_sites(name, ownership)
        is_visited = _bits_in(entries, _hashes(sites, seed)) & BITS["crux"]
        return [sites[at] for at in np.flatnonzero(is_visited)]

    famous = {name: visited(name) for name in ("tranco-10k", "banks")}
    header = orjson.dumps({"seed": seed, "count": len(entries), "hosts": hosts, "famous": famous})
    with replacing(path) as draft:
        padding = b" " * (7 - len(header) % 8) + b"\n"  # NumPy would copy unaligned entries.
        draft.write_bytes(header + padding + entries.astype("<u8").tobytes())
    for outdated in path.parent.iterdir():
        if outdated.suffix in (".index", ".sqlite") and outdated != path:
            with suppress(OSError):  # Another process may still have it open.
                outdated.unlink()


def _hashes(sites: Sequence[str], seed: int) -> NDArray[np.uint64]:
    hashes = map(xxh3_64_intdigest, map(str.encode, sites), repeat(seed))
    return np.fromiter(hashes, np.uint64, len(sites)) & ~_LAST_BYTE


def _bits_in(entries: NDArray[np.uint64], hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    bits = entries.take(entries.searchsorted(hashes), mode="clip") ^ hashes
    return bits * (bits <= _LAST_BYTE)


def _list_file(name: str) -> Path:
    # Found by path: the package's own loader parses all of its hundred lists.
    package = find_spec("pymispwarninglists")
    assert package and package.origin
    return Path(package.origin).parent / "data/misp-warninglists/lists" / LISTS[name] / "list.json"
