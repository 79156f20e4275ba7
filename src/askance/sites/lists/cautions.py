"""What a blocklist will do that its user may not expect."""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from askance.sites.address.knowledge import Knowledge
from askance.sites.listing import GRACE_DAYS, HALF_LIFE_DAYS
from askance.sites.lists.entries import bare, is_shared, parse_entry
from askance.sites.lists.listings import Snapshot
from askance.sites.lists.registry import folder, load

_CURRENT_DAYS = GRACE_DAYS + HALF_LIFE_DAYS
_MOST_NAMED = 5


def cautions(name: str, knowledge: Knowledge) -> Iterator[str]:
    registry = load()
    # Without the other lists, which may be damaged and yet to be built again.
    own = {name: registry.lists[name]} if name in registry.lists else {}
    lists = Snapshot(replace(registry, lists=own, blocks={}), folder(), knowledge)
    if not lists.blocklists:
        return
    [blocklist] = lists.blocklists
    oldest = date.today() - timedelta(_CURRENT_DAYS)
    if faded := blocklist.count_faded(oldest):
        yield (
            f"{faded:,} of the entries of {name} are dated over {_CURRENT_DAYS} days ago, "
            "so they make no site a likely scam, and are not exported."
        )
    if blocklist.threat != "spam" and (famous := _famous(lists, knowledge, oldest)):
        more = f" and {len(famous) - _MOST_NAMED:,} more" if famous[_MOST_NAMED:] else ""
        yield (
            f"{name} makes likely scams of famous sites: {', '.join(famous[:_MOST_NAMED])}{more}. "
            "If that is a mistake, use `lists allow`, or add the list with another --kind."
        )


def block_cautions(text: str, knowledge: Knowledge) -> Iterator[str]:
    entry = parse_entry(text, knowledge.ownership)
    if entry.is_page:
        return
    if is_shared(entry.host, knowledge.ownership):
        yield f"{text} is a shared host. This covers nobody's pages on it: block each of those."
    elif bare(entry.host) in knowledge.famous_sites():
        yield f"{text} is a famous site. If that is a mistake, use `lists withdraw`."


def _famous(lists: Snapshot, knowledge: Knowledge, oldest: date) -> list[str]:
    [blocklist], sites = lists.blocklists, knowledge.famous_sites()
    concerned = blocklist.concerned(json.dumps([site[::-1] for site in sites]))
    addresses = (knowledge.ownership.of_host(sites[place]) for place in concerned)
    return sorted(
        address.host
        for address in addresses
        if not lists.allowance(address)
        and any(
            entry.lasting or entry.day >= str(oldest)
            for entry in blocklist.standing(blocklist.covering(address))
            if not lists.doubted(blocklist, [entry])
        )
    )
