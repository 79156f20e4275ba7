"""Fitting the name model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix, diags
from sklearn.linear_model import LogisticRegression

from askance.sites.address import Address
from askance.sites.scoring.names import GRAM_VALUE, SLOT_BITS, NameModel, name_features


def fit_names(
    addresses: Sequence[Address], scam: ArrayLike, importance: ArrayLike | None = None
) -> NameModel:
    rows, slots, values = name_features(addresses)
    matrix = csr_matrix((values, (rows, slots)), shape=(len(addresses), 2**SLOT_BITS))
    # A letter group seen in one name only would teach nothing but that name.
    shared = np.flatnonzero(matrix.getnnz(axis=0) > 1)
    matrix, scam = matrix[:, shared], np.asarray(scam, bool)
    importance = np.ones(len(scam)) if importance is None else np.asarray(importance)
    # Stretching the features that lean to one side lets them escape some of the penalty.
    in_scams, in_honest = (matrix.T @ (importance * side) for side in (scam, ~scam))
    in_honest *= in_scams.sum() / in_honest.sum()
    stretch = np.sqrt(abs(np.log((in_scams + GRAM_VALUE) / (in_honest + GRAM_VALUE))) + 0.1)
    regression = LogisticRegression(solver="liblinear", dual=True, tol=0.1, random_state=0)
    regression.fit(matrix @ diags(stretch), scam, sample_weight=importance)
    weights = np.zeros(2**SLOT_BITS, np.float16)
    weights[shared] = regression.coef_[0] * stretch
    return NameModel(weights, float(regression.intercept_[0]))
