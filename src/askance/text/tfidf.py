"""Tf-idf in steps, for models that store their own terms and score without scikit-learn."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def columns_of(keys: NDArray[np.uint64], vocabulary: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Each key's place in a vocabulary that is in rising order, or -1."""
    if not len(vocabulary):
        return np.full(keys.shape, -1)
    places = np.searchsorted(vocabulary, keys).clip(max=len(vocabulary) - 1)
    return np.where(vocabulary[places] == keys, places, -1)


def idf_of(texts_with_term: NDArray[Any], texts: int) -> NDArray[np.float64]:
    return np.asarray(1 + np.log((1 + texts) / (1 + texts_with_term)))


def weighted(counts: "csr_array", idf: NDArray[Any]) -> "csr_array":
    """In place. A repeated term counts by its logarithm."""
    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    return counts


def unit_rows(matrix: "csr_array", padding: float = 0) -> "csr_array":
    """In place. `padding` is added to each row's squared length."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1) + padding)
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix
