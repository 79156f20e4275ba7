"""What the place that a link leads to means for the link."""

import math
from collections.abc import Callable
from dataclasses import replace

from askance.sites.address import ANONYMOUS, Kind
from askance.sites.priors import PAGE_FACTS, has_false_login
from askance.sites.report import Evidence, Report, Verdict
from askance.sites.source import Facts
from askance.sites.verdicts import LEADS_TO

SEVERITY = [Verdict.LOW_RISK, Verdict.UNKNOWN, Verdict.SUSPICIOUS, Verdict.LIKELY_SCAM]


def followed(report: Report, judge_offline: Callable[[str, Facts], Report | None]) -> Report:
    """The report on a link, in the light of the places that it was seen to lead to."""
    facts = report.facts
    page = {name: facts[name] for name in PAGE_FACTS & facts.keys() if "leads_to" in facts}
    # A scam may send whatever is not a victim's browser on to a harmless site.
    for host in facts.get("via_hosts", ()):
        stop = judge_offline(f"https://{host}/", {})
        if stop and stop.verdict is Verdict.LIKELY_SCAM:
            return _with_destination(report, stop)
    end = judge_offline(facts["final_url"], page) if "final_url" in facts else None
    if end and ("leads_to" in facts or end.verdict is Verdict.LIKELY_SCAM):
        return _with_destination(report, end)
    return report


def _with_destination(link: Report, destination: Report) -> Report:
    """A link is as bad as where it leads, and never as good: it may lead elsewhere tomorrow.

    Honest sites redirect to obscure ones, so a mere resemblance to scams does not pass back.
    """
    leads = f"{LEADS_TO} {destination.site}"
    asks_for_password = has_false_login(destination.evidence)
    is_telling = (
        destination.verdict is Verdict.LIKELY_SCAM
        or asks_for_password
        or "imitates" in destination.facts
        or link.kind in ANONYMOUS
    )
    least = max(SEVERITY.index(link.verdict) + 1, SEVERITY.index(Verdict.SUSPICIOUS))
    if is_telling and SEVERITY.index(destination.verdict) >= least and "allowed" not in link.facts:
        score = max(link.score, destination.score)
        weight = round(_log_odds(score) - _log_odds(link.score), 2)
        summary = f"{leads}. {destination.summary}"
        evidence = [*link.evidence, Evidence("page", "redirects_to", weight, summary.rstrip("."))]
        link = replace(link, score=score, evidence=evidence, summary=summary)
        return replace(link, verdict=destination.verdict, advice=destination.advice)
    text = f"{leads}, which is {destination.verdict} offline"
    advice = f"Check {destination.site} too."
    if asks_for_password:
        text, advice = f"{leads}. {destination.summary.rstrip('.')}", destination.advice
    link = replace(link, evidence=[*link.evidence, Evidence("page", "redirects_to", 0.0, text)])
    if link.verdict is Verdict.LOW_RISK and destination.verdict is not Verdict.LOW_RISK:
        summary = f"Little speaks against the site, but it leads on to {destination.site}."
        return replace(link, verdict=Verdict.UNKNOWN, summary=summary, advice=advice)
    is_mere_link = link.kind is Kind.SHORTENER and link.verdict is Verdict.UNKNOWN
    return replace(link, advice=advice) if is_mere_link else link


def _log_odds(score: float) -> float:
    score = min(max(score, 1e-6), 1 - 1e-6)
    return math.log(score / (1 - score))
