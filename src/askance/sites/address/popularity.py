"""How widely a site is known."""

from collections.abc import Sequence
from functools import cache

from askance.sites.address import NAMED, Address
from askance.sites.address.guests import guest_sign
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.ownership import is_official
from askance.sites.facts import Facts, Tier
from askance.sites.sources import Answer, Reach, Status

ESTABLISHED = frozenset({Tier.TOP, Tier.POPULAR})
_TOP_LISTS = {"tranco-10k", "umbrella-20k", "majestic-10k"}
NO_OWNER = Answer(Status.NO_DATA, reason="the host's popularity says nothing of this address")
_SWITCHED_OFF = Answer(Status.NO_DATA, reason="the top-million lists are switched off")
_OBSCURE = Answer(Status.NOT_FOUND, {"popularity": Tier.OBSCURE})


class Popularity:
    name = "popularity"
    reach = Reach.NOBODY

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def ask(self, addresses: Sequence[Address]) -> list[Answer]:
        absent = _OBSCURE if self._knowledge.knows_popularity else _SWITCHED_OFF
        holding = self._knowledge.lists_holding([address.site for address in addresses])
        return [
            NO_OWNER if address.kind not in NAMED else self._answer(address, lists, absent)
            for address, lists in zip(addresses, holding, strict=True)
        ]

    def _answer(self, address: Address, lists: tuple[str, ...], absent: Answer) -> Answer:
        answer = _found_on(lists) if lists else absent
        further: Facts = {}
        if sign := guest_sign(address, self._knowledge.organisations):
            further["guest"] = sign
        if (not sign and is_official(address.site)) or self._knowledge.ownership.is_supplier(
            address.host
        ):
            further["vetted"] = True
        return answer._replace(facts=answer.facts | further) if further and answer.facts else answer


def tier_of(lists: Sequence[str]) -> Tier:
    if not _TOP_LISTS.isdisjoint(lists):
        return Tier.TOP
    return Tier.POPULAR if len(lists) > 1 else Tier.LISTED if lists else Tier.OBSCURE


@cache
def _found_on(lists: tuple[str, ...]) -> Answer:
    return Answer(Status.FOUND, {"popularity": tier_of(lists), "popular_on": lists})
