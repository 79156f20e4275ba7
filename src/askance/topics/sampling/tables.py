"""The arrays that kernels work on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from askance.topics.priors import Priors
from askance.topics.sampling.simd import WIDTH

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
Offsets = NDArray[np.int64]
Assignments = NDArray[np.int16]
Stream = NDArray[np.uint64]
UNASSIGNED, EXCLUDED = -1, -2  # In place of a token's topic: not drawn yet; allowed no topic.


class Tokens(NamedTuple):
    words: Ints
    topics: Assignments
    cuts: Ints  # [block of words, document]: where those of its tokens begin.
    first_documents: Ints  # Of each block of documents.
    first_words: Ints


class Weights(NamedTuple):
    """`Priors` with the shared values filled in, and rows padded to whole vectors."""

    alpha: Floats
    confidence: Floats
    document_rows: Ints
    beta: Floats
    word_rows: Ints
    beta_sums: Floats


class TopicLists(NamedTuple):
    """Each document's counts, for some topics only."""

    starts: Offsets
    sizes: Ints
    topics: NDArray[np.uint16]
    counts: Ints


def whole_vectors(length: int) -> int:
    return -(-length // WIDTH) * WIDTH


def aligned_zeros(shape: int | tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start at a cache line, so that no vector straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    room = np.zeros(size + 64, np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + size].view(dtype).reshape(shape)


def new_stream() -> Stream:
    return aligned_zeros(8, np.uint64)  # A cache line to itself.


def padded(table: ArrayLike, filler: float = 0.0) -> Floats:
    table = np.asarray(table)
    result = aligned_zeros((*table.shape[:-1], whole_vectors(table.shape[-1])), np.float32)
    result[..., : table.shape[-1]], result[..., table.shape[-1] :] = table, filler
    return result


def weights_of(priors: Priors) -> Weights:
    return Weights(
        padded(priors.alphas()),
        padded(priors.confidence),
        priors.document_rows,
        padded(priors.betas()),
        priors.word_rows,
        padded(priors.beta_sums().clip(1e-12), 1),
    )
