"""From a score and its evidence to a ruling."""

from collections.abc import Mapping, Sequence
from datetime import date
from types import MappingProxyType
from typing import NamedTuple

from askance.sites.address import Kind
from askance.sites.address.lures import lure_words
from askance.sites.address.popularity import ESTABLISHED
from askance.sites.address.resolvers import RESOLVERS
from askance.sites.facts import Case, Facts, Guest, Lure, Tier, age_in_days
from askance.sites.report import Evidence, Reason, Scope, Verdict
from askance.sites.scoring import wording
from askance.sites.scoring.direct import current_listing
from askance.sites.scoring.pages import page_reason

VERY_HIGH, HIGH, LOW = 0.9, 0.7, 0.1
SEVERAL_REPORTS = 2.5  # Three voices, allowing them some months of fading.
NEW_DAYS, OLD_DAYS = 365, 730
DOUBTFUL_NAME = 1.0  # Log-odds.
MORE_THAN_NEW = 0.6  # Log-odds. More than any one weak sign, such as having no mail server.
TAKES_A_SIDE = 0.3  # Log-odds.

_SCOPES = dict.fromkeys([Reason.PAGE_LISTED, Reason.DESTINATION], Scope.ADDRESS)
_SCOPES |= dict.fromkeys([Reason.REPORTED, Reason.COMPLAINTS], Scope.SITE)


class Ruling(NamedTuple):
    verdict: Verdict
    reason: Reason
    names: Mapping[str, object] = MappingProxyType({})  # What its sentences speak of.
    onward: "Ruling | None" = None  # On where the link leads, whose advice then holds.
    lure: Lure | None = None  # What the advice must guard.

    @property
    def scope(self) -> Scope:
        return _SCOPES.get(self.reason, Scope.PREFIX)


_TOO_LITTLE = Ruling(Verdict.UNKNOWN, Reason.TOO_LITTLE)


def rule(case: Case, score: float, evidence: Sequence[Evidence], today: date) -> Ruling:
    address, facts = case
    age = age_in_days(facts, today) if address.kind is Kind.DOMAIN else None
    reports = facts["comments"].reports if "comments" in facts else 0
    if "listings" in facts and (listing := current_listing(case, today)):
        reason = Reason.PAGE_LISTED if listing.get("page_only") else Reason.LISTED
        return Ruling(Verdict.LIKELY_SCAM, reason, listing)
    if score >= HIGH and reports and (complaints := _weight_of("comments", evidence)) >= 1:
        # The reports must carry the verdict: circumstance may not make up for weak ones.
        several = reports >= SEVERAL_REPORTS and _mostly_reports(facts) and complaints >= 2
        if score >= VERY_HIGH and several and "allowed" not in facts:
            return Ruling(Verdict.LIKELY_SCAM, Reason.REPORTED)
        return Ruling(Verdict.SUSPICIOUS, Reason.COMPLAINTS)
    if allowance := facts.get("allowed"):
        reason = Reason.CLEARED if "undated" in allowance else Reason.ALLOWED
        in_spite = Ruling(Verdict.UNKNOWN, Reason.MIXED)  # Only complaints outweigh an allowance.
        allowed = Ruling(Verdict.LOW_RISK, reason) if score <= LOW else in_spite
        return _nothing_to_judge(case) or allowed
    if "own_organisation" in facts:  # Unless there is a sign that it has been broken into.
        is_doubted = reports or "listings" in facts or facts.get("guest") is Guest.FOLDER
        return _in_doubt(evidence) if is_doubted else _on_established_site(case, Reason.OWN)
    if shown := page_reason(facts, evidence, score >= HIGH):
        return Ruling(Verdict.SUSPICIOUS, *shown)
    if score >= HIGH and "imitates" in facts:
        return Ruling(Verdict.SUSPICIOUS, Reason.LOOKALIKE, {"site": facts["imitates"]})
    if score >= HIGH and _weight_of("listings", evidence) + _weight_of("votes", evidence) >= 1:
        return Ruling(Verdict.SUSPICIOUS, Reason.WARNINGS)
    if score >= HIGH and address.kind is Kind.UPLOAD and _weight_of("name", evidence) >= 1:
        return Ruling(Verdict.SUSPICIOUS, Reason.RESEMBLES_SCAMS)
    if ruling := _nothing_to_judge(case):
        return ruling
    if age is not None and age < NEW_DAYS:
        return _on_new_site(age, score, evidence)
    if score >= HIGH:
        return Ruling(Verdict.SUSPICIOUS, Reason.RESEMBLES_SCAMS)
    if "imitates" in facts:
        return Ruling(Verdict.UNKNOWN, Reason.LOOKALIKE, {"site": facts["imitates"]})
    tier = facts.get("popularity", Tier.OBSCURE)
    if tier is Tier.OBSCURE and (age or 0) < OLD_DAYS:
        return _in_doubt(evidence) if reports else _TOO_LITTLE
    if _casts_doubt(facts, tier) or _weight_of("listings", evidence) >= 1:
        return _in_doubt(evidence)
    # A site that is on one list only may be a free host, or be listed for its victims' visits.
    may_be_tenant = tier is Tier.LISTED and lure_words(address.subdomain)
    if ("guest" in facts or may_be_tenant) and not address.onward:
        return Ruling(Verdict.UNKNOWN, Reason.GUEST, {"site": address.site})
    is_doubtful = tier not in ESTABLISHED and _weight_of("name", evidence) >= DOUBTFUL_NAME
    if score <= LOW and not is_doubtful:
        return _on_established_site(case, Reason.ESTABLISHED)
    is_accused = any(e.weight >= TAKES_A_SIDE for e in evidence if e.feature != "popularity")
    return _in_doubt(evidence) if is_accused or reports else _TOO_LITTLE


