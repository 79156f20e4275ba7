"""What lists say of an address. Local lists and online services speak in the same terms."""

from collections.abc import Iterable
from datetime import date
from typing import Literal, NotRequired

from typing_extensions import TypedDict

Threat = Literal["scam", "phishing", "malware", "abuse", "spam"]
HALF_LIFE_DAYS, GRACE_DAYS = 90, 30
OWN_BLOCKS = "Your own blocklist"  # The source of what `lists block` adds. No list has such a name.
CURRENT = 0.5  # The strength down to which a listing is direct evidence.


class Listing(TypedDict):
    """An item of the fact `listings`."""

    source: str  # As a reader would name it.
    entry: str  # What matched, as listed.
    threat: Threat  # "spam" is a poor reputation, and no charge of harm.
    date: str  # When the listing was last known to hold, as YYYY-MM-DD.
    covers: bool  # False if it concerns only another page or host of the same site.
    page_only: NotRequired[bool]  # True if it covers no longer address, even of a front page.
    lasting: NotRequired[bool]  # True if it holds until it is removed, and does not fade.
    undated: NotRequired[bool]  # True if a feed gave no date, and `date` is the feed's own.
    doubted: NotRequired[bool]  # True if a feed names all of a well-known site: no direct evidence.
    reason: NotRequired[str]  # Only of the user's own block.
    also: NotRequired[list["Listing"]]  # The same list's other entries that cover the address.


class Allowance(TypedDict):
    """The fact `allowed`: the user's own word that listings of this address are not to count."""

    source: str
    entry: str
    reason: str
    date: str
    # Only on an upheld appeal: the source and entry of each listing that then had no date of its
    # own. Such a listing is dated anew whenever its list is fetched.
    undated: NotRequired[list[list[str]]]
    upheld: NotRequired[str]  # The appeal's moment. Later notes count.
    # True if it was upheld for a shorter link. It then excuses that link's listings, and no more.
    of_shorter_link: NotRequired[bool]


def appeal_excuses(allowance: Allowance, listing: Listing) -> bool:
    """An upheld appeal answers for the listings of its day, and for no later one.

    It never answers for a block, which is the host's own word.
    """
    if listing["source"] == OWN_BLOCKS:
        return False
    is_known = [listing["source"], listing["entry"]] in allowance.get("undated", ())
    if listing.get("lasting") or listing.get("undated"):  # It may be from later that day.
        return is_known or listing["date"] < allowance["date"]
    return is_known or listing["date"] <= allowance["date"]


def less_excused(allowance: Allowance, listings: Iterable[Listing]) -> list[Listing]:
    """Those of a longer link that outlast an appeal which is `of_shorter_link`."""
    left = []
    for first in listings:
        charges = [
            each
            for each in (first, *first.get("also", ()))
            if each["entry"].removeprefix("www.") != allowance["entry"]
            or not appeal_excuses(allowance, each)
        ]
        if charges:
            left.append(charges[0] | {"also": charges[1:]})
    return left


def is_overtaken(allowance: Allowance, listings: Iterable[Listing]) -> bool:
    """Whether an upheld appeal has given way to a later charge against this very address."""
    charges = (each for first in listings for each in (first, *first.get("also", ())))
    return "undated" in allowance and any(
        _is_charge(each) and not appeal_excuses(allowance, each) for each in charges
    )


def _is_charge(listing: Listing) -> bool:
    listed, lasting = date.fromisoformat(listing["date"]), listing.get("lasting", False)
    is_grave = listing["threat"] != "spam" and not listing.get("doubted")
    return listing["covers"] and is_grave and strength(listed, date.today(), lasting) >= CURRENT


def strength(listed: date, today: date, lasting: bool = False) -> float:
    """From 1, for a fresh listing, toward 0. One from after `today` was not yet known."""
    age = (today - listed).days
    if age < -1:  # A day's slack, for a source in another time zone.
        return 0.0
    return 1.0 if lasting else float(0.5 ** (max(age - GRACE_DAYS, 0) / HALF_LIFE_DAYS))
