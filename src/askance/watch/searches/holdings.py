"""Whether the organisation holds anything on a search.

A classifier gives any search its nearest category, so "guitar chords" is taken for someone else's
work. It is that only if the documents bear it out, in one of these two ways.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askance.watch.searches.calibration import Floats
from askance.watch.searches.classifier import TextClassifier
from askance.watch.searches.retrieval import EmbeddedIndex, Hit, terms
from askance.watch.searches.terms import content_words

_SURE, _LIKELY, _PLAUSIBLE = 0.8, 0.5, 0.1  # Probabilities of a category.
_LIFT, _MOST_WORDS, _ENOUGH_WORDS = 1.5, 0.6, 3
_SHORT = 4  # Known words. Two of a longer search's meet in a document by chance.
_HITS_READ = 3


def are_typical(texts: Sequence[str], chances: Floats, classifier: TextClassifier) -> NDArray[Any]:
    """Whether several of each one's words are typical of its category; or most, if that is sure."""
    best = chances.max(axis=1)
    words = [
        content_words(text) * (p > _LIKELY) for text, p in zip(texts, best.tolist(), strict=True)
    ]
    sizes = np.array([len(each) for each in words], int)
    rows = np.repeat(np.arange(len(texts)), sizes)
    lifts = classifier.lift([word for each in words for word in each], chances.argmax(axis=1)[rows])
    typical = np.bincount(rows, lifts > _LIFT, len(texts))
    are_most = (best > _SURE) & (typical > _MOST_WORDS * sizes)
    return np.asarray(are_most | (typical >= _ENOUGH_WORDS))


def is_found(
    index: EmbeddedIndex,
    labels: NDArray[Any],
    text: str,
    known: int,
    chances: Floats,
    hits: Sequence[Hit],
) -> bool:
    """Whether its words meet in one document, of a category that it may well be in."""
    words = content_words(text)
    wanted = set(terms(" ".join(words)))
    least = min(len(wanted), 2 if known <= _SHORT or chances.max() > _LIKELY else 3)
    if not wanted or not hits:
        return False
    if hits[0].row is None:  # Another engine's.
        return any(len(wanted.intersection(terms(h.text))) >= least for h in hits[:_HITS_READ])
    rows = index.rows_with(words, least) if least > 1 else [hit.row or 0 for hit in hits]
    return bool((chances[labels[rows]] >= _PLAUSIBLE).any())
