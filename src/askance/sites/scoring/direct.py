"""Evidence that stands above any model: listings, allowances, and members' ratings."""

import math
from collections.abc import Sequence
from datetime import date

from askance.files.wording import counted
from askance.sites.address import Kind
from askance.sites.address.popularity import ESTABLISHED
from askance.sites.facts import Case, Ratings
from askance.sites.listing import CURRENT, Listing, strength
from askance.sites.report import Evidence

SURE = math.log(0.97 / 0.03)  # The log-odds that a current listing brings a site to, at least.
LISTED, WEAK, ELSEWHERE_ON_SITE = 4.0, 1.5, 0.5  # Priors, for a fresh listing.
MOST_FOR_STARS = 0.5  # Stars give no reason, so they count for little.
_MOST_SHOWN = 5


def weigh_ratings(ratings: Ratings) -> Evidence:
    text = f"{counted(ratings['count'], 'member')} rated it {ratings['mean']:.1f} out of 5"
    return Evidence("ratings", "ratings", round(MOST_FOR_STARS * ratings["lean"], 2), text)


def current_listing(case: Case, today: date) -> Listing | None:
    """One that is direct evidence against this very address, and if possible against more."""
    listings = () if "allowed" in case.facts else case.facts.get("listings", ())
    direct = (listing for listing in listings if _is_direct(listing, today))
    return min(direct, key=lambda listing: listing.get("page_only", False), default=None)


def weigh_listings(
    case: Case, prior: float, evidence: Sequence[Evidence], today: date
) -> list[Evidence]:
    """Lists copy each other, so only the weightiest listing counts."""
    facts, so_far = case.facts, prior + sum(item.weight for item in evidence)
    known = [listing for listing in facts.get("listings", ()) if _strength(listing, today)]
    ranked = sorted(
        ((_weight(case, listing, today), listing) for listing in known),
        key=lambda pair: (not _is_direct(pair[1], today), -pair[0]),
    )
    items = []
    for place, (weight, listing) in enumerate(ranked[:_MOST_SHOWN]):
        if _is_direct(listing, today):
            weight = max(weight, SURE - so_far)
        weighed = 0.0 if place or "allowed" in facts else round(weight, 2)
        items.append(Evidence("listings", "listed", weighed, _listed(listing, today)))
    if allowance := facts.get("allowed"):
        # It answers for listings and circumstance. Complaints remain, and wear its credit away.
        complaints = sum(max(item.weight, 0) for item in evidence if item.family == "comments")
        reason = f": {allowance['reason']}" if allowance["reason"] else ""
        text = "{entry} is allowed by {source} ({date})".format_map(allowance) + reason
        items.append(
            Evidence(
                "listings",
                "allowed",
                round(min(complaints - so_far - max(SURE - complaints, 0), 0), 2),
                text,
            )
        )
    return items


def _strength(listing: Listing, today: date) -> float:
    return strength(date.fromisoformat(listing["date"]), today, listing.get("lasting", False))


def _is_direct(listing: Listing, today: date) -> bool:
    is_current = _strength(listing, today) >= CURRENT
    return is_current and listing["covers"] and not _is_weak(listing)


def _is_weak(listing: Listing) -> bool:
    return listing["threat"] == "spam" or listing.get("doubted", False)


def _weight(case: Case, listing: Listing, today: date) -> float:
    fresh = WEAK if _is_weak(listing) else LISTED
    if not listing["covers"]:
        is_shared = case.address.kind is not Kind.DOMAIN
        fresh = 0 if is_shared or case.facts.get("popularity") in ESTABLISHED else ELSEWHERE_ON_SITE
    return fresh * _strength(listing, today)


def _listed(listing: Listing, today: date) -> str:
    text = "{source} lists {entry} as suspected {threat} ({date})".format_map(listing)
    if not listing["covers"]:
        return f"{text}, which is not this very address"
    if "reason" in listing:
        return f"{text}: {listing['reason']}"
    if listing.get("doubted"):
        return f"{text}, but public lists name well-known sites by mistake"
    is_old = _strength(listing, today) < CURRENT
    return text + ", which is too long ago to go by" * is_old
