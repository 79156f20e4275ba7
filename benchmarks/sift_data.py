"""Posts whose forums are each in, near or out of computer security."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmarks.common import read_rows, texts


@dataclass(frozen=True, eq=False)
class Source:
    texts: list[str]
    forums: np.ndarray
    sides: np.ndarray

    def forums_on(self, *sides):
        return np.unique(self.forums[np.isin(self.sides, sides)]).tolist()

    def labels(self):
        return np.select([self.sides == "in", self.sides == "out"], [1, 0], -1)

    def errors(self, matches):
        """The share of each forum's posts that are put on the wrong side."""
        wrong = matches != (self.sides == "in")
        return {forum: wrong[self.forums == forum].mean() for forum in self.forums_on("in", "out")}

    def where(self, kept):
        rows = np.flatnonzero(kept)
        return Source([self.texts[row] for row in rows], self.forums[rows], self.sides[rows])


@cache
def source(name):
    rows = read_rows(name)
    return Source(texts(rows), *(np.array([row[key] for row in rows]) for key in ("forum", "side")))


def balanced_error(matches, labels):
    return (np.mean(~matches[labels == 1]) + np.mean(matches[labels == 0])) / 2


def percent(share):
    return f"{share:.1%}"
