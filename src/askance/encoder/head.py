"""A classifier on the encoder's token states, whose attention shows the words behind a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from askance.encoder.network import Encoded, Encoder
from askance.errors import AskanceError
from askance.files import models


@dataclass(frozen=True)
class Trained:
    """Labels and arrays, which open only with the encoder that they were fitted on."""

    kind: ClassVar[str]
    labels: Sequence[str]

    def save(self, path: Path, encoder: Encoder) -> None:
        arrays = dict(vars(self))
        settings = {"labels": list(arrays.pop("labels")), "encoder": encoder.edition}
        models.save_model(path, self.kind, models.Stored(settings, arrays))

    @classmethod
    def load(cls, path: Path, encoder: Encoder) -> Self:
        settings, arrays = models.load_model(path, cls.kind)
        if settings["encoder"] != encoder.edition:
            raise AskanceError(f"{path} was trained on another encoder. Train it again.")
        return cls(settings["labels"], **arrays)


@dataclass(frozen=True)
class Head(Trained):
    """Each label attends to the tokens by its query, and has one or more logistic outputs."""

    kind = "head"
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
