"""From what the sources found, and what a model made of it, to a report."""

import math
from datetime import date
from typing import Any

from askance.sites.caveats import caveats
from askance.sites.direct import weigh_listings, weigh_ratings
from askance.sites.investigator import Findings
from askance.sites.report import Evidence, Report
from askance.sites.verdicts import rule


def judge(
    text: str, id: Any, findings: Findings, evidence: list[Evidence], prior: float, today: date
) -> Report:
    """`evidence` and `prior` are the model's. `text` and `id` are the query's."""
    case = findings.case
    if "ratings" in case.facts:
        evidence.append(weigh_ratings(case.facts["ratings"]))
    if "listings" in case.facts or "allowed" in case.facts:
        evidence += weigh_listings(case, prior, evidence, today)
    log_odds = prior + sum([item.weight for item in evidence])
    score = round(0.5 + 0.5 * math.tanh(log_odds / 2), 6)
    ruling = rule(case, score, evidence, today)
    evidence += caveats(case, today)
    facts = dict(case.facts)
    return Report(
        text,
        case.address.site,
        case.address.kind,
        score,
        *ruling,
        evidence,
        facts.pop("concepts", ()),
        findings.sources,
        findings.unchecked,
        facts,
        id,
    )
