"""Clustering by repeated bisection, as in CLUTO, on rows of unit length."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

_TRIALS, _ROUNDS = 10, 30


class Similarity(NamedTuple):
    """Mean cosines between two different documents. None where there is no such pair."""

    within: float | None
    between: float | None


def bisect_repeatedly(rows: csr_matrix, clusters: int, seed: int = 0) -> NDArray[np.intp]:
    """Each row's cluster, the largest first. Identical rows stay together, so there may be fewer.

    Each step makes the split that most raises the summed length of the clusters' sums (I2).
    """
    random = np.random.default_rng(seed)

    def planned(members: NDArray[np.intp]) -> tuple[float, NDArray[np.intp], NDArray[np.bool_]]:
        trials = (_bisection(rows[members], random) for _ in range(_TRIALS))
        gain, side = max(trials, key=lambda trial: trial[0])
        return gain, members, side

    parts = [planned(np.arange(rows.shape[0]))]
    while len(parts) < clusters:
        parts.sort(key=lambda part: part[0])
        if parts[-1][0] < 1e-9:
            break
        _, members, side = parts.pop()
        parts += [planned(members[side]), planned(members[~side])]
    labels = np.zeros(rows.shape[0], np.intp)
    for label, (_, members, _) in enumerate(sorted(parts, key=lambda part: -len(part[1]))):
        labels[members] = label
    return labels


def similarity(rows: csr_matrix, groups: NDArray[Any]) -> tuple[Similarity, list[Similarity]]:
    """Over all groups, and for each. The sum of all cosines in a group is its sum's square."""
    whole = _sum(rows)
    totals: list[list[Any]] = []
    for group in np.unique(groups):
        inside = rows[groups == group]
        total, size = _sum(inside), inside.shape[0]
        within = total @ total - inside.multiply(inside).sum()
        totals.append(
            [within, size * (size - 1), total @ (whole - total), size * (len(groups) - size)]
        )

    def means(within: float, pairs: float, between: float, crossings: float) -> Similarity:
        return Similarity(
            max(0.0, float(within / pairs)) if pairs else None,
            float(between / crossings) if crossings else None,
        )

    return means(*np.sum(totals, axis=0).tolist()), [means(*each) for each in totals]


def _bisection(rows: csr_matrix, random: np.random.Generator) -> tuple[float, NDArray[np.bool_]]:
    """Spherical 2-means from two random rows: the gain in I2, and each row's side."""
    side = np.zeros(rows.shape[0], bool)
    if len(side) < 2:
        return 0.0, side
    sums = rows[random.choice(len(side), 2, replace=False)].toarray()
    for _ in range(_ROUNDS):
        closeness = rows @ sums.T / np.maximum(np.linalg.norm(sums, axis=1), 1e-12)
        previous, side = side, closeness[:, 1] > closeness[:, 0]
        sums = np.array([_sum(rows[~side]), _sum(rows[side])])
        if (side == previous).all():
            break
    return float(np.linalg.norm(sums, axis=1).sum() - np.linalg.norm(sums.sum(axis=0))), side


def _sum(rows: csr_matrix) -> NDArray[np.float64]:
    return np.asarray(rows.sum(axis=0), float).ravel()
