"""The concept graph, and the allotment of topics from it."""

from itertools import combinations
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from askance.concepts.learning.knowledge import Marks
from askance.concepts.learning.mapping import Matrix
from askance.text.association import pairwise_npmi

Allotment = Literal["equal", "frequency", "co-occurrence", "confusion"]
_FOLDS = 3


def co_occurrence(truth: Marks) -> Matrix:
    """Edges of (NPMI + 1) / 2: 0 for concepts that never meet, and 1 if they always do."""
    together = truth.T @ truth.astype(float) / max(len(truth), 1)
    return (pairwise_npmi(together) + 1) / 2


def confusion(truth: Marks, counts: csr_array) -> Matrix:
    """Edges of the cross-validated F1 with which words tell two concepts apart, on documents that
    have one of them. NaN where those are too few."""
    weighted, size = TfidfTransformer(sublinear_tf=True).fit_transform(counts), truth.shape[1]
    edges = np.full((size, size), np.nan)
    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=0)
    for one, other in combinations(range(size), 2):
        rows = np.flatnonzero(truth[:, one] != truth[:, other])
        if np.bincount(is_one := truth[rows, one], minlength=2).min() >= _FOLDS:
            found = cross_val_predict(LinearSVC(random_state=0), weighted[rows], is_one, cv=folds)
            edges[one, other] = edges[other, one] = f1_score(is_one, found, average="macro")
    return edges


def allot(
    topics: int,
    truth: Marks,
    counts: csr_array | None,
    by: Allotment = "equal",
    inverse: bool = False,
) -> list[int]:
    """Share out topics, at least one to a concept, by each one's frequency or mean edge."""
    values = np.ones(truth.shape[1]) if by == "equal" else truth.sum(axis=0).astype(float)
    if by in ("co-occurrence", "confusion"):
        edges = co_occurrence(truth) if by == "co-occurrence" else confusion(truth, counts)
        np.fill_diagonal(edges, np.nan)
        values = np.nansum(edges, axis=1) / np.isfinite(edges).sum(axis=1).clip(1)
    values = values.clip(1e-3) ** (-1 if inverse else 1)
    shares = np.ones(len(values), int)
    for _ in range(topics - len(values)):
        shares[np.argmax(values / (shares + 0.5))] += 1  # Sainte-Laguë's method.
    return list(shares.tolist())
