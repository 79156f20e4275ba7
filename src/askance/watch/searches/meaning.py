"""An opinion of a text's category from its sentence embedding."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

_UNITS, _BATCH, _EPOCHS, _FEWEST_STEPS = 384, 200, 8, 300
_GAIN = 5  # A unit vector's entries are too small to learn from quickly.


class Network(NamedTuple):
    """One hidden layer."""

    inner: NDArray[Any]
    inner_bias: NDArray[Any]
    outer: NDArray[Any]
    outer_bias: NDArray[Any]

    @classmethod
    def fit(cls, vectors: NDArray[np.float32], labels: NDArray[Any], categories: int) -> Self:
        from sklearn.neural_network import MLPClassifier

        batch = min(_BATCH, len(labels))
        network = MLPClassifier((_UNITS,), alpha=0.02, batch_size=batch, random_state=0)
        # A spare class keeps the output a softmax even for two categories.
        classes, vectors = np.arange(categories + 1), _GAIN * vectors
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            for _ in range(max(_EPOCHS, _FEWEST_STEPS * batch // len(labels))):
                network.partial_fit(vectors, labels, classes=classes)
        (inner, outer), (inner_bias, outer_bias) = network.coefs_, network.intercepts_
        return cls(_GAIN * inner, inner_bias, outer[:, :-1], outer_bias[:-1])

    def opinion(self, vectors: NDArray[np.float32]) -> NDArray[np.float64]:
        hidden = (vectors.astype(np.float64) @ self.inner + self.inner_bias).clip(0)
        return np.asarray(hidden @ self.outer + self.outer_bias)[..., None]
