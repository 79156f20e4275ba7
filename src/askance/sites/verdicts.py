"""From a score to a verdict, with what it means and what to do next."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from askance.sites import wording
from askance.sites.address import Address, Kind
from askance.sites.direct import current_listing
from askance.sites.features import Case, age_in_days
from askance.sites.popularity import Tier
from askance.sites.priors import has_false_login
from askance.sites.report import Evidence, Verdict
from askance.sites.resolvers import RESOLVERS
from askance.sites.source import Facts

VERY_HIGH, HIGH, LOW = 0.9, 0.7, 0.1
SEVERAL_REPORTS = 2.5  # Three voices, allowing them some months of fading.
NEW_DAYS, OLD_DAYS = 365, 730
MORE_THAN_NEW = 0.6  # Log-odds. More than any one weak sign, such as having no mail server.

LEADS_TO, _LISTS_PAGE = "It leads to", "lists this very page"
_PAY_SAFELY = "If you buy, pay by credit card or another way that can be reversed."
_IF_PAID = "If you have paid, ask your bank at once to stop or reverse the payment."


class Ruling(NamedTuple):
    verdict: Verdict
    summary: str
    advice: str


_REPORTED = Ruling(
    Verdict.LIKELY_SCAM,
    "Several people independently report fraud.",
    f"Do not pay or enter any details. {_IF_PAID}",
)
_COMPLAINED_OF = Ruling(
    Verdict.SUSPICIOUS,
    "There are serious complaints, though not enough to be sure.",
    f"Read the complaints, and do not pay until you have confirmed who runs the site. {_IF_PAID}",
)
_RESEMBLES_SCAMS = Ruling(
    Verdict.SUSPICIOUS,
    "It has much in common with known scams, but that is circumstance, not proof.",
    f"Look for a company address and for independent reviews first. {_PAY_SAFELY}",
)
_WARNED_OF = Ruling(
    Verdict.SUSPICIOUS,
    "Others have warned of it, though not lately or surely enough to go by.",
    _RESEMBLES_SCAMS.advice,
)
_ALLOWED = Ruling(Verdict.LOW_RISK, "Your own lists allow this site.", "Take the usual care.")
_SHORTENER = Ruling(
    Verdict.UNKNOWN,
    "This is a link shortener or redirect, which can lead anywhere.",
    "Ask the sender for the full address, and check that.",
)
_UPLOAD = Ruling(
    Verdict.UNKNOWN,
    "Anyone can publish on this host, so its reputation says nothing of this page.",
    "Trust it only as far as you trust the sender. Enter no passwords or card details.",
)
_UNREGISTERED = Ruling(
    Verdict.UNKNOWN, "Nobody has registered this domain.", "Check the spelling of the address."
)
_PRIVATE = Ruling(
    Verdict.UNKNOWN,
    "This address is on a private network, which has no public reputation.",
    "Ask whoever runs that network.",
)
_RESOLVER = Ruling(
    Verdict.UNKNOWN,
    "This is the address of a public DNS resolver, run by {}.",
    "It looks up other sites' names. Check those sites instead.",
)
_MAILBOX = Ruling(
    Verdict.UNKNOWN,
    "This is an e-mail address. Its domain is established, but that does not prove who wrote.",
    "Senders can be forged, and mailboxes are free. Check the links in the message instead.",
)
_ESTABLISHED = Ruling(
    Verdict.LOW_RISK,
    "This is an established site, and little speaks against it.",
    "Take the usual care: even an honest site can be hacked or sell badly.",
)
_MIXED = Ruling(
    Verdict.UNKNOWN, "The evidence points both ways.", f"Weigh it for yourself. {_PAY_SAFELY}"
)
_TOO_LITTLE = Ruling(
    Verdict.UNKNOWN, "Too little is known about this site.", _RESEMBLES_SCAMS.advice
)


def rule(case: Case, score: float, evidence: Sequence[Evidence], today: date) -> Ruling:
    address, facts = case
    age = age_in_days(facts, today) if address.kind is Kind.DOMAIN else None
    reports = facts["comments"].reports if "comments" in facts else 0
    if "listings" in facts and (listing := current_listing(case, today)):
        lists = _LISTS_PAGE if listing.get("page_only") else "lists this address"
        summary = f"{listing['source']} {lists} as suspected {listing['threat']}."
        return _REPORTED._replace(summary=summary)
    if score >= HIGH and reports and (complaints := _weight_of("comments", evidence)) >= 1:
        # The reports must carry the verdict: circumstance may not make up for weak ones.
        several = reports >= SEVERAL_REPORTS and _mostly_reports(facts) and complaints >= 2
        is_sure = score >= VERY_HIGH and several and "allowed" not in facts
        return _REPORTED if is_sure else _COMPLAINED_OF
    if "allowed" in facts:
        return _nothing_to_judge(case) or (_ALLOWED if score <= LOW else _MIXED)
    if has_false_login(evidence):
        # An old site may have been broken into, or may run that brand's software, such as webmail.
        verdict = Verdict.SUSPICIOUS if score >= HIGH else Verdict.UNKNOWN
        summary = f"It asks for a password in the name of {facts['claims_brand']}, which it is not."
        return _on_lookalike(verdict, facts["claims_brand"])._replace(summary=summary)
    if score >= HIGH and "imitates" in facts:
        return _on_lookalike(Verdict.SUSPICIOUS, facts["imitates"])
    if score >= HIGH and _weight_of("listings", evidence) + _weight_of("votes", evidence) >= 1:
        return _WARNED_OF
    if ruling := _nothing_to_judge(case):
        return ruling
    if age is not None and age < NEW_DAYS:
        return _on_new_site(age, score, evidence)
    if score >= HIGH:
        return _RESEMBLES_SCAMS
    if "imitates" in facts:
        return _on_lookalike(Verdict.UNKNOWN, facts["imitates"])
    tier = facts.get("popularity", Tier.OBSCURE)
    if tier is Tier.OBSCURE and (age or 0) < OLD_DAYS:
        return _MIXED if reports else _TOO_LITTLE
    if score > LOW or _casts_doubt(facts, tier) or _weight_of("listings", evidence) >= 1:
        return _MIXED
    return _on_established_site(address)


def condemns_only_the_page(summary: str) -> bool:
    """Of a likely scam. It goes by the summary, which every form of a saved result holds."""
    return summary.startswith(LEADS_TO) or _LISTS_PAGE in summary


def condemns_the_owner(summary: str) -> bool:
    return summary == _REPORTED.summary


def _on_lookalike(verdict: Verdict, imitated: str) -> Ruling:
    return Ruling(
        verdict,
        f"It could be mistaken for {imitated}, which is another site.",
        f"If you meant {imitated}, type that yourself. Enter no passwords here.",
    )


def _on_established_site(address: Address) -> Ruling:
    """A good name vouches neither for where its links lead nor for mail that bears it."""
    if address.onward:
        return Ruling(
            Verdict.UNKNOWN,
            f"The site is established, but this link may lead on to {address.onward}.",
            f"Check {address.onward} too.",
        )
    return _MAILBOX if address.is_mailbox else _ESTABLISHED


def _on_new_site(age: int, score: float, evidence: Sequence[Evidence]) -> Ruling:
    """Youth and obscurity raise the score, but by themselves they accuse nobody."""
    new = f"This site is new, registered {wording.duration(age)} ago"
    rest = sum(item.weight for item in evidence if item.feature not in ("created", "popularity"))
    if score >= HIGH and rest >= MORE_THAN_NEW:
        summary = (
            f"{new}, and resembles known scams in other ways. That is circumstance, not proof."
        )
        return _RESEMBLES_SCAMS._replace(summary=summary)
    summary = f"{new}, and has no track record yet. Every honest site starts that way."
    return _TOO_LITTLE._replace(summary=summary)


def _nothing_to_judge(case: Case) -> Ruling | None:
    address, facts = case
    if address.kind is Kind.SHORTENER:
        return _SHORTENER
    if address.kind is Kind.UPLOAD:
        return _UPLOAD
    if facts.get("registered") is False:
        return _UNREGISTERED
    if operator := RESOLVERS.get(address.host):
        return _RESOLVER._replace(summary=_RESOLVER.summary.format(operator))
    return _PRIVATE if address.kind is Kind.IP and facts.get("private_address") else None


def _casts_doubt(facts: Facts, tier: Tier) -> bool:
    """Whether something forbids calling a site low-risk, however low its score."""
    unused = facts.get("parked") or facts.get("resolves") is False
    return tier is not Tier.TOP and bool(unused or _mostly_reports(facts))


def _mostly_reports(facts: Facts) -> bool:
    tally = facts.get("comments")
    return tally is not None and tally.reports >= max(tally.current, 0.5) / 2


def _weight_of(family: str, evidence: Sequence[Evidence]) -> float:
    return sum(item.weight for item in evidence if item.family == family)
