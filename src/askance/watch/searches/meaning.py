"""An opinion of a text's category from its sentence embedding."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

_UNITS, _BATCH, _EPOCHS, _FEWEST_STEPS = 384, 200, 8, 100
_GAIN = 5  # A unit vector's entries are too small to learn from quickly.


class Network(NamedTuple):
    """One hidden layer."""

    inner: NDArray[Any]
    inner_bias: NDArray[Any]
    outer: NDArray[Any]
    outer_bias: NDArray[Any]

    @classmethod
    def fit(cls, vectors: NDArray[np.float32], labels: NDArray[Any], categories: int) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        batch = min(_BATCH, len(labels))
        epochs = max(_EPOCHS, _FEWEST_STEPS * batch // len(labels))
        network = MLPClassifier(
            (_UNITS,), alpha=0.02, batch_size=batch, max_iter=epochs, random_state=0
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(_GAIN * vectors, labels)
        # Two categories share one output, which is the second's log-odds.
        learned = network.classes_[-network.n_outputs_ :]
        outer, outer_bias = np.zeros((_UNITS, categories)), np.zeros(categories)
        outer[:, learned], outer_bias[learned] = network.coefs_[1], network.intercepts_[1]
        return cls(_GAIN * network.coefs_[0], network.intercepts_[0], outer, outer_bias)

    def opinion(self, vectors: NDArray[np.float32]) -> NDArray[np.float64]:
        hidden = (vectors.astype(np.float64) @ self.inner + self.inner_bias).clip(0)
        return np.asarray(hidden @ self.outer + self.outer_bias)[..., None]
