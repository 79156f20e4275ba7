"""Platt's step 2, done once for the indexed documents and as they come for any others."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askance.watch.searches.calibration import Blend
from askance.watch.searches.evidence import Experts
from askance.watch.searches.relations import count_keywords, keywords, mistaken_for
from askance.watch.searches.retrieval import Hit
from askance.watch.searches.terms import Keys, Terms
from askance.watch.searches.voting import Ballots, likeliest

_BATCH = 5_000


class ResultClassifier(NamedTuple):
    keywords: Keys
    related: NDArray[Any]  # For each category, the one that it is mistaken for, or -1.
    classes: NDArray[Any]  # These two are the indexed documents' `Ballots`.
    counts: NDArray[Any]

    @classmethod
    def fit(cls, texts: Sequence[str], experts: Experts, blend: Blend) -> Self:
        terms = Terms.of(texts)
        keys = keywords(terms.words, experts.labels)
        related = mistaken_for(texts, terms, experts.labels, blend)
        return cls(keys, related, *_ballots(terms, keys, experts, blend))

    def classify(self, texts: Sequence[str], experts: Experts, blend: Blend) -> Ballots:
        return _ballots(Terms.of(texts), self.keywords, experts, blend)

    def ballots(
        self, results: Sequence[Sequence[Hit]], experts: Experts, blend: Blend
    ) -> list[Ballots]:
        """For each search. A result that has no word known to the model has no vote."""
        texts = list({hit.text for hits in results for hit in hits if hit.row is None})
        classes, counts = self.classes, self.counts
        places = {text: place for place, text in enumerate(texts, len(classes))}
        if texts:
            more = self.classify(texts, experts, blend)
            classes, counts = np.r_[classes, more.classes], np.r_[counts, more.keywords]
        found = []
        for hits in results:
            rows = np.array([places[hit.text] if hit.row is None else hit.row for hit in hits], int)
            rows = rows[classes[rows, 0] >= 0]
            found.append(Ballots(classes[rows], counts[rows]))
        return found


def _ballots(terms: Terms, keys: Keys, experts: Experts, blend: Blend) -> Ballots:
    classifier, size = experts.classifier, terms.words.matrix.shape[0]
    lengths = np.diff(classifier.vocabularies_[0].weigh(terms.words).indptr)
    batches = np.array_split(np.arange(size), 1 + size // _BATCH)
    chances = (blend(classifier.opinions(terms.rows(rows)), lengths[rows]) for rows in batches)
    classes = np.concatenate([likeliest(each).astype(np.int16) for each in chances])
    classes[lengths == 0] = -1
    return Ballots(classes, count_keywords(terms.words, keys))
