"""Rates with 95% intervals, from a plain count or from a sample with unequal weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scipy.special import betaincinv

_TAIL, _Z = 0.025, 1.959964


@dataclass(frozen=True)
class Rate:
    value: float
    low: float
    high: float

    @property
    def interval(self) -> str:
        return f"{self.low:.1%} to {self.high:.1%}"

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.interval})"


def wilson(count: int, total: int) -> Rate:
    centre, scale = count + _Z**2 / 2, total + _Z**2
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    low = (centre - reach) / scale if count else 0.0
    return Rate(count / total, low, (centre + reach) / scale if count < total else 1.0)


def mean_of(rates: Sequence[Rate]) -> Rate:
    """The mean of independent rates. Their margins add in quadrature (Newcombe's method)."""
    value = sum(rate.value for rate in rates) / len(rates)
    below = math.hypot(*(rate.value - rate.low for rate in rates)) / len(rates)
    above = math.hypot(*(rate.high - rate.value for rate in rates)) / len(rates)
    return Rate(value, max(0.0, value - below), min(1.0, value + above))


class Total(NamedTuple):
    """How many posts are of some kind, estimated from a stratified sample."""

    mean: float
    variance: float
    heaviest: float
    """The most posts that one sampled post stands for, wherever this kind could be."""
    unseen: float
    """Posts that could be of this kind, in strata of which nothing is known."""

    def at_most(self) -> tuple[float, float]:
        # One more heavy post might have been drawn. With equal weights this is Clopper-Pearson.
        more = self.heaviest - 1
        return self.mean + more + self.unseen, self.variance + self.heaviest * more


def total_of(strata: Sequence[tuple[int, Sequence[float]]]) -> Total:
    """Each stratum is its size and, for each sampled post, 1 if it is of the kind or else 0."""
    found = [(size / len(sample), sum(sample)) for size, sample in strata if sample]
    return Total(
        sum(weight * count for weight, count in found),
        sum(weight * (weight - 1) * count for weight, count in found),
        max((weight for weight, _ in found), default=1.0),
        sum(size for size, sample in strata if not sample),
    )


def share_of(part: Total, rest: Total) -> Rate | None:
    """part / (part + rest), taking each total as a gamma variable, after Fay and Feuer.

    The usual normal interval has no width where a large stratum's sample holds no relevant
    post, which is just where recall is least certain.
    """
    if not part.mean + rest.mean:
        return None
    value = part.mean / (part.mean + rest.mean)
    low = _quantile(_TAIL, (part.mean, part.variance), rest.at_most())
    high = _quantile(1 - _TAIL, part.at_most(), (rest.mean, rest.variance))
    return Rate(value, min(low, value), max(high, value))


def _quantile(level: float, *totals: tuple[float, float]) -> float:
    (part, part_variance), (rest, rest_variance) = totals
    if not (part and rest and part_variance + rest_variance):
        return part / (part + rest)
    part_scale = max(part_variance / part, part * 1e-8)
    rest_scale = max(rest_variance / rest, rest * 1e-8)
    share = float(betaincinv(part / part_scale, rest / rest_scale, level))
    return part_scale * share / (part_scale * share + rest_scale * (1 - share))
