"""What Askance knows offline: who owns what, and which sites are widely known."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from askance.errors import AskanceError
from askance.sites.address.index import BITS, HOST_LISTS, LISTS, Index
from askance.sites.address.organisations import Organisations
from askance.sites.address.ownership import Ownership
from askance.store.home import ORGANISATIONS, settings_folder


class Knowledge:
    """The built-in lists, less those named in `without`.

    `organisations` are the user's files of those, beside any in the home.
    """

    def __init__(self, without: Collection[str] = (), organisations: Sequence[Path] = ()) -> None:
        if unknown := sorted(set(without) - set(LISTS)):
            raise AskanceError(f"There is no list {unknown[0]!r}. The lists: {', '.join(LISTS)}.")
        self.without = frozenset(without)
        self._index = Index()
        self.ownership = Ownership({name: self.hosts(name) for name in HOST_LISTS})
        own = [path for path in [settings_folder() / ORGANISATIONS] if os.path.exists(path)]  # noqa: PTH110
        self.organisations = Organisations([*own, *organisations], self.ownership)
        self._names_by_bits = [
            tuple(name for name, bit in BITS.items() if bits & bit and name not in without)
            for bits in range(2 ** len(BITS))
        ]

    @property
    def knows_popularity(self) -> bool:
        """Whether absence means anything, which takes a list of a million sites."""
        return not {"tranco", "crux"} <= self.without

    def hosts(self, name: str) -> frozenset[str]:
        """One of the `HOST_LISTS`."""
        return frozenset(() if name in self.without else self._index.hosts[name])

    def lists_holding(self, sites: Sequence[str]) -> list[tuple[str, ...]]:
        """For each site, the `POPULARITY_LISTS` that it is on."""
        return [self._names_by_bits[bits] for bits in self._index.bits_of(sites).tolist()]

    def famous_sites(self) -> list[str]:
        """The sites worth imitating: those at the top that people visit, and banks."""
        lists = [sites for name, sites in self._index.famous.items() if name not in self.without]
        return sorted(set().union(*lists))
