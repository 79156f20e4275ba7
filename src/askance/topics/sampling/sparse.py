"""The sampler for many topics: take each word in turn, and weigh only a document's own topics.

A topic's weight (n_dk + alpha_k) * share_k, where share_k is the word's share of the topic, has
two parts. The first is summed over the document's list. The second is the same for every
document, so it is kept as running totals and looked into only when the draw lands there.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as index

from askance.store.jit import hot, inlined
from askance.topics.sampling.draws import pick, prefetch_tokens, uniform
from askance.topics.sampling.simd import WIDTH, filled, last, load, prefetch, running_sum, store
from askance.topics.sampling.tables import (
    EXCLUDED,
    Floats,
    Ints,
    Stream,
    Tokens,
    TopicLists,
    Weights,
    aligned_zeros,
    new_stream,
)

_LOOK_AHEAD = 4  # Tokens, to prefetch. Lists of them have room for this past their end.


class Scratch(NamedTuple):
    stream: Stream
    totals: Ints
    places: Ints  # A block's tokens in the order of their words, with their documents.
    documents: Ints
    word_ends: Ints
    per_topic: Floats
    sums: Floats


def new_scratch(tokens: Tokens, width: int) -> Scratch:
    before = np.pad(np.diff(tokens.cuts, axis=0), [(0, 0), (1, 0)]).cumsum(axis=1, dtype=np.int32)
    largest = int(np.diff(before[:, tokens.first_documents]).max()) + _LOOK_AHEAD + 1
    return Scratch(
        new_stream(),
        aligned_zeros(width, np.int32),
        np.zeros(largest, np.int32),
        np.zeros(largest, np.int32),
        np.zeros(np.diff(tokens.first_words).max() + 1, np.int32),
        aligned_zeros(width, np.float32),
        aligned_zeros(width, np.float32),
    )


@hot
def sample_block(
    tokens: Tokens,
    weights: Weights,
    word_counts: Ints,
    lists: TopicLists,
    scratch: Scratch,
    document_block: int,
    word_block: int,
) -> None:
    """Exact. All documents must have one prior."""
    _sort_by_word(tokens, scratch, document_block, word_block)
    width, shares, alpha = word_counts.shape[1], scratch.per_topic, weights.alpha[0]
    first_word = tokens.first_words[word_block]
    start = 0
    for word in range(first_word, tokens.first_words[word_block + 1]):
        end = scratch.word_ends[word - first_word]
        if end == start:
            continue
        counts, beta = word_counts[word], weights.beta[weights.word_rows[word]]
        for column in range(0, width, WIDTH):
            size = load(scratch.totals, column) + load(weights.beta_sums, column)
            store(shares, column, (load(counts, column) + load(beta, column)) / size)
            prefetch(counts, width + column)
        smoothing = _smoothing(alpha, shares, scratch.sums)
        for at in range(start, end):
            coming = lists.starts[index(scratch.documents[index(at + _LOOK_AHEAD)])]
            prefetch(tokens.topics, scratch.places[index(at + _LOOK_AHEAD)])
            prefetch(lists.topics, coming)
            prefetch(lists.counts, coming)
            prefetch(lists.counts, coming + WIDTH)
            place, document = index(scratch.places[index(at)]), index(scratch.documents[index(at)])
            topic = int(tokens.topics[place])
            if topic >= 0:
                _remove(lists, document, topic)
                smoothing += _move(counts, beta, weights, scratch, topic, -1)
            topic = _draw(lists, document, alpha, scratch, smoothing)
            smoothing += _move(counts, beta, weights, scratch, topic, 1)
            tokens.topics[place] = topic
        start = end


@inlined
def _move(
    counts: Ints, beta: Floats, weights: Weights, scratch: Scratch, topic: int, by: int
) -> float:
    """Change a word's count in a topic, and give the change in the smoothing part."""
    at = index(topic)
    counts[at] += by
    scratch.totals[at] += by
    before = np.float64(weights.alpha[0, at] * scratch.per_topic[at])
    size = np.float32(scratch.totals[at]) + weights.beta_sums[at]
    scratch.per_topic[at] = (np.float32(counts[at]) + beta[at]) / size
    return np.float64(weights.alpha[0, at] * scratch.per_topic[at]) - before


