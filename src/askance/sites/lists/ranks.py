"""Where a site stands on the user's rank lists."""

import json
from collections.abc import Sequence

from askance.sites.address import Address, Kind
from askance.sites.address.popularity import NO_OWNER
from askance.sites.facts import Facts
from askance.sites.lists.entries import bare
from askance.sites.lists.index import Index, Layout
from askance.sites.lists.listings import NO_LISTS
from askance.sites.lists.registry import Watched
from askance.sites.sources import Answer, Reach, Status

LAYOUT = Layout("site", "rank, links", "rank")
_NO_LISTS = Answer(Status.NO_DATA, reason=NO_LISTS)
_UNRANKED = Answer(Status.NOT_FOUND)


class Ranks:
    """A source whose facts are the best `rank`, the most `inbound_links`, and `ranked_on`."""

    name = "ranks"
    reach = Reach.NOBODY

    def __init__(self) -> None:
        self._indexes = Watched(
            lambda registry, place: {
                name: Index(name, place / copy.file) for name, _, copy in registry.copies("ranks")
            }
        )

    @property
    def is_empty(self) -> bool:
        return not self._indexes.current()

    def ask(self, addresses: Sequence[Address]) -> list[Answer]:
        if not (indexes := self._indexes.current()):
            return [_NO_LISTS] * len(addresses)
        sites = json.dumps([bare(address.site) for address in addresses])
        found: dict[int, Facts] = {}
        for name, index in indexes.items():
            for place, rank, links in index.query(
                "SELECT key, rank, links FROM json_each(?) CROSS JOIN entries ON site = value",
                sites,
            ):
                facts = found.setdefault(place, {"rank": rank, "ranked_on": []})
                facts["rank"] = min(rank, facts["rank"])
                facts["ranked_on"].append(name)
                if links is not None:
                    facts["inbound_links"] = max(links, facts.get("inbound_links", 0))
        ranked = {place: Answer(Status.FOUND, facts) for place, facts in found.items()}
        return [
            ranked.get(place, _UNRANKED) if address.kind is Kind.DOMAIN else NO_OWNER
            for place, address in enumerate(addresses)
        ]
