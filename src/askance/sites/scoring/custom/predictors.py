"""Fitted classifiers as plain arrays, so that a model file needs no pickle."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askance.files.trees import sum_of_trees

Arrays = Mapping[str, NDArray[Any]]
Matrix = NDArray[np.float64]


def _linear(arrays: Arrays, rows: Matrix) -> Matrix:
    return np.asarray(rows @ arrays["weights"])


def _quadratic(arrays: Arrays, rows: Matrix) -> Matrix:
    return np.asarray((arrays["gamma"] * rows @ arrays["vectors"].T + 1) ** 2 @ arrays["weights"])


def _radial(arrays: Arrays, rows: Matrix) -> Matrix:
    vectors = arrays["vectors"]
    squared = (rows**2).sum(1)[:, None] - 2 * rows @ vectors.T + (vectors**2).sum(1)
    return np.asarray(np.exp(-arrays["gamma"] * squared) @ arrays["weights"])


_FORMS: dict[str, Callable[[Arrays, Matrix], Matrix]] = {
    "linear": _linear,
    "quadratic": _quadratic,
    "radial": _radial,
    "trees": sum_of_trees,
}


def log_odds(form: str, arrays: Arrays, rows: Matrix) -> Matrix:
    return np.asarray(_FORMS[form](arrays, rows) + arrays["bias"])
