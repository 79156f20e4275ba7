"""Learning the default detector's weights from noisy labels.

`rows` are tf-idf vectors of length 1, and `beliefs` the chance that each is about the subject.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from scipy.special import expit, logit

Vector = NDArray[np.float64]

_FOLDS = 4
_SMOOTHING = 0.25  # About one sighting of a term in a short post.
_CLEANING_ROUNDS = 2
_ADAPTING_ROUNDS = 2
_FEWEST_TO_HOLD_OUT = 40  # On each side. Fewer tell little of wrong labels, or of calibration.
_MOST_WRONG = 0.4


class LinearModel(NamedTuple):
    """Log-odds, with in and out equally likely beforehand."""

    weights: Vector
    bias: float

    def __call__(self, rows: Any) -> Vector:
        return np.asarray(rows @ self.weights + self.bias)


def learn(
    rows: csr_array, labels: NDArray[Any], forums: NDArray[Any], target: csr_array
) -> LinearModel:
    """`labels` are 1 or 0, `forums` are numbers, and `target` has any number of unlabelled rows."""
    beliefs, slope, shift = labels.astype(float), 1.0, 0.0
    if np.bincount(labels).min() >= _FEWEST_TO_HOLD_OUT:
        for _ in range(_CLEANING_ROUNDS):
            beliefs = _cleaned(rows, labels, beliefs)
        slope, shift = _calibration(rows, beliefs, forums)

    weights, bias = _linear(rows, beliefs)
    model = LinearModel(slope * weights, slope * bias + shift)
    if target.shape[0]:
        # Guesses teach only the Bayes part: the regression would learn their mistakes by heart.
        regression, both = weights - _log_ratios(rows, beliefs), vstack([rows, target], "csr")
        for _ in range(_ADAPTING_ROUNDS):
            ratios = _log_ratios(both, np.r_[beliefs, _guesses(model(target))])
            model = LinearModel(slope * (ratios + regression), model.bias)
    return model


def _linear(rows: csr_array, beliefs: Vector) -> LinearModel:
    """Naive Bayes, which carries over to short and foreign posts, plus a logistic regression,
    which tells near subjects apart. The regression may lean most on the terms that Bayes does."""
    ratios = _log_ratios(rows, beliefs)
    freedom = np.abs(ratios)
    weights, bias = _logistic(rows.multiply(freedom).tocsr(), beliefs)
    return LinearModel(ratios + freedom * weights, bias)


def _log_ratios(rows: csr_array, beliefs: Vector) -> Vector:
    """Smoothing follows the sides' sizes, so that a term seen on neither favours neither."""
    inside, outside = beliefs @ rows, (1 - beliefs) @ rows
    floor = _SMOOTHING / (inside.sum() + outside.sum())
    return np.asarray(np.log((inside / inside.sum() + floor) / (outside / outside.sum() + floor)))


def _logistic(rows: Any, beliefs: Vector) -> LinearModel:
    """Ridge logistic regression, on uncertain labels, with both sides weighing the same."""
    inside, outside = (side / side.mean() / 2 for side in (beliefs, 1 - beliefs))

    def loss_and_gradient(values: Vector) -> tuple[float, Vector]:
        weights = values[:-1]
        odds = rows @ weights + values[-1]
        loss = (inside + outside) @ np.logaddexp(0, odds) - inside @ odds + weights @ weights / 2
        errors = (inside + outside) * expit(odds) - inside
        return loss, np.r_[errors @ rows + weights, errors.sum()]

    start = np.zeros(rows.shape[1] + 1)
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": 40})
    return LinearModel(best.x[:-1], best.x[-1])


def _cleaned(rows: csr_array, labels: NDArray[Any], beliefs: Vector) -> Vector:
    """Weighs each label against what the other posts say of its words.

    Where the words leave no doubt, the labels that still disagree show how many are wrong.
    """
    odds = np.zeros(len(labels))
    for held in _folds(labels):
        odds[held] = rows[held] @ _log_ratios(rows[~held], beliefs[~held])
    odds /= odds.std() or 1

    def chances(guess: Vector) -> tuple[Vector, Vector]:
        slope, shift, wrongly_in, wrongly_out = guess
        return (
            expit(slope * odds + shift) * np.where(labels, 1 - wrongly_out, wrongly_out),
            expit(-slope * odds - shift) * np.where(labels, wrongly_in, 1 - wrongly_in),
        )

    bounds = [(0, 50), (-20, 20), (1e-4, _MOST_WRONG), (1e-4, _MOST_WRONG)]
    best = minimize(
        lambda x: -np.log(np.add(*chances(x))).mean(), [3, 0, 0.05, 0.05], bounds=bounds
    )
    inside, outside = chances(best.x)
    return np.asarray(inside / (inside + outside))


def _calibration(rows: csr_array, beliefs: Vector, forums: NDArray[Any]) -> tuple[float, float]:
    """The slope and shift that suit forums left out of training, as another source's will be."""
    sizes = np.bincount(forums)
    shares = np.bincount(forums, beliefs) / sizes.clip(1)
    folds = [held[forums] for held in _folds(shares)]
    if any(side[held].sum() > side.sum() / 2 for held in folds for side in (beliefs, 1 - beliefs)):
        folds = list(_folds(beliefs > 0.5))  # Too few forums to spare any.
    odds = np.zeros(len(beliefs))
    for held in folds:
        odds[held] = _linear(rows[~held], beliefs[~held])(rows[held])
    [slope], shift = _logistic(odds[:, None], beliefs)
    return max(slope, 0.01), shift


def _folds(values: NDArray[Any]) -> Iterator[NDArray[np.bool_]]:
    """Dealt out like cards, so that each fold has high values and low."""
    ranks = values.argsort(kind="stable").argsort()
    return (ranks % _FOLDS == fold for fold in range(_FOLDS))


def _guesses(odds: Vector) -> Vector:
    """Beliefs about unlabelled posts, which allow for the subject's being rare among them.

    Its share is hard to judge in a foreign source, so it is half believed, and never above even.
    """
    share = 0.5
    for _ in range(50):
        share = min(0.5, (expit(odds + logit(share)).sum() + 1) / (len(odds) + 2))
    return np.asarray(expit(odds + logit(share) / 2))
