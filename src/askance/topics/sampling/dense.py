"""The sampler for up to a few hundred topics: weigh them all, a vector at a time.

Up to 32 tokens from different documents are in flight: all are removed, drawn and added together.
A token's weights are summed down each lane of a vector. Transposed, the lanes' totals let one run
of vector operations pick a lane for every token. Comparisons then pick the row within the lane,
and no branch depends on a draw. With one token in flight the sampler is exact.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as index

from askance.store.jit import hot, inlined
from askance.topics.sampling.draws import pick, prefetch_tokens, uniforms
from askance.topics.sampling.simd import (
    WIDTH,
    copy,
    count_up,
    filled,
    if_above,
    load,
    prefetch,
    store,
    transpose,
)
from askance.topics.sampling.tables import (
    EXCLUDED,
    Floats,
    Ints,
    Stream,
    Tokens,
    Weights,
    aligned_zeros,
    new_stream,
)

MOST_IN_FLIGHT = 2 * WIDTH
_STEPS_BETWEEN_REFRESHES = 8
_BATCH = 2048  # Tokens listed at a time: few enough to stay in the processor's cache.
_ROOM = _BATCH + 5 * WIDTH
# Lists lie at fixed places in two arrays, which spares the processor a register for each.
_PLACES, _DOCUMENTS, _WORDS, _TOPICS, _INTS = range(0, 5 * _ROOM, _ROOM)
_LANES, _REMAINDERS, _FRACTIONS = (WIDTH**2 + part * MOST_IN_FLIGHT for part in range(3))
# Numba compiles a helper again for each literal, and each width of integer, that it is given.
_variable: Any = np.int64


class Scratch(NamedTuple):
    stream: Stream
    totals: Ints
    batch: Ints
    per_topic: Floats
    sums: Floats
    square: Floats


def new_scratch(_: Tokens, width: int) -> Scratch:
    return Scratch(
        new_stream(),
        aligned_zeros(width, np.int32),
        aligned_zeros(_INTS, np.int32),
        aligned_zeros(width, np.float32),
        aligned_zeros(width * MOST_IN_FLIGHT, np.float32),
        aligned_zeros(_FRACTIONS + _ROOM, np.float32),
    )


@hot
def sample_block(
    tokens: Tokens,
    weights: Weights,
    word_counts: Ints,
    document_counts: Ints,
    scratch: Scratch,
    document_block: int,
    word_block: int,
    in_flight: int,
    vectors: tuple[int, ...],
    guided: bool | None,
) -> None:
    """The counts are flat. The last two arguments have their effect at compile time: `vectors`
    has an item for each vector in a row, and `guided` is None if all share their priors."""
    width, totals, batch = WIDTH * len(vectors), scratch.totals, scratch.batch
    document, listed = _variable(tokens.first_documents[document_block]), _variable(0)
    end = tokens.first_documents[document_block + 1]
    down, up = _variable(-1), _variable(1)
    while document < end:
        document, listed, count = _list_batch(tokens, batch, word_block, document, listed, end)
        uniforms(scratch.stream, scratch.square, _FRACTIONS, count)
        stride, drawn = (count + in_flight - 1) // in_flight | 1, 0
        for step in range(min(stride, count)):
            flying = range(step, count, stride)
            for at in flying:
                topic = _variable(batch[index(_TOPICS + at)])
                if topic >= 0:
                    _count(batch, at, topic, down, word_counts, document_counts, totals, width)
            if in_flight == 1 or step % _STEPS_BETWEEN_REFRESHES == 0:
                for column in range(0, width, WIDTH):
                    size = load(totals, column) + load(weights.beta_sums, column)
                    store(scratch.per_topic, column, filled(1) / size)
            for slot, at in enumerate(flying):
                _weigh(weights, word_counts, document_counts, scratch, slot, at, vectors, guided)
            for slot in range(0, len(flying), WIDTH):
                _pick_lanes(scratch, slot, drawn + slot, vectors)
            for slot, at in enumerate(flying):
                if guided is None or batch[index(_TOPICS + at)] != EXCLUDED:
                    topic = _pick_row(scratch, slot, vectors)
                    tokens.topics[index(batch[index(_PLACES + at)])] = topic
                    _count(batch, at, topic, up, word_counts, document_counts, totals, width)
            drawn += len(flying)


@inlined
def _list_batch(
    tokens: Tokens, batch: Ints, word_block: int, document: int, listed: int, end: int
) -> tuple[int, int, int]:
    """Copy out tokens, after those of `document` that were `listed`. Give where to go on from,
    and their count. A vector at a time is quicker than a loop of unforeseen length."""
    count = 0
    while document < end and count < _BATCH:
        prefetch_tokens(tokens, word_block, document)
        place = tokens.cuts[index(word_block), index(document)] + listed
        left = tokens.cuts[index(word_block + 1), index(document)] - place
        taken = min(left, WIDTH)
        count_up(batch, _PLACES + count, place, 1)
        count_up(batch, _DOCUMENTS + count, document, 0)
        copy(batch, _WORDS + count, tokens.words, place, taken)
        copy(batch, _TOPICS + count, tokens.topics, place, taken)
        count += taken
        document, listed = document + (left <= WIDTH), (listed + WIDTH) * (left > WIDTH)
    return document, listed, count


@inlined
def _count(
    batch: Ints,
    at: int,
    topic: int,
    by: int,
    word_counts: Ints,
    document_counts: Ints,
    totals: Ints,
    width: int,
) -> None:
    document, word = batch[index(_DOCUMENTS + at)], batch[index(_WORDS + at)]
    document_counts[index(document * width + topic)] += by
    word_counts[index(word * width + topic)] += by
    totals[index(topic)] += by


@inlined
def _weigh(
    weights: Weights,
    word_counts: Ints,
    document_counts: Ints,
    scratch: Scratch,
    slot: int,
    at: int,
    vectors: tuple[int, ...],
    guided: bool | None,
) -> None:
    width, batch = WIDTH * len(vectors), scratch.batch
    document, word = batch[index(_DOCUMENTS + at)], batch[index(_WORDS + at)]
    next_document, next_word = batch[index(_DOCUMENTS + at + 1)], batch[index(_WORDS + at + 1)]
    alpha = 0 if guided is None else weights.document_rows[index(document)] * width
    beta = 0 if guided is None else weights.word_rows[index(word)] * width
    lanes, shared_beta = filled(0), filled(weights.beta[0, 0])
    for column in range(0, width, WIDTH):
        word_prior, scale = shared_beta, load(scratch.per_topic, column)
        if guided is not None:
            word_prior = load(weights.beta, beta + column)
            scale = scale * load(weights.confidence, alpha + column)
        document_prior = load(weights.alpha, alpha + column)
        in_document = load(document_counts, document * width + column) + document_prior
        in_topic = load(word_counts, word * width + column) + word_prior
        weight = in_document * in_topic * scale
        lanes = weight if column == 0 else lanes + weight
        store(scratch.sums, slot * width + column, lanes)
        prefetch(word_counts, next_word * width + column)
        if column % (2 * WIDTH) == 0:
            prefetch(document_counts, next_document * width + column)


@inlined
def _pick_lanes(scratch: Scratch, first: int, drawn: int, vectors: tuple[int, ...]) -> None:
    """For a vector of tokens, the lane that each one's draw falls in, and how far into it."""
    width = WIDTH * len(vectors)
    square = scratch.square
    transpose(scratch.sums, (first + 1) * width - WIDTH, width, square)
    total = filled(0)
    for row in range(0, WIDTH * WIDTH, WIDTH):
        total = total + load(square, row)
        store(square, row, total)
    target = total * load(square, _FRACTIONS + drawn)
    lanes, before = filled(0), filled(0)
    for row in range(0, WIDTH * (WIDTH - 1), WIDTH):
        through = load(square, row)
        lanes = if_above(through, target, lanes, lanes + filled(1))
        before = if_above(through, target, before, through)
    store(square, _LANES + first, lanes)
    store(square, _REMAINDERS + first, target - before)


@inlined
def _pick_row(scratch: Scratch, slot: int, vectors: tuple[int, ...]) -> int:
    width = WIDTH * len(vectors)
    lane = int(scratch.square[index(_LANES + slot)])
    remainder, start = _bits(scratch.square[index(_REMAINDERS + slot)]), slot * width
    rows = 0
    for row in range(0, width, WIDTH):
        rows += int(_bits(scratch.sums[index(start + row + lane)]) <= remainder)
    # Once in millions of draws, rounding overshoots the lane.
    if rows == len(vectors):
        return pick(scratch.sums, start, width, scratch.stream)
    return lane + WIDTH * rows


@inlined
def _bits(weight: np.float32) -> np.uint32:
    """These sort as weights do, and are quicker to compare."""
    return np.float32(weight).view(np.uint32)
