"""Where the marks of the charts go, in per cent of the chart. Templates draw them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from askance.sites import Evidence, Report
from askance.sites.presenting import sides
from askance.store.tables.notes import ScorePoint
from askance.watch.review.timeline import Point

_LEAST_REACH = 2.0  # Log-odds. Or a site's one faint sign would fill the chart.
_COLUMNS = 250  # However many events a person has, the chart stays small.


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


class RiskChart(NamedTuple):
    line: list[tuple[float, float]]
    marks: list[tuple[float, int]]  # Each is a place and a level.
    threshold: float | None
    top: int
    peak: Point
    days: list[Point]  # The peak of each.
    start: datetime
    end: datetime


def evidence_bars(report: Report) -> list[Bar]:
    """From the middle: to the right against the site, and to the left for it."""
    against, in_favour = sides(report.evidence, in_full=True)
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


def risk_chart(points: Sequence[Point], threshold: float | None) -> RiskChart | None:
    """`points` are in order of time. A column shows its highest risk, so no peak is lost."""
    if not points:
        return None
    start, end = points[0].time, points[-1].time
    span, peak = (end - start) or timedelta(seconds=1), max(points, key=_risk)
    top = 2 * math.ceil(max(peak.risk, 1.15 * (threshold or 1)) / 2)
    columns: dict[int, list[Point]] = defaultdict(list)
    for point in points:
        columns[math.floor(_COLUMNS * ((point.time - start) / span))].append(point)

    def y(risk: float) -> float:
        return round(100 * (1 - risk / top), 1)

    line, marks, last = [], [], points[0]._replace(risk=0)
    for column in range(_COLUMNS + 1):
        x, here = round(100 * column / _COLUMNS, 1), columns[column]
        line.append((x, y(last.faded(max(last.time, start + span * (column / _COLUMNS))))))
        if here:
            last = here[-1]
            line += [(x, y(max(map(_risk, here)))), (x, y(last.risk))]
            marks += [(x, level) for level in sorted({point.level for point in here})]
    days = [max(day, key=_risk) for _, day in groupby(points, lambda point: point.time.date())]
    return RiskChart(line, marks, y(threshold) if threshold else None, top, peak, days, start, end)


def _risk(point: Point) -> float:
    return point.risk
