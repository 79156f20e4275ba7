"""What Platt learns from the training documents: keywords, and which categories are related."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from askance.watch.searches.terms import Counts, Keys

KEYWORD_PERCENT = 90


def keywords(words: Counts, labels: NDArray[Any]) -> Keys:
    """The words that have nearly all their occurrences in one category."""
    places = (labels, np.arange(len(labels)))
    uses = csr_array((np.ones(len(labels)), places)) @ words.matrix
    if not uses.nnz:
        return words.keys[:0]
    most, total = uses.max(axis=0).toarray(), uses.sum(axis=0)
    return np.asarray(words.keys[(total > 0) & (100 * most >= KEYWORD_PERCENT * total)], np.uint64)


def count_keywords(words: Counts, keys: Keys) -> NDArray[np.int32]:
    """How many keywords each text has, with repeats."""
    is_keyword = (
        keys[np.searchsorted(keys, words.keys) % len(keys)] == words.keys if len(keys) else 0
    )
    return np.asarray(words.matrix @ (np.ones(len(words.keys)) * is_keyword), np.int32)


def mistaken_for(
    labels: NDArray[Any], predicted: NDArray[Any], categories: Sequence[str]
) -> dict[str, str]:
    """For each category, the one that its held-out documents were most often taken for."""
    mistakes = np.zeros((len(categories), len(categories)), int)
    np.add.at(mistakes, (labels, predicted), labels != predicted)
    return {
        category: categories[row.argmax()]
        for category, row in zip(categories, mistakes, strict=True)
        if row.any()
    }
