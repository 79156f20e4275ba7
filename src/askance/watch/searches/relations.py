"""What Platt learns from the training documents: keywords, and which categories are related."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from askance.text.tfidf import columns_of
from askance.watch.searches.calibration import Blend, checksums
from askance.watch.searches.classifier import TextClassifier
from askance.watch.searches.terms import Counts, Keys, Terms

KEYWORD_PERCENT = 90
_FOLDS, _MOST_DOCUMENTS = 3, 20_000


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
    is_keyword = columns_of(words.keys, keys) >= 0
    return np.asarray(words.matrix @ is_keyword.astype(np.float32), np.int32)


def mistaken_for(
    texts: Sequence[str], terms: Terms, labels: NDArray[Any], blend: Blend
) -> NDArray[np.intp]:
    """For each category, its `commonest_mistakes` in cross-validation. Copies share a fold."""
    size = int(labels.max()) + 1
    hashes = checksums(texts)
    sample, predicted = np.argsort(hashes, kind="stable")[:_MOST_DOCUMENTS], labels.copy()
    for fold in range(_FOLDS):
        is_held = hashes[sample] % _FOLDS == fold
        kept, held = sample[~is_held], sample[is_held]
        if len(held := held[np.isin(labels[held], labels[kept])]):
            classifier = TextClassifier().fit(terms.rows(kept), labels[kept], size)
            unseen = terms.rows(held)
            lengths = np.diff(unseen.words.matrix.indptr)
            predicted[held] = blend(classifier.opinions(unseen), lengths).argmax(axis=1)
    return commonest_mistakes(labels, predicted, size)


def commonest_mistakes(
    labels: NDArray[Any], predicted: NDArray[Any], categories: int
) -> NDArray[np.intp]:
    """The category that each one's documents were most often taken for; -1 if they never were."""
    mistakes = np.zeros((categories, categories), int)
    np.add.at(mistakes, (labels, predicted), labels != predicted)
    return np.where(mistakes.any(axis=1), mistakes.argmax(axis=1), -1)
