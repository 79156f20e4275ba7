"""Steps that the samplers share."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import uint64 as index  # An unsigned index needs no check for wrapping around.

from askance.store.jit import inlined
from askance.topics.sampling.simd import (
    WIDTH,
    above,
    filled,
    last,
    load,
    prefetch,
    running_sum,
    shifted,
)
from askance.topics.sampling.tables import EXCLUDED, Floats, Scratch, Stream, Tokens


@inlined
def scrambled(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    return (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)


@inlined
def uniform(stream: Stream) -> np.float32:
    """The next number in [0, 1), by SplitMix64."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    return np.float32(np.int32(scrambled(stream[0]) >> np.uint64(40))) * np.float32(2.0**-24)


@inlined
def pick(sums: Floats, start: int, width: int, stream: Stream) -> int:
    """Draw from `width` weights, given each lane's running sum down their rows from `start`.

    The sums across lanes pick a lane, and comparisons pick its row. A topic of no weight is never
    picked: if rounding leads to one, the draw is repeated.
    """
    across = running_sum(load(sums, start + width - WIDTH))
    topic = width
    while topic >= width:
        target = filled(uniform(stream) * last(across))
        lane = trailing_zeros(above(across, target) | 1 << WIDTH)
        remainders = target - shifted(across)
        topic = lane + width
        for row in range(start, start + width, WIDTH):
            topic -= WIDTH * (above(load(sums, row), remainders) >> lane & 1)
    return topic


@inlined
def prefetch_tokens(tokens: Tokens, word_block: int, document: int) -> None:
    """A block has a short run of tokens from each document, which the hardware cannot foresee."""
    coming = tokens.cuts[word_block, min(document + 12, tokens.cuts.shape[1] - 1)]
    prefetch(tokens.words, coming)
    prefetch(tokens.words, coming + WIDTH)
    prefetch(tokens.topics, coming)
    prefetch(tokens.topics, coming + WIDTH)


@inlined
def list_tokens(tokens: Tokens, scratch: Scratch, document_block: int, word_block: int) -> int:
    """Copy out a block's tokens in the order of documents, and count them."""
    count = 0
    first, end = tokens.first_documents[document_block], tokens.first_documents[document_block + 1]
    for document in range(first, end):
        prefetch_tokens(tokens, word_block, document)
        for place in range(
            tokens.cuts[word_block, document], tokens.cuts[word_block + 1, document]
        ):
            at = index(count)
            scratch.places[at], scratch.documents[at] = place, document
            scratch.words[at] = tokens.words[index(place)]
            count += tokens.topics[index(place)] != EXCLUDED
    return count
