"""From what the sources found, and what a model made of it, to a report."""

import math
from datetime import date
from typing import Any, NamedTuple

from askance.sites.facts import Lure
from askance.sites.report import Evidence, Reason, Report, Verdict
from askance.sites.scoring.caveats import caveats
from askance.sites.scoring.direct import weigh_listings, weigh_ratings
from askance.sites.scoring.rules import Ruling, on_unread_page, rule
from askance.sites.scoring.sentences import advice_of, summary_of
from askance.sites.sources import Status
from askance.sites.sources.investigator import Findings

_UNREAD = frozenset({"stand_in", "unopened", "page_cut"})


class Judgement(NamedTuple):
    findings: Findings
    evidence: list[Evidence]
    score: float
    ruling: Ruling


def judge(findings: Findings, evidence: list[Evidence], prior: float, today: date) -> Judgement:
    """`evidence` and `prior` are the model's."""
    case, is_unread = findings.case, _is_unread(findings)
    if is_unread:  # What came in the page's place can accuse, but cannot vouch.
        evidence = [item for item in evidence if item.family != "page" or item.weight >= 0]
    if "ratings" in case.facts:
        evidence.append(weigh_ratings(case.facts["ratings"]))
    if "listings" in case.facts or "allowed" in case.facts:
        evidence += weigh_listings(case, prior, evidence, today)
    log_odds = prior + sum([item.weight for item in evidence])
    score = round(0.5 + 0.5 * math.tanh(log_odds / 2), 6)
    ruling = rule(case, score, evidence, today)
    if ruling.verdict is Verdict.LOW_RISK and findings.sources.get("lists") is Status.FAILED:
        ruling = Ruling(Verdict.UNKNOWN, Reason.LISTS_UNREAD)
    if is_unread:
        ruling = on_unread_page(ruling, case.facts)
    if lure := case.facts.get("lure") or (Lure.SHOP if "payment_methods" in case.facts else None):
        ruling = ruling._replace(lure=lure)
    return Judgement(findings, evidence + caveats(case, today), score, ruling)


def _is_unread(findings: Findings) -> bool:
    """Whether the check was to read the whole page and did not. Offline, it never was."""
    has_failed = findings.sources.get("page") is Status.FAILED
    return has_failed or not _UNREAD.isdisjoint(findings.case.facts)


def report_on(judgement: Judgement, text: str, id: Any = None) -> Report:
    """`text` and `id` are the query's."""
    ((address, facts), sources, unchecked), evidence, score, ruling = judgement
    facts = facts.copy()
    return Report(
        text,
        address.site,
        address.kind,
        score,
        ruling.verdict,
        ruling.reason,
        ruling.scope,
        summary_of(ruling),
        advice_of(ruling),
        evidence,
        facts.pop("concepts", ()),
        sources,
        unchecked,
        facts,
        id,
    )
