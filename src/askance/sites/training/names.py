"""Fitting the name model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix, diags
from sklearn.linear_model import LogisticRegression

from askance.sites.address import Address
from askance.sites.scoring.names import GRAM_VALUE, SLOT_BITS, NameModel, entries_of, name_features


def fit_names(
    addresses: Sequence[Address], scam: ArrayLike, importance: ArrayLike | None = None
) -> NameModel:
    rows, slots, values = entries_of(name_features(addresses))
    matrix = csr_matrix((values, (rows, slots)), shape=(len(addresses), 2**SLOT_BITS), dtype=float)
    # A letter group seen in one name only would teach nothing but that name.
    shared = np.flatnonzero(matrix.getnnz(axis=0) > 1)
    matrix, scam = matrix[:, shared], np.asarray(scam, bool)
    importance = np.ones(len(scam)) if importance is None else np.asarray(importance)
    stretch = leaning(matrix, scam, importance, GRAM_VALUE)
    regression = LogisticRegression(solver="liblinear", dual=True, tol=0.1, random_state=0)
    regression.fit(matrix @ diags(stretch), scam, sample_weight=importance)
    weights = np.zeros(2**SLOT_BITS, np.float16)
    weights[shared] = regression.coef_[0] * stretch
    return NameModel(weights, float(regression.intercept_[0]))


def leaning(
    matrix: csr_matrix, scam: NDArray[np.bool_], importance: NDArray[np.float64], smoothing: float
) -> NDArray[np.float64]:
    """Features that lean to one side are stretched by this, to escape some of the penalty."""
    in_scams, in_honest = (matrix.T @ (importance * side) for side in (scam, ~scam))
    in_honest *= in_scams.sum() / in_honest.sum()
    return np.asarray(np.sqrt(abs(np.log((in_scams + smoothing) / (in_honest + smoothing))) + 0.1))
