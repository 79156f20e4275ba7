"""Learning a subject from the posts that use its words, and then from a person's answers.

`rows` are the posts' tf-idf vectors. Every step is linear in them, so that all of it folds into one
weight for each term. The constants were chosen on the development tags of `benchmarks.sift_tags`.
"""

from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from askance.sift.learning import LinearModel, Vector

_DIMENSIONS, _POSTS_PER_DIMENSION = 150, 8
_EXAMPLES_WORDS = 3
# Beside the seed words' own weight of 1: their neighbours, the best posts' words, and theirs.
_NEIGHBOURS, _FED_BACK, _FED_BACK_NEIGHBOURS = 0.3, 2, 0.5
_FEWEST_FED_BACK, _TRUSTED, _BEST, _USUAL_SHARE = 10, 0.8, 0.05, 0.01
_NEAR_MISSES = 3, 20  # Their ranks, as multiples of the number of posts fed back.
_EVEN, _SLOPE = 0.5, 9  # On a scale from the usual post, at 0, to one typical of the subject, at 1.
# How far answers may move each part of the log-odds: the variances of their priors.
_TERM, _SEED, _BIAS, _POST_ALONE = 100, 300, 1, 30
_SUREST = 3  # Log-odds. If they counted in full, one wrong post at the top would sink the subject.
_NEWTON_STEPS = 30


class Space:
    """A pile's latent semantic space, in which words that keep the same company lie close."""

    def __init__(self, rows: csr_array) -> None:
        from sklearn.utils.extmath import randomized_svd

        self.rows, self.usual = rows, rows.mean(axis=0)
        self._shared = np.bincount(rows.indices, minlength=rows.shape[1]) > 1
        shared = rows[:, self._shared].astype(np.float32)
        size = min(_DIMENSIONS, min(shared.shape) // _POSTS_PER_DIMENSION)
        self._axes, self.lengths = np.zeros((0, shared.shape[1])), np.ones(rows.shape[0])
        if size:
            # Transposed, its draws would go with the posts' order, which one edit can change.
            posts, spreads, axes = randomized_svd(
                shared, size, n_iter=2, transpose=False, random_state=0
            )
            kept = spreads > spreads[0] / 1000
            self._axes = axes[kept] / np.sqrt(spreads[kept, None])
            self.lengths = np.linalg.norm(posts * spreads, axis=1) + 1e-9

    def neighbours(self, weights: Vector) -> Vector:
        """The weights, spread over the terms that go with theirs."""
        spread = np.zeros(len(weights))
        spread[self._shared] = self._axes @ weights[self._shared].astype(np.float32) @ self._axes
        return spread


def seeds_of_examples(examples: csr_array, usual: Vector) -> Vector:
    """The few terms that the examples share and that other posts lack, each with a weight to 1."""
    uses = np.bincount(examples.indices, minlength=len(usual))
    telling = ((examples.mean(axis=0) - usual) * uses * (usual > 0)).clip(0)
    telling[np.argsort(-telling, kind="stable")[_EXAMPLES_WORDS:]] = 0
    return np.asarray(telling / (telling.max() or 1))


def learn_from_seeds(space: Space, seeds: Vector, eligible: NDArray[np.bool_]) -> LinearModel:
    """Ranks the posts by the `seeds`, takes the best that are `eligible` as right, and learns what
    sets them apart both from the usual post and from the near misses (Rocchio's feedback)."""
    rows = space.rows
    size = _size_of_subject((rows @ seeds)[eligible])
    # One common word can make a subject seem large, so a size above the usual is half believed.
    count = min(size, max(_FEWEST_FED_BACK, isqrt(int(size * _USUAL_SHARE * rows.shape[0]))))

    def height(values: Vector, count: int) -> float:
        """How far the best stand above the mean. Infinite, and so of no weight, if they do not."""
        rise = np.sort(values)[-count:].mean() - values.mean()
        return float(rise if rise > 1e-12 else np.inf)

    def scaled(weights: Vector) -> Vector:
        return weights / height(rows @ weights, max(1, count // 2))

    seeds, neighbours = scaled(seeds), scaled(space.neighbours(seeds))
    alike = rows @ neighbours / space.lengths
    first = rows @ seeds + _NEIGHBOURS * alike / height(alike, max(1, count // 2))
    order = np.argsort(-np.where(eligible, first, -np.inf), kind="stable")
    misses = rows[order[_NEAR_MISSES[0] * count : _NEAR_MISSES[1] * count]]
    others = (space.usual + misses.mean(axis=0)) / 2 if misses.shape[0] else space.usual
    apart = rows[order[:count]].mean(axis=0) - others

    weights = seeds + _NEIGHBOURS * neighbours + _FED_BACK * scaled(apart)
    weights += _FED_BACK_NEIGHBOURS * scaled(space.neighbours(apart))
    weights *= _SLOPE / height(rows @ weights, isqrt(size * count))
    return LinearModel(weights, -space.usual @ weights - _SLOPE * _EVEN)


def _size_of_subject(by_seeds: Vector) -> int:
    """Most of the posts that the seeds describe half as well as they do the best."""
    hits = np.sort(by_seeds[by_seeds > 0])
    best = hits[-max(3, int(_BEST * len(hits))) :].mean()
    count = max(_FEWEST_FED_BACK, int(_TRUSTED * (hits >= best / 2).sum()))
    return max(1, min(count, len(hits), len(by_seeds) // 4))


def learn_from_answers(
    rows: csr_array, odds: Vector, answers: NDArray[Any], seeds: NDArray[Any]
) -> LinearModel:
    """What to add to a model that gave these posts `odds`.

    It is a logistic regression whose prior is that model, so a few answers cannot undo it. The
    `seeds` are freest to move, since one of a person's words is often too broad.
    """
    odds, variances = odds.clip(-_SUREST, _SUREST), np.full(rows.shape[1], float(_TERM))
    variances[seeds] += _SEED
    free = rows.multiply(variances).tocsr()
    kernel = (free @ rows.T).toarray() + _BIAS + _POST_ALONE * np.eye(len(odds))

    def loss(pulls: Vector) -> float:
        moved = odds + kernel @ pulls
        return float(np.logaddexp(0, moved).sum() - answers @ moved + pulls @ kernel @ pulls / 2)

    pulls = np.zeros(len(answers))
    for _ in range(_NEWTON_STEPS):
        chances = expit(odds + kernel @ pulls)
        curvature = np.eye(len(pulls)) + (chances * (1 - chances))[:, None] * kernel
        step = np.linalg.solve(curvature, answers - chances - pulls)
        if np.abs(step).max() < 1e-6:
            break
        pulls = min((pulls + step / 2**halvings for halvings in range(10)), key=loss)
    return LinearModel(pulls @ free, _BIAS * pulls.sum())
