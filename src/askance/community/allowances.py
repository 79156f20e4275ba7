"""What an upheld appeal excuses, and when it no longer holds.

It answers for the listings and notes that came before it. A later listing ends it for the addresses
that are listed, and later notes end it while they condemn the site. It never lifts a host's block.
"""

from typing import NamedTuple, cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.sites import Verdict
from askance.sites.listing import OWN_BLOCKS, Allowance, Listing, is_overtaken
from askance.store.tables.moderation import Appeal, Outcome
from askance.store.tables.notes import Site

IS_DECIDED = Site.allowance.is_not(None) | (Site.verdict == Verdict.LIKELY_SCAM)


class Decided(NamedTuple):
    """By subject."""

    cleared: dict[str, Allowance]
    condemned: list[str]  # By notes.


def decided(db: Session) -> Decided:
    """As last stored. Like the proxy, it reads only the table of sites."""
    found = Decided({}, [])
    query = select(Site.name, Site.allowance, Site.said["condemns"].as_boolean())
    for name, allowance, is_condemned in db.execute(query.where(IS_DECIDED)):
        if is_condemned:
            found.condemned.append(name)
        elif allowance:
            found.cleared[name] = cast(Allowance, allowance)
    return found


def holds(db: Session, scorer: Scorer, site: str) -> bool:
    """Whether an upheld appeal clears the site now."""
    allowance = scorer.known(db, [site]).get(site, {}).get("allowed")
    return allowance is not None and not is_overtaken(allowance, _listings(scorer, site))


def obstacle(db: Session, scorer: Scorer, appeal: Appeal) -> str:
    """Why upholding it would not clear the site, or no longer does. Empty if nothing is amiss."""
    if appeal.outcome not in (Outcome.WAITING, Outcome.UPHELD):
        return ""
    for listing in _listings(scorer, appeal.site):
        if listing["source"] == OWN_BLOCKS:
            return (
                f"The host has blocked {listing['entry']}, and no appeal lifts that. "
                "Ask whoever runs this service to withdraw the block."
            )
    if appeal.outcome is Outcome.WAITING or holds(db, scorer, appeal.site):
        return ""
    is_reported = "allowed" not in scorer.known(db, [appeal.site]).get(appeal.site, {})
    cause = "members have reported fraud" if is_reported else "the site has been listed"
    return f"This appeal no longer holds: {cause} since."


def _listings(scorer: Scorer, site: str) -> list[Listing]:
    try:
        report = scorer.checker.check_offline(scorer.checker.address(site), {})
    except AskanceError:  # It was filed under other rules.
        return []
    return list(report.facts.get("listings", ()))
