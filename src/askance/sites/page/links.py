"""Which sites a page points to."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from askance.sites.address import Address
from askance.sites.address.ownership import Ownership
from askance.sites.page.document import Document

MOST_SITES = 200  # Of hosts that are told apart, the most frequent first.
_HOST = re.compile(r"\n *(?:https?:)?//([a-z0-9.-]{4,253})")
_DEAD = re.compile(r"\n(?:#!?|javascript:[^\n]*)?(?=\n)")
_SERVICE = re.compile(r"privacy|terms|legal|forgot|reset|recover|help|signup|register|datenschutz")


class Links:
    """Counts by site. Only an address that is written in full names one."""

    def __init__(self, page: Document, address: Address, ownership: Ownership) -> None:
        self._ownership, self.own = ownership, address.site.partition("/")[0]
        clicked = "\n".join(["", *page.links, ""]).lower()
        loaded = "\n".join(["", *page.assets, ""]).lower()
        self.written = clicked + loaded
        self.dead = len(_DEAD.findall(clicked))
        self.clicked, self.loaded = self._sites([clicked]), self._sites([loaded])
        self.homes, self.actions = self._sites([*page.homes, page.base]), self._sites(page.actions)
        self.services = self._sites(filter(_SERVICE.search, clicked.split("\n")[-60:]))

    def _sites(self, links: Iterable[str]) -> Counter[str]:
        sites: Counter[str] = Counter()
        hosts = Counter(_HOST.findall("\n".join(["", *links]).lower()))
        for host, count in hosts.most_common(MOST_SITES):
            if "." in (host := host.strip(".")):
                sites[_site_of(host, self._ownership)] += count
        return sites


@lru_cache(4096)
def _site_of(host: str, ownership: Ownership) -> str:
    return ownership.of_host(host).site
