"""What the place that a link leads to means for the link."""

import math
from collections.abc import Callable

from askance.sites.address import ANONYMOUS, Kind
from askance.sites.facts import Facts, as_facts, found_by
from askance.sites.report import SEVERITY, Evidence, Reason, Verdict
from askance.sites.scoring.judging import Judgement
from askance.sites.scoring.pages import is_settled
from askance.sites.scoring.rules import Ruling
from askance.sites.scoring.sentences import summary_of

_SHOWN = found_by("page") - {"final_url", "redirects_to", "leads_to", "via_hosts"}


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