@inlined
def _smoothing(alpha: Floats, shares: Floats, sums: Floats) -> float:
    lanes = filled(0)
    for column in range(0, len(alpha), WIDTH):
        lanes = lanes + load(alpha, column) * load(shares, column)
        store(sums, column, lanes)
    return np.float64(last(running_sum(lanes)))


@inlined
def _draw(
    lists: TopicLists, document: index, alpha: Floats, scratch: Scratch, smoothing: float
) -> int:
    """Draw a topic, and count it in the document's list."""
    start, size = lists.starts[document], lists.sizes[document]
    topics, counts, shares, sums = lists.topics, lists.counts, scratch.per_topic, scratch.sums
    # Lists are padded with zero counts, to be summed four at a time.
    total, groups = np.float32(0), (size + 3) >> 2
    for group in range(groups):
        at = start + 4 * group
        total += (_weight(lists, shares, at) + _weight(lists, shares, at + 1)) + (
            _weight(lists, shares, at + 2) + _weight(lists, shares, at + 3)
        )
        sums[index(group + 1)] = total
    sums[0] = 0
    target = uniform(scratch.stream) * (total + np.float32(max(smoothing, 0.0)))
    if target < total:
        group = 0
        while sums[index(group + 1)] <= target:
            group += 1
        at, target = start + 4 * group, target - sums[index(group)]
        first = _weight(lists, shares, at)
        second = first + _weight(lists, shares, at + 1)
        third = second + _weight(lists, shares, at + 2)
        at += (first <= target) + (second <= target) + (third <= target)
        if _weight(lists, shares, at) > 0:  # Rounding can overshoot, once in millions of draws.
            counts[index(at)] += 1
            return int(topics[index(at)])
    _smoothing(alpha, shares, sums)
    topic = pick(sums, 0, len(alpha), scratch.stream)
    _add(lists, document, topic)
    return topic


@inlined
def _weight(lists: TopicLists, shares: Floats, at: int) -> np.float32:
    return np.float32(lists.counts[index(at)]) * np.float32(shares[index(lists.topics[index(at)])])


@inlined
def _remove(lists: TopicLists, document: index, topic: int) -> None:
    at = lists.starts[document]
    while lists.topics[index(at)] != topic:
        at += 1
    lists.counts[index(at)] -= 1
    if lists.counts[index(at)] == 0:
        lists.sizes[document] -= 1
        end = index(lists.starts[document] + lists.sizes[document])
        lists.topics[index(at)], lists.counts[index(at)] = lists.topics[end], lists.counts[end]
        lists.counts[end] = 0


@inlined
def _add(lists: TopicLists, document: index, topic: int) -> None:
    at, end = lists.starts[document], lists.starts[document] + lists.sizes[document]
    while at < end and lists.topics[index(at)] != topic:
        at += 1
    lists.topics[index(at)] = topic
    lists.counts[index(at)] += 1
    lists.sizes[document] += at == end


@inlined
def _sort_by_word(tokens: Tokens, scratch: Scratch, document_block: int, word_block: int) -> None:
    first_word, ends = tokens.first_words[word_block], scratch.word_ends
    first, end = tokens.first_documents[document_block], tokens.first_documents[document_block + 1]
    for slot in range(len(ends)):
        ends[slot] = 0
    for document in range(first, end):
        prefetch_tokens(tokens, word_block, document)
        for place in range(
            tokens.cuts[word_block, document], tokens.cuts[word_block + 1, document]
        ):
            ends[tokens.words[place] - first_word + 1] += tokens.topics[place] != EXCLUDED
    for slot in range(1, len(ends)):
        ends[slot] += ends[slot - 1]
    for document in range(first, end):
        for place in range(
            tokens.cuts[word_block, document], tokens.cuts[word_block + 1, document]
        ):
            if tokens.topics[place] != EXCLUDED:
                slot = tokens.words[place] - first_word
                scratch.places[ends[slot]], scratch.documents[ends[slot]] = place, document
                ends[slot] += 1
