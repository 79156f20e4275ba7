"""Is a document about the assignment's part of the world?"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import numpy as np

from askance.watch.documents.counts import commonest, listed

# A document names no area, only others, ours in passing, or ours above all.
NOWHERE, ELSEWHERE, IN_PASSING, MAINLY = range(4)
# These priors are rounded from newswire assignments other than the benchmark's.
_IF_FOREIGN = np.array([0.2, 0.74, 0.04, 0.02])
_PSEUDOCOUNTS = np.array([0.5, 0.3, 0.5, 1.0])
_PRIOR_ODDS = 4.0
_LEAST_OF_ALL, _LEAST_OF_PLACED, _LEAST_ADDED = 0.5, 0.55, 0.2


class AreaScore(NamedTuple):
    areas: Sequence[str]  # With none, any area will do.
    chances: Sequence[float]  # That a document is within the areas, for each standing.

    @classmethod
    def fit(cls, expected: Sequence[Counter[str]], areas: Sequence[str] | None = None) -> Self:
        """From the areas that each on-topic document names."""
        areas = _shared_areas(expected) if areas is None else areas
        if not areas:
            return cls([], [1.0] * 4)
        counts = np.bincount([standing(named, areas) for named in expected], minlength=4)
        shares = (counts + _PSEUDOCOUNTS) / (len(expected) + _PSEUDOCOUNTS.sum())
        odds = _PRIOR_ODDS * shares / _IF_FOREIGN
        return cls(areas, (odds / (1 + odds)).tolist())

    def chance(self, named: Counter[str]) -> float:
        return self.chances[standing(named, self.areas)]

    def reason(self, named: Counter[str]) -> str:
        ours = listed(area for area in commonest(named) if area in self.areas)
        others = listed(area for area in commonest(named) if area not in self.areas)
        return [
            f"It names no area; the assignment has {listed(self.areas)}.",
            f"It names {others}, and not the assignment's {listed(self.areas)}.",
            f"It names {ours}, in the assignment, but is more about {others}.",
            f"It is about {ours}, in the assignment.",
        ][standing(named, self.areas)]


def standing(named: Counter[str], areas: Collection[str]) -> int:
    if not named:
        return NOWHERE
    if not (ours := sum(named[area] for area in areas)):
        return ELSEWHERE
    return MAINLY if 2 * ours >= max(named.values()) else IN_PASSING


def _shared_areas(expected: Sequence[Counter[str]]) -> list[str]:
    """The few areas that between them cover most of the documents, if there are such."""
    left = placed = [named for named in expected if named]
    areas: list[str] = []
    while left:
        [(area, count)] = Counter(a for named in left for a in commonest(named)).most_common(1)
        if count < max(3 if areas else 2, _LEAST_ADDED * len(placed)):
            break
        areas.append(area)
        left = [named for named in left if area not in named]
    needed = max(_LEAST_OF_ALL * len(expected), _LEAST_OF_PLACED * len(placed))
    return areas if len(placed) - len(left) >= needed else []