def on_unread_page(ruling: Ruling, facts: Facts) -> Ruling:
    """Famous sites turn robots away as a rule. On any other, that is also how a kit hides."""
    if ruling.reason is Reason.ESTABLISHED and facts.get("popularity") not in ESTABLISHED:
        return Ruling(Verdict.UNKNOWN, Reason.UNREAD)
    return ruling


def _in_doubt(evidence: Sequence[Evidence]) -> Ruling:
    """Something speaks against the site. A plain name, which anyone can have, is no defence."""
    is_defended = any(item.weight <= -TAKES_A_SIDE for item in evidence if item.family != "name")
    return Ruling(Verdict.UNKNOWN, Reason.MIXED if is_defended else Reason.DOUBTS)


def _on_established_site(case: Case, reason: Reason) -> Ruling:
    """A good name vouches neither for where its links lead nor for mail that bears it."""
    address, facts = case
    if address.onward:
        return Ruling(Verdict.UNKNOWN, Reason.CARRIES_LINK, {"site": address.onward})
    if address.is_mailbox:
        return Ruling(Verdict.UNKNOWN, Reason.MAILBOX)
    return Ruling(Verdict.LOW_RISK, reason, {"owner": facts.get("own_organisation")})


def _on_new_site(age: int, score: float, evidence: Sequence[Evidence]) -> Ruling:
    """Youth and obscurity raise the score, but by themselves they accuse nobody."""
    names = {"age": wording.duration(age)}
    rest = sum(item.weight for item in evidence if item.feature not in ("created", "popularity"))
    if score >= HIGH and rest >= MORE_THAN_NEW:
        return Ruling(Verdict.SUSPICIOUS, Reason.NEW_AND_DOUBTFUL, names)
    return Ruling(Verdict.UNKNOWN, Reason.NEW, names)


def _nothing_to_judge(case: Case) -> Ruling | None:
    address, facts = case
    if address.kind is Kind.SHORTENER:
        return Ruling(Verdict.UNKNOWN, Reason.SHORTENER)
    if address.kind is Kind.UPLOAD:
        return Ruling(Verdict.UNKNOWN, Reason.UPLOAD)
    if facts.get("registered") is False:
        return Ruling(Verdict.UNKNOWN, Reason.UNREGISTERED)
    if operator := RESOLVERS.get(address.host):
        return Ruling(Verdict.UNKNOWN, Reason.RESOLVER, {"operator": operator})
    return (
        Ruling(Verdict.UNKNOWN, Reason.PRIVATE)
        if address.kind is Kind.IP and facts.get("private_address")
        else None
    )


def _casts_doubt(facts: Facts, tier: Tier) -> bool:
    """Whether something forbids calling a site low-risk, however low its score."""
    unused = facts.get("parked") or facts.get("resolves") is False
    return tier is not Tier.TOP and bool(unused or _mostly_reports(facts))


def _mostly_reports(facts: Facts) -> bool:
    tally = facts.get("comments")
    return tally is not None and tally.reports >= max(tally.current, 0.5) / 2


def _weight_of(family: str, evidence: Sequence[Evidence]) -> float:
    return sum([item.weight for item in evidence if item.family == family])
