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
from askance.topics.sampling.tables import Floats, Stream, Tokens

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def scrambled(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    return (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)


@inlined
def uniform(stream: Stream) -> np.float32:
    """The next number in [0, 1), by SplitMix64."""
    stream[0] += _GOLDEN
    return _fraction(stream[0])


@inlined
def uniforms(stream: Stream, numbers: Floats, start: int, count: int) -> None:
    """The next `count` such numbers."""
    state = stream[0]
    stream[0] += index(count) * _GOLDEN
    for at in range(count):
        numbers[index(start + at)] = _fraction(state + index(at + 1) * _GOLDEN)


@inlined
def _fraction(state: np.uint64) -> np.float32:
    return np.float32(np.int32(scrambled(state) >> np.uint64(40))) * np.float32(2.0**-24)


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
