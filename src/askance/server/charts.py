"""Where the marks of a site's charts go, in per cent of the chart. Templates draw them."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from askance.sites import Evidence, Report
from askance.sites.presenting import sides
from askance.store.tables.notes import ScorePoint

_LEAST_REACH = 2.0  # Log-odds. Or a site's one faint sign would fill the chart.


class Bar(NamedTuple):
    evidence: Evidence
    x: float
    width: float


class Step(NamedTuple):
    """A score, from when it was given until the next."""

    point: ScorePoint
    x: float
    until: float
    y: float


def evidence_bars(report: Report) -> list[Bar]:
    """From the middle: to the right against the site, and to the left for it."""
    against, in_favour = sides(report.evidence)
    items = sorted([*against, *in_favour], key=lambda item: -abs(item.weight))
    scale = 50 / max([_LEAST_REACH, *(abs(item.weight) for item in items)])
    return [
        Bar(item, round(50 + min(item.weight, 0) * scale, 1), round(abs(item.weight) * scale, 1))
        for item in items
    ]


def history_steps(points: Sequence[ScorePoint], until: datetime) -> list[Step]:
    if not (points := sorted(points, key=lambda point: point.created)):
        return []
    start = points[0].created
    seconds = max((max(until, points[-1].created) - start).total_seconds(), 1)
    xs = [round(100 * (point.created - start).total_seconds() / seconds, 1) for point in points]
    return [
        Step(point, x, end, round(100 * (1 - point.score), 1))
        for point, x, end in zip(points, xs, [*xs[1:], 100], strict=True)
    ]
