"""How high ordinary people's risk runs in this organisation, so that one budget suits any.

Where people often stray in earnest, a threshold fit for a quiet firm would alert on many of them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from statistics import quantiles

from askance.watch.alerts.norms import Norms
from askance.watch.alerts.risk import Risk
from askance.watch.alerts.steps import Step

QUIETEST, NOISIEST = 0.8, 1.15
_USUAL_QUARTILE = 1.08
_WEEK = timedelta(days=7)
_FEWEST_PEOPLE, _ENOUGH_PEOPLE = 10, 50


def with_noise(norms: Norms, people: Iterable[Sequence[Step]]) -> Norms:
    """It is the lower quartile of people's weekly peaks, which a minority who pry cannot raise."""
    known = (
        steps
        for steps in people
        if steps[-1].time - steps[0].time >= _WEEK and any(step.is_work for step in steps)
    )
    sample = [_weekly_peaks(steps, norms) for steps in islice(known, _ENOUGH_PEOPLE)]
    if len(sample) < _FEWEST_PEOPLE:
        return norms
    quartile = quantiles([peak for peaks in sample for peak in peaks], n=4)[0]
    return replace(norms, noise=round(min(max(quartile / _USUAL_QUARTILE, QUIETEST), NOISIEST), 2))


def _weekly_peaks(steps: Sequence[Step], norms: Norms) -> list[float]:
    """Of the whole weeks in which the person did anything."""
    risk, peaks = Risk(norms=norms), defaultdict[int, float](float)
    for step in steps:
        risk.add(step)
        week = (step.time - steps[0].time) // _WEEK
        peaks[week] = max(peaks[week], risk.reached)
    return list(peaks.values())[:-1]
