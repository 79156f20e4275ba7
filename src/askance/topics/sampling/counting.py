"""Counts, built from the tokens' topics."""

import numpy as np

from askance.store.jit import kernel
from askance.topics.sampling.tables import Assignments, Ints, Offsets, TopicLists, aligned_zeros


@kernel
def count_words(words: Ints, topics: Assignments, counts: Ints) -> None:
    for place in range(len(words)):
        if topics[place] >= 0:
            counts[words[place], topics[place]] += 1


def document_counts(offsets: Offsets, topics: Assignments, width: int) -> Ints:
    narrow = np.diff(offsets).max() < 2**15  # This table is the largest, with many documents.
    counts = aligned_zeros((len(offsets) - 1, width), np.int16 if narrow else np.int32)
    _count_documents(offsets, topics, counts)
    return counts


@kernel
def _count_documents(offsets: Offsets, topics: Assignments, counts: Ints) -> None:
    for document in range(len(offsets) - 1):
        for place in range(offsets[document], offsets[document + 1]):
            if topics[place] >= 0:
                counts[document, topics[place]] += 1


@kernel
def count_into_lists(offsets: Offsets, topics: Assignments, lists: TopicLists, width: int) -> None:
    """Topics that a document's list lacks are added to it."""
    slots = np.full(width, -1, np.int64)
    for document in range(len(offsets) - 1):
        start = lists.starts[document]
        for at in range(start, start + lists.sizes[document]):
            slots[lists.topics[at]] = at
        for place in range(offsets[document], offsets[document + 1]):
            topic = topics[place]
            if topic >= 0:
                if slots[topic] < start:
                    slots[topic] = start + lists.sizes[document]
                    lists.topics[slots[topic]] = topic
                    lists.sizes[document] += 1
                lists.counts[slots[topic]] += 1


@kernel
def cut_documents(words: Ints, offsets: Offsets, first_words: Ints, cuts: Ints) -> None:
    for document in range(len(offsets) - 1):
        place = offsets[document]
        for block in range(len(first_words)):
            while place < offsets[document + 1] and words[place] < first_words[block]:
                place += 1
            cuts[block, document] = place
