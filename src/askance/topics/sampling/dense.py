"""The sampler for up to a few hundred topics: weigh them all, a vector at a time.

Up to 16 tokens from different documents are in flight: all are removed, drawn and added together.
A token's weights are summed down each lane of a vector. Transposed, the lanes' totals let one run
of vector operations pick a lane for every token. Comparisons then pick the row within the lane,
and no branch depends on a draw. With one token in flight the sampler is exact.
"""

from numpy import uint64 as index

from askance.store.jit import hot, inlined
from askance.topics.sampling.draws import list_tokens, pick, uniform
from askance.topics.sampling.simd import WIDTH, filled, if_above, load, prefetch, store, transpose
from askance.topics.sampling.tables import Ints, Scratch, Tokens, Weights

_STEPS_BETWEEN_REFRESHES = 16
# Rows of `Scratch.square` after the square itself.
_FRACTIONS, _LANES, _REMAINDERS = WIDTH * WIDTH, WIDTH * (WIDTH + 1), WIDTH * (WIDTH + 2)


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
) -> None:
    """The counts are flat. `vectors` has an item for each vector in a row, to fix that length at
    compile time."""
    width = WIDTH * len(vectors)
    count = list_tokens(tokens, scratch, document_block, word_block)
    totals = scratch.totals
    stride = -(-count // in_flight)
    for step in range(stride):
        flying = (count - step + stride - 1) // stride
        for slot in range(flying):
            at = index(step + slot * stride)
            place, document = index(scratch.places[at]), scratch.documents[at]
            word, topic = scratch.words[at], tokens.topics[place]
            scratch.square[index(_FRACTIONS + slot)] = uniform(scratch.stream)
            if topic >= 0:
                document_counts[index(document * width + topic)] -= 1
                word_counts[index(word * width + topic)] -= 1
                totals[index(topic)] -= 1
            coming = at + index(2)
            for column in range(0, width, WIDTH):
                prefetch(word_counts, scratch.words[coming] * width + column)
                prefetch(document_counts, scratch.documents[coming] * width + column)
        if in_flight == 1 or step % _STEPS_BETWEEN_REFRESHES == 0:
            for column in range(0, width, WIDTH):
                size = load(totals, column) + load(weights.beta_sums, column)
                store(scratch.per_topic, column, filled(1) / size)
        for slot in range(flying):
            _weigh(
                weights, word_counts, document_counts, scratch, slot, step + slot * stride, vectors
            )
        _pick_lanes(scratch, vectors)
        for slot in range(flying):
            at, topic = index(step + slot * stride), _pick_row(scratch, slot, vectors)
            tokens.topics[index(scratch.places[at])] = topic
            document_counts[index(scratch.documents[at] * width + topic)] += 1
            word_counts[index(scratch.words[at] * width + topic)] += 1
            totals[index(topic)] += 1


@inlined
def _weigh(
    weights: Weights,
    word_counts: Ints,
    document_counts: Ints,
    scratch: Scratch,
    slot: int,
    at: int,
    vectors: tuple[int, ...],
) -> None:
    width = WIDTH * len(vectors)
    document, word = scratch.documents[index(at)], scratch.words[index(at)]
    alpha = weights.document_rows[index(document)] * width
    beta = weights.word_rows[index(word)] * width
    lanes = filled(0)
    for column in range(0, width, WIDTH):
        in_document = load(document_counts, document * width + column) + load(
            weights.alpha, alpha + column
        )
        in_topic = load(word_counts, word * width + column) + load(weights.beta, beta + column)
        scale = load(scratch.per_topic, column) * load(weights.confidence, alpha + column)
        lanes = lanes + in_document * in_topic * scale
        store(scratch.sums, slot * width + column, lanes)


@inlined
def _pick_lanes(scratch: Scratch, vectors: tuple[int, ...]) -> None:
    """For every token, the lane that its draw falls in, and how far into that lane."""
    width = WIDTH * len(vectors)
    square = scratch.square
    transpose(scratch.sums, width - WIDTH, width, square)
    total = filled(0)
    for row in range(0, WIDTH * WIDTH, WIDTH):
        total = total + load(square, row)
        store(square, row, total)
    target = total * load(square, _FRACTIONS)
    lanes, before = filled(0), filled(0)
    for row in range(0, WIDTH * (WIDTH - 1), WIDTH):
        through = load(square, row)
        lanes = if_above(through, target, lanes, lanes + filled(1))
        before = if_above(through, target, before, through)
    store(square, _LANES, lanes)
    store(square, _REMAINDERS, target - before)


@inlined
def _pick_row(scratch: Scratch, slot: int, vectors: tuple[int, ...]) -> int:
    width = WIDTH * len(vectors)
    lane = int(scratch.square[index(_LANES + slot)])
    remainder, start = scratch.square[index(_REMAINDERS + slot)], slot * width
    topic = lane
    for row in range(0, width, WIDTH):
        topic += WIDTH * (scratch.sums[index(start + row + lane)] <= remainder)
    # Once in millions of draws, rounding overshoots the lane.
    return topic if topic < width else pick(scratch.sums, start, width, scratch.stream)
