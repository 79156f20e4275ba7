"""The sampler for documents that allow few topics: weigh only those. It is exact."""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as index

from askance.store.jit import hot
from askance.topics.sampling.draws import prefetch_tokens, uniform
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


class Scratch(NamedTuple):
    stream: Stream
    totals: Ints
    sums: Floats


def new_scratch(_: Tokens, width: int) -> Scratch:
    return Scratch(new_stream(), aligned_zeros(width, np.int32), aligned_zeros(width, np.float32))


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
    """`lists` holds every topic that a document allows."""
    totals, sums = scratch.totals, scratch.sums
    first, end = tokens.first_documents[document_block], tokens.first_documents[document_block + 1]
    for document in range(first, end):
        start, size, row = (
            lists.starts[document],
            lists.sizes[document],
            weights.document_rows[document],
        )
        if (
            size == 1
            and lists.counts[start] == tokens.cuts[-1, document] - tokens.cuts[0, document]
        ):
            continue  # Its tokens have nowhere else to go.
        prefetch_tokens(tokens, word_block, document)
        for place in range(
            tokens.cuts[word_block, document], tokens.cuts[word_block + 1, document]
        ):
            word, old = index(tokens.words[index(place)]), tokens.topics[index(place)]
            if old == EXCLUDED:
                continue
            total = np.float32(0)
            for slot in range(size):
                at = index(start + slot)
                topic = index(lists.topics[at])
                own = np.int32(lists.topics[at] == old)
                lists.counts[at] -= own
                word_counts[word, topic] -= own
                totals[topic] -= own
                in_document = np.float32(lists.counts[at]) + weights.alpha[index(row), topic]
                in_topic = (
                    np.float32(word_counts[word, topic])
                    + weights.beta[index(weights.word_rows[word]), topic]
                )
                topic_size = np.float32(totals[topic]) + weights.beta_sums[topic]
                total += (
                    in_document * in_topic * (weights.confidence[index(row), topic] / topic_size)
                )
                sums[index(slot)] = total
            chosen = size
            while chosen == size:  # Rounding can overshoot, once in millions of draws.
                target, chosen = uniform(scratch.stream) * total, 0
                for slot in range(size):
                    chosen += sums[index(slot)] <= target
            topic = index(lists.topics[index(start + chosen)])
            lists.counts[index(start + chosen)] += 1
            word_counts[word, topic] += 1
            totals[topic] += 1
            tokens.topics[index(place)] = topic
