"""From a budget of false alerts to a threshold.

A budget is the share of ordinary person-days that may alert: 0.01 is one a day for 100 people.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from askance.errors import AskanceError
from askance.watch.alerts.risk import LOWEST_THRESHOLD, Risk, Step
from askance.watch.alerts.steps import counts, weight, wording
from askance.watch.events import person
from askance.watch.judgement import Scanned

BUDGET = 0.01
# The tail of ordinary days' risk is close to exponential. benchmarks/alerts.py fits these two.
_THRESHOLD_AT_BUDGET = 2.5
_RISE_FOR_A_TENTH = 0.7
_FEWEST_DAYS_ABOVE = 3


class Calibration(NamedTuple):
    threshold: float
    budget: float
    people: int
    person_days: int


def threshold_for(budget: float = BUDGET) -> float:
    """For want of a log to calibrate on: the threshold for simulated ordinary days."""
    _check(budget)
    threshold = _THRESHOLD_AT_BUDGET + _RISE_FOR_A_TENTH * math.log10(BUDGET / budget)
    return round(max(LOWEST_THRESHOLD, threshold), 2)


def calibrate(ordinary: Iterable[Scanned], budget: float = BUDGET) -> Calibration:
    """The lowest threshold that the risk reaches on no more than `budget` of the person-days."""
    _check(budget)
    people = steps_by_person(ordinary)
    peaks = sorted((peak for steps in people.values() for peak in daily_peaks(steps)), reverse=True)
    if len(peaks) < (needed := math.ceil(_FEWEST_DAYS_ABOVE / budget)):
        raise AskanceError(
            f"A budget of {budget:g} needs {needed:,} person-days to calibrate on, and the log has"
            f" {len(peaks):,}. Give a longer log or a larger budget."
        )
    threshold = math.floor(100 * peaks[int(budget * len(peaks))] + 1) / 100
    return Calibration(max(LOWEST_THRESHOLD, threshold), budget, len(people), len(peaks))


def steps_by_person(scanned: Iterable[Scanned]) -> dict[str, list[Step]]:
    people = defaultdict(list)
    for number, each in enumerate(filter(counts, scanned)):
        event, _, judged = each
        assert event.time and judged.level
        people[person(event.user)].append(
            Step(number, event.time, wording(event), judged.level, weight(each), judged.subject)
        )
    return {user: sorted(steps, key=lambda step: step.time) for user, steps in people.items()}


def daily_peaks(steps: Iterable[Step]) -> list[float]:
    """For each day with an event, the highest risk that an event raised it to."""
    risk = Risk()
    peaks: dict[date, float] = {}
    for step in steps:
        risk.add(step)
        day = step.time.date()
        peaks[day] = max(peaks.get(day, 0.0), risk.value if step.is_off else 0.0)
    return list(peaks.values())


def _check(budget: float) -> None:
    if not 0 < budget < 1:
        raise AskanceError("The budget is a share of person-days, between 0 and 1, such as 0.01.")
