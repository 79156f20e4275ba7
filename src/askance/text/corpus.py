"""Documents as bags of word numbers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from askance.errors import AskanceError

MAX_TOKENS = 2**31 - 2**10  # Positions and counts are 32-bit.


@dataclass(frozen=True)
class Corpus:
    """Every document's word numbers, in rising order, one document after another."""

    words: NDArray[np.int32]
    offsets: NDArray[np.int64]  # Where each document starts, and where the last one ends.

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    @classmethod
    def from_counts(cls, counts: Any) -> Self:
        """From a dense or sparse matrix of documents by words."""
        counts = csr_array(counts)
        if not counts.has_canonical_format:
            counts = counts.copy()
            counts.sum_duplicates()
        if counts.ndim != 2 or (counts.data < 0).any() or (counts.data % 1).any():
            raise AskanceError("A topic model needs texts, or a matrix of whole word counts.")
        check_size(counts.data.sum(dtype=np.float64))
        offsets = np.concatenate([[0], np.cumsum(counts.sum(axis=1, dtype=np.int64))])
        words = np.repeat(counts.indices.astype(np.int32, copy=False), counts.data.astype(np.intp))
        return cls(words, offsets)

    def counts(self, width: int, values: NDArray[Any] | None = None) -> csr_array:
        """Documents by words, or by other `values` of the tokens, where those are not negative."""
        values = self.words if values is None else values
        ones, columns = (values >= 0).astype(np.int32), values.clip(0).astype(np.int32, copy=False)
        counts = csr_array((ones, columns, self.offsets.astype(np.int32)), (len(self), width))
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def frequencies(self, width: int) -> NDArray[np.int64]:
        """As `np.bincount` of the words, which would first copy them at twice their size."""
        uses = np.zeros(width, np.int64)
        np.add.at(uses, self.words, 1)
        return uses

    def where(self, kept: NDArray[np.bool_]) -> "Corpus":
        """The same documents, with only some of their tokens."""
        return Corpus(self.words[kept], np.searchsorted(np.flatnonzero(kept), self.offsets))

    def followed_by(self, other: "Corpus") -> "Corpus":
        check_size(len(self.words) + len(other.words))
        offsets = np.concatenate([self.offsets, other.offsets[1:] + self.offsets[-1]])
        return Corpus(np.concatenate([self.words, other.words]), offsets)


def check_size(tokens: float) -> None:
    if tokens > MAX_TOKENS:
        raise AskanceError(
            f"The corpus has {tokens:,.0f} tokens, and the limit is {MAX_TOKENS:,}. Use a sample."
        )
