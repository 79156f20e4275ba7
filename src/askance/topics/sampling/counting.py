"""Counts, built from the tokens' topics."""

import numpy as np
from numpy.typing import NDArray

from askance.store.jit import kernel
from askance.topics.sampling.tables import Assignments, Ints, Offsets, TopicLists


@kernel
def count_values(values: Ints, size: int) -> NDArray[np.int64]:
    """As `np.bincount`, which would first copy the values at twice their size."""
    counts = np.zeros(size, np.int64)
    for value in values:
        counts[value] += 1
    return counts


@kernel
def count_words(words: Ints, topics: Assignments, counts: Ints) -> None:
    for place in range(len(words)):
        if topics[place] >= 0:
            counts[words[place], topics[place]] += 1


@kernel
def count_documents(offsets: Offsets, topics: Assignments, counts: Ints) -> None:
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
def cut_documents(words: Ints, offsets: Offsets, first_words: Ints) -> Ints:
    cuts = np.empty((len(first_words), len(offsets) - 1), np.int32)
    for document in range(len(offsets) - 1):
        place = offsets[document]
        for block in range(len(first_words)):
            while place < offsets[document + 1] and words[place] < first_words[block]:
                place += 1
            cuts[block, document] = place
    return cuts
