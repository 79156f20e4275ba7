"""From a budget of false alerts to a threshold.

A budget is the share of ordinary person-days that may alert. Users state it as alerts a month for
a hundred people.
"""

import json
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from askance.errors import AskanceError
from askance.watch.alerts.noise import with_noise
from askance.watch.alerts.norms import Norms
from askance.watch.alerts.risk import LOWEST_THRESHOLD, Episode, Risk
from askance.watch.alerts.steps import Step, as_recorded, counts, odds, profile_of, wording
from askance.watch.events import person
from askance.watch.judgement import Scanned

PERSON_DAYS = 100 * 22  # A hundred people's working month.
ALERTS_A_MONTH = 10.0
# The tail of ordinary risk is close to exponential. These two were fitted on the development
# months of benchmarks/alerts.py.
_THRESHOLD_AT_DEFAULT = 2.5
_RISE_FOR_A_TENTH = 0.9
_FEWEST_ALERTS = 3  # That a log must have room for, to calibrate on.
_FEWEST_DAYS = 300  # With no budget given.
_HIGHEST_THRESHOLD = 1000


class Calibration(NamedTuple):
    threshold: float
    budget: float
    alerts_a_month: float  # The same budget, for a hundred people.
    people: int
    person_days: int


def budget_of(alerts_a_month: float) -> float:
    if not 0 < alerts_a_month < PERSON_DAYS:
        raise AskanceError(
            f"Alerts a month for a hundred people must be above 0 and below {PERSON_DAYS:,}, "
            f"such as {ALERTS_A_MONTH:g}."
        )
    return alerts_a_month / PERSON_DAYS


def threshold_for(budget: float = ALERTS_A_MONTH / PERSON_DAYS) -> float:
    """For want of a log to calibrate on: the threshold for simulated months."""
    _check(budget)
    tenths = math.log10(budget_of(ALERTS_A_MONTH) / budget)
    return round(max(LOWEST_THRESHOLD, _THRESHOLD_AT_DEFAULT + _RISE_FOR_A_TENTH * tenths), 2)


def calibrate(ordinary: Iterable[Scanned], budget: float | None = None) -> Calibration:
    """The lowest threshold that keeps the log's alerts within the budget.

    Without one, it is the default, or as near to that as a short log can show.
    """
    if budget is not None:
        _check(budget)
    people = list(steps_by_person(ordinary).values())
    days = sum(len({step.time.date() for step in steps}) for steps in people)
    budget = budget or max(budget_of(ALERTS_A_MONTH), _FEWEST_ALERTS / max(days, _FEWEST_DAYS))
    monthly = round(budget * PERSON_DAYS, 2)
    if days < (needed := math.ceil(round(_FEWEST_ALERTS / budget, 6))):
        raise AskanceError(
            f"A budget of {monthly:g} alerts a month for a hundred people needs {needed:,}"
            f" person-days to calibrate on, and the log has {days:,}."
            " Give a longer log or a larger budget."
        )
    norms = norms_of(people)

    def is_within(hundredths: int) -> bool:
        alerts = sum(1 for steps in people for _ in episodes(steps, hundredths / 100, norms))
        return alerts <= round(budget * days, 6)

    lowest = round(100 * LOWEST_THRESHOLD)
    found = bisect_left(range(100 * _HIGHEST_THRESHOLD), True, lowest, key=is_within)
    return Calibration(found / 100, budget, monthly, len(people), days)


def steps_by_person(scanned: Iterable[Scanned]) -> dict[str, list[Step]]:
    people = defaultdict(list)
    for number, each in enumerate(map(as_recorded, filter(counts, scanned))):
        event, _, judged = each
        assert event.time and judged.level
        weighed = judged.level, judged.subject, odds(judged), judged.is_setup
        step = Step(number, event.time, wording(event), *weighed, json.dumps(profile_of(each)))
        people[person(event.user)].append(step)
    return {user: sorted(steps, key=lambda step: step.time) for user, steps in people.items()}


def norms_of(people: Sequence[Sequence[Step]]) -> Norms:
    began = min((steps[0].time for steps in people), default=None)
    return with_noise(Norms.learn(lambda: people, began), people)


def episodes(steps: Iterable[Step], threshold: float, norms: Norms) -> Iterator[Episode]:
    risk = Risk(threshold, norms)
    return (found for step in steps if (found := risk.add(step)) and found.raised_by is step)


def _check(budget: float) -> None:
    if not 0 < budget < 1:
        raise AskanceError("The budget is a share of person-days, between 0 and 1, such as 0.01.")
