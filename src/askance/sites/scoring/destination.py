"""What the place that a link leads to means for the link."""

import math
import re
from collections.abc import Callable, Mapping

from askance.sites.address import ANONYMOUS, Address, Kind
from askance.sites.address.carried import MENTIONS
from askance.sites.facts import Facts, Guest, Trick, as_facts, found_by
from askance.sites.report import SEVERITY, Evidence, Reason, Verdict
from askance.sites.scoring.judging import Judgement
from askance.sites.scoring.pages import is_settled
from askance.sites.scoring.rules import VERY_HIGH, Ruling
from askance.sites.scoring.sentences import summary_of

_SHOWN = found_by("page") - {"final_url", "redirects_to", "leads_to", "via_hosts"}
_SIGN_IN = re.compile(r"(?i)log[_-]?[io]n|sign[_-]?(?:in|on)|auth|saml|sso|openid")
_PLAIN_TRICKS = {Trick.HOMOGLYPH, Trick.PREFIX, Trick.BAIT, Trick.TYPO}


def related(address: Address) -> list[Address]:
    """The addresses whose judgements `with_related` needs."""
    return [*address.carried, *(each.link for each in address.wrappings)]


def with_related(link: Judgement, judged: Mapping[Address, Judgement]) -> Judgement:
    """In the light of the wrappers round a link and the addresses in it. It can only get worse."""
    address, facts = link.findings.case
    if address.carried:
        link = _with_carried(link, max(map(judged.__getitem__, address.carried), key=risk_of))
    if "allowed" in facts or link.ruling.verdict is Verdict.LIKELY_SCAM:
        return link
    for wrapping in address.wrappings:
        if judged[wrapping.link].ruling.verdict is Verdict.LIKELY_SCAM:
            return judged[wrapping.link]  # The charge is against it, and not its destination.
        if wrapping.may_differ and link.ruling.verdict is Verdict.LOW_RISK:
            names = {"site": address.site, "wrapper": wrapping.by}
            link = link._replace(ruling=Ruling(Verdict.UNKNOWN, Reason.RELAYED, names))
    return link


def _with_carried(link: Judgement, worst: Judgement) -> Judgement:
    (address, _), there = link.findings.case, worst.findings.case
    verdict, site = worst.ruling.verdict, there.address.site
    ruling, score = link.ruling, link.score
    text = f"The link carries an address of {site}, which is {verdict} offline"
    if risk_of(worst)[0] > risk_of(link)[0] and _passes_back(address, worst):
        ruling = Ruling(verdict, Reason.DESTINATION, {"site": site}, worst.ruling)
        score = max(score, worst.score)
    elif ruling.reason is Reason.CARRIES_LINK:
        ruling = ruling._replace(names={"site": site})
    weight = round(_log_odds(score) - _log_odds(link.score), 2)
    evidence = [*link.evidence, Evidence("name", "onward", weight, text)]
    return Judgement(link.findings, evidence, score, ruling)


def _passes_back(link: Address, carried: Judgement) -> bool:
    """Honest sign-in links carry obscure sign-in pages, which resemble scams."""
    verdict, trick = carried.ruling.verdict, carried.findings.case.facts.get("trick")
    if MENTIONS.match(link.path) or verdict in (Verdict.LOW_RISK, Verdict.UNKNOWN):
        return False
    if verdict is Verdict.LIKELY_SCAM or carried.ruling.reason is Reason.COMPLAINTS:
        return True
    if trick in _PLAIN_TRICKS or link.kind is Kind.SHORTENER:
        return True
    own_words = link.host + re.split(r"(?i)https?(?::|%)", link.path)[0]
    is_sign_in = _SIGN_IN.search(own_words) or "client_id=" in link.path
    return carried.score >= VERY_HIGH and not is_sign_in


def risk_of(judgement: Judgement) -> tuple[int, float]:
    return SEVERITY.index(judgement.ruling.verdict), judgement.score


def followed(link: Judgement, judge_offline: Callable[[str, Facts], Judgement | None]) -> Judgement:
    """The judgement of a link, in the light of the places that it was seen to lead to."""
    facts = link.findings.case.facts
    page = as_facts({n: v for n, v in facts.items() if n in _SHOWN and "leads_to" in facts})
    # A scam may send whatever is not a victim's browser on to a harmless site.
    for host in facts.get("via_hosts", ()):
        stop = judge_offline(f"https://{host}/", {})
        if stop and stop.ruling.verdict is Verdict.LIKELY_SCAM:
            return _with_destination(link, stop)
    end = judge_offline(facts["final_url"], page) if "final_url" in facts else None
    if end and ("leads_to" in facts or end.ruling.verdict is Verdict.LIKELY_SCAM):
        return _with_destination(link, end)
    return link


def _with_destination(link: Judgement, destination: Judgement) -> Judgement:
    """A link is as bad as where it leads, and never as good: it may lead elsewhere tomorrow.

    Honest sites redirect to obscure ones, so a mere resemblance to scams does not pass back.
    """
    (address, facts), there = link.findings.case, destination.findings.case
    ruling, verdict, site = link.ruling, destination.ruling.verdict, there.address.site
    inherited = Ruling(verdict, Reason.DESTINATION, {"site": site}, destination.ruling)
    text, asks_for_password = summary_of(inherited)[:-1], is_settled(destination.evidence)
    is_telling = (
        verdict is Verdict.LIKELY_SCAM
        or asks_for_password
        or "imitates" in there.facts
        or address.kind in ANONYMOUS
        or ("redirects_to" in facts and facts.get("guest") == Guest.FOLDER)  # A planted page.
    )
    least = max(SEVERITY.index(ruling.verdict) + 1, SEVERITY.index(Verdict.SUSPICIOUS))
    score = link.score
    if is_telling and SEVERITY.index(verdict) >= least and "allowed" not in facts:
        score, ruling = max(score, destination.score), inherited
    else:
        redirects = Ruling(Verdict.UNKNOWN, Reason.REDIRECTS, {"site": site})
        if asks_for_password:
            redirects = redirects._replace(onward=destination.ruling)
        else:
            text = f"It leads to {site}, which is {verdict} offline"
        if ruling.verdict is Verdict.LOW_RISK and verdict is not Verdict.LOW_RISK:
            ruling = redirects
        elif address.kind is Kind.SHORTENER and ruling.verdict is Verdict.UNKNOWN:
            ruling = ruling._replace(onward=redirects)
    weight = round(_log_odds(score) - _log_odds(link.score), 2)
    evidence = [*link.evidence, Evidence("page", "redirects_to", weight, text)]
    return Judgement(link.findings, evidence, score, ruling)


def _log_odds(score: float) -> float:
    score = min(max(score, 1e-6), 1 - 1e-6)
    return math.log(score / (1 - score))
