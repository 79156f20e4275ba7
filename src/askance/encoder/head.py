"""A classifier on the encoder's token states, whose attention shows the words behind a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from askance.encoder.network import Encoded, Encoder
from askance.errors import AskanceError
from askance.files import models

_KIND = "head"


@dataclass(frozen=True)
class Head:
    """Each label attends to the tokens by its query, and has one or more logistic outputs."""

    labels: Sequence[str]
    queries: NDArray[np.float32]  # By label and dimension.
    weights: NDArray[np.float32]  # By label, output and dimension.
    bias: NDArray[np.float32]  # By label and output.

    def __call__(self, encoded: Encoded) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The chances by label and output, and the attention by label and token."""
        scores = self.queries @ encoded.states.T
        if not encoded.starts:
            return np.zeros_like(self.bias), scores
        attention = np.exp(scores - scores.max(axis=1, keepdims=True))
        attention /= attention.sum(axis=1, keepdims=True)
        log_odds = np.einsum("ld,lod->lo", attention @ encoded.states, self.weights) + self.bias
        return 0.5 + 0.5 * np.tanh(log_odds / 2), attention

    def save(self, path: Path, encoder: Encoder) -> None:
        settings = {"labels": list(self.labels), "encoder": encoder.edition}
        arrays = {"queries": self.queries, "weights": self.weights, "bias": self.bias}
        models.save_model(path, _KIND, models.Stored(settings, arrays))

    @classmethod
    def load(cls, path: Path, encoder: Encoder) -> Self:
        settings, arrays = models.load_model(path, _KIND)
        if settings["encoder"] != encoder.edition:
            raise AskanceError(f"{path} was trained on another encoder. Train it again.")
        return cls(settings["labels"], **arrays)
