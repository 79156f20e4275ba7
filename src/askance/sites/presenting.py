"""What the terminal, a spreadsheet and a page all show of a report."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

from askance.errors import AskanceError
from askance.files.wording import opening
from askance.sites.report import Evidence, MessageReport, Problem, Report, Verdict
from askance.sites.scoring.wording import TELLING

ERROR = "error"
CSV_COLUMNS = "input site verdict score summary against for advice error reason scope".split()
TRIAGE_COLUMNS = ["campaign", "copies", "input", "sender", "subject", "date", *CSV_COLUMNS[1:]]
CHANGE_COLUMNS = ["input", "was", "changes", *CSV_COLUMNS[1:]]
WORTH_SHOWING = 0.1  # Log-odds.
_GUESSES = {"name", "subdomain", "path"}


def outcome_of(result: Report | Problem) -> str:
    return ERROR if isinstance(result, Problem) else result.verdict


def verdict_named(cell: object) -> str:
    """As a person may have typed it in a saved result. It may be empty, or an error."""
    verdict = "-".join(str(cell).lower().split())
    if verdict not in (*Verdict, ERROR, ""):
        raise AskanceError(f"{verdict!r} is not a verdict. Write one of {', '.join(Verdict)}.")
    return verdict


def whole_record(result: Report | Problem) -> dict[str, Any]:
    record = {**vars(result)}
    if isinstance(result, MessageReport):
        record["links"] = [link_record(link) for link in result.links]
    row_id = record.pop("id")
    return record if row_id is None else {"id": row_id, **record}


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


def sides(
    evidence: Sequence[Evidence], in_full: bool = False
) -> tuple[list[Evidence], list[Evidence]]:
    """What speaks against a site and what for it. In full, the weightiest comes first.

    Otherwise what a person can check comes before a guess from spelling, and filler is left out.
    """
    ranked = sorted(evidence, key=lambda item: -abs(item.weight))
    if not in_full:
        ranked = sorted(filterfalse(_is_filler, ranked), key=lambda i: i.feature in _GUESSES)
    return (
        [item for item in ranked if item.weight >= WORTH_SHOWING],
        [item for item in ranked if item.weight <= -WORTH_SHOWING],
    )


def remarks(report: Report, in_full: bool = False) -> list[Evidence]:
    """What informs, and takes no side."""
    light = (item for item in report.evidence if abs(item.weight) < WORTH_SHOWING)
    return [item for item in light if in_full or not _is_filler(item)]


def _is_filler(item: Evidence) -> bool:
    """Most honest sites are obscure, and anyone can choose a plain name."""
    if item.feature == "popularity":
        return item.weight >= 0
    return item.feature in _GUESSES and item.weight < TELLING


def unchecked_by_reason(report: Report) -> dict[str, list[str]]:
    sources = defaultdict(list)
    for source, reason in report.unchecked.items():
        sources[reason].append(source)
    return dict(sources)
