"""Web of Trust's ratings."""

from typing import Any

from askance.sites.address import Address
from askance.sites.facts import Facts, as_facts
from askance.sites.online.client import DAY, HOUR
from askance.sites.online.outcomes import Unreadable
from askance.sites.online.services.service import DomainService
from askance.sites.online.services.shapes import count, expect
from askance.sites.online.values import plain_name, same_domain
from askance.sites.sources import Answer, Status

_RATINGS = {"wot_safety": "safety", "wot_child_safety": "childSafety"}
_LEAST_CONFIDENCE = 10  # In a category, which unlike a rating is passed on without its confidence.


class WebOfTrust(DomainService):
    name = "wot"
    party = "Web of Trust"
    base_url = "https://scorecard.api.mywot.com"
    per_minute = 60
    lifetime = DAY
    not_found_lifetime = 6 * HOUR

    async def query(self, address: Address, until: float) -> Answer:
        secrets = {
            "x-user-id": self.key("ASKANCE_WOT_ID"),
            "x-api-key": self.key("ASKANCE_WOT_KEY"),
        }
        reply = await self.call("/v3/targets", {"t": address.site}, secrets=secrets)
        facts = read_ratings(reply.json(), address.site)
        return Answer(Status.FOUND if facts else Status.NOT_FOUND, facts)


def read_ratings(reply: Any, domain: str) -> Facts:
    (target,) = expect(list, reply)
    if not same_domain(target["target"], domain):
        raise Unreadable
    facts: dict[str, Any] = {}
    for fact, field in _RATINGS.items():
        rating = expect(dict, target.get(field, {}))
        # An unrated site's 0 is not the worst of ratings.
        if rating.get("status") != "UNKNOWN" and rating.get("confidence"):
            facts[fact] = count(rating["reputations"], most=100)
            facts[f"{fact}_confidence"] = count(rating["confidence"], most=100)
    categories = [
        name
        for category in expect(list, target.get("categories", []))
        if category["confidence"] >= _LEAST_CONFIDENCE and (name := plain_name(category["name"]))
    ]
    return as_facts({**facts, "wot_categories": categories or None})
