"""What the terminal, a spreadsheet and a page all show of a report."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from askance.files.wording import opening
from askance.sites.report import Evidence, MessageReport, Problem, Report, Verdict

ERROR = "error"
CSV_COLUMNS = "input site verdict score summary against for advice error reason scope".split()
WORTH_SHOWING = 0.1  # Log-odds.


def flat_record(result: Report | Problem) -> dict[str, Any]:
    if isinstance(result, Problem):
        return {**vars(result), "verdict": ERROR, "why": result.error}
    against, in_favour = sides(result.evidence)
    return {
        **vars(result),
        "score": round(result.score, 3),
        "why": _headline(result, against, in_favour),
        "against": [item.text for item in against],
        "for": [item.text for item in in_favour],
    }


def link_record(link: Report) -> dict[str, Any]:
    """A link as its message's line gives it."""
    return {name: getattr(link, name) for name in ("input", "site", "verdict", "score", "reason")}


def message_title(report: MessageReport) -> str:
    return opening(report.input, 60)


def _headline(report: Report, against: list[Evidence], in_favour: list[Evidence]) -> str:
    """The one most telling reason. A guess from spelling is none, and youth is not a charge."""
    if report.verdict is Verdict.LOW_RISK:
        telling = [item for item in in_favour if item.feature in ("popularity", "created")]
    else:
        telling = [i for i in against if i.family == "comments" or i.feature == "lookalike"]
    return telling[0].text if telling and report.verdict is not Verdict.UNKNOWN else report.summary


def sides(evidence: Sequence[Evidence]) -> tuple[list[Evidence], list[Evidence]]:
    """What speaks against a site and what for it, each with the weightiest first."""
    ranked = sorted(evidence, key=attrgetter("weight"))
    return (
        [item for item in reversed(ranked) if item.weight >= WORTH_SHOWING],
        [item for item in ranked if item.weight <= -WORTH_SHOWING],
    )


def remarks(report: Report) -> list[Evidence]:
    """What informs, and takes no side."""
    return [item for item in report.evidence if abs(item.weight) < WORTH_SHOWING]


def unchecked_by_reason(report: Report) -> dict[str, list[str]]:
    sources = defaultdict(list)
    for source, reason in report.unchecked.items():
        sources[reason].append(source)
    return dict(sources)
