"""Self-contained pages of bars: the error in each forum, and an audit's rates."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from askance.files.pages import render_page
from askance.sift.audit.report import AuditReport
from askance.sift.evaluation import Evaluation
from askance.sift.intervals import Rate

MOST_MODELS = 4  # Each has a pattern of its own.
_MOST_ROWS = 200


class _Row(NamedTuple):
    forum: str
    side: str
    posts: int
    rates: Sequence[Rate | None]


def evaluation_chart(evaluation: Evaluation) -> str:
    scores = evaluation.scores
    errors: list[_Row] = []
    others: list[_Row] = []
    for results in zip(*(score.forums for score in scores.values()), strict=True):
        first, rates = results[0], [each.error or each.match_rate for each in results]
        rows = errors if first.error else others
        rows.append(_Row(first.forum, first.side, first.posts, rates))
    headline = {
        name: {
            "Balanced error": score.balanced_error,
            "In, but missed": score.error_on("in"),
            "Out, but matched": score.error_on("out"),
        }
        for name, score in scores.items()
    }
    panels = [
        ("Error in each forum", "Error", list(scores), errors),
        ("Forums with no truth", "Match rate", list(scores), others),
    ]
    notes = [f"The truth comes from {evaluation.truth}.", *evaluation.notes]
    return _page("Evaluation", headline, panels, notes)


def audit_chart(report: AuditReport) -> str:
    rates, agreement = [], []
    for row in report.forums:
        exact = Rate(row.detector_rate, row.detector_rate, row.detector_rate)
        rates.append(_Row(row.forum, row.side, row.posts, [row.people_rate, exact]))
        agreement.append(_Row(row.forum, row.side, row.posts, [row.agreement, row.both_right]))
    headline = {
        f"{report.labelled:,} labelled posts": {
            "Precision": report.precision,
            "Recall": report.recall,
            "Agreement": report.agreement,
        }
    }
    panels = [
        ("Posts called relevant", "Share of the forum", ["Labellers", "Detector"], rates),
        (
            "Labellers and detector",
            "Share of the forum",
            ["They agree", "Both give the forum's side"],
            agreement,
        ),
    ]
    return _page("Audit", headline, panels, report.notes)


def axis_end(largest: float) -> float:
    """The first round share, divisible by four, that holds the largest."""
    return next((end for end in (0.04, 0.08, 0.2, 0.4, 0.6, 0.8) if largest <= end), 1.0)


def _page(
    title: str,
    headline: Mapping[str, Mapping[str, Rate | None]],
    panels: Sequence[tuple[str, str, list[str], list[_Row]]],
    notes: Sequence[str],
) -> str:
    drawn = []
    for heading, measure, series, rows in panels:
        largest = set(sorted(range(len(rows)), key=lambda at: -rows[at].posts)[:_MOST_ROWS])
        if shown := [row for at, row in enumerate(rows) if at in largest]:
            highs = [rate.high for row in shown for rate in row.rates if rate]
            drawn.append(
                {
                    "heading": heading,
                    "measure": measure,
                    "series": series,
                    "rows": shown,
                    "hidden": len(rows) - len(shown),
                    "end": axis_end(max(highs, default=1.0)),
                    "most_posts": max(row.posts for row in shown),
                }
            )
    return render_page(__package__, title=title, headline=headline, panels=drawn, notes=notes)
