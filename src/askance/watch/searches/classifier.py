"""Three linear opinions of a text's category: an SVM's, and naive Bayes on words and on pieces."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from askance.text.tfidf import columns_of, unit_rows
from askance.watch.searches.terms import Terms, Vocabulary, keys_of

_COST, _TOLERANCE = 0.3, 0.1  # The SVM's.
_NEGLIGIBLE = 0.01  # Dropping such weights keeps a model of many categories small.
_SMOOTHING = 0.03
_SPARSE_PARTS = ("data", "indices", "indptr")


class TextClassifier:
    """Its scores are not probabilities: a `Blend` makes them so."""

    OPINIONS = 3

    def fit(self, terms: Terms, labels: NDArray[Any], categories: int) -> Self:
        self.vocabularies_ = [
            Vocabulary.of(terms.words),
            Vocabulary.of(terms.pairs, repeated=True),
            Vocabulary.of(terms.pieces),
        ]
        words, pieces = self._vectors(terms)
        members = csr_array(labels[:, None] == np.arange(categories), dtype=np.float32)
        weights, self.intercepts_ = _svm(words, labels, categories)
        on_words, on_pieces = _bayes(words, members), _bayes(pieces, members)
        self.weights_ = [weights, on_words[0], on_pieces[0]]
        self.floors_ = np.array([np.zeros(categories), on_words[1], on_pieces[1]])
        return self

    def opinions(self, terms: Terms) -> NDArray[np.float64]:
        """Scores, by text, category and opinion."""
        words, pieces = self._vectors(terms)
        scores = [
            (vectors @ weights).toarray() + np.outer(vectors.sum(axis=1), floor)
            for vectors, weights, floor in zip(
                (words, words, pieces), self.weights_, self.floors_, strict=True
            )
        ]
        scores[0] += self.intercepts_
        return np.stack(scores, axis=2)

    def knows(self, words: Sequence[str]) -> NDArray[np.bool_]:
        return columns_of(keys_of(words), self.vocabularies_[0].keys) >= 0

    def support(self, words: Sequence[str], categories: NDArray[Any]) -> NDArray[np.float64]:
        """How much each known word speaks for the category in the same place."""
        if not words:
            return np.empty(0)
        places = columns_of(keys_of(words), self.vocabularies_[0].keys)
        return np.asarray(self.weights_[0][places, categories] * self.vocabularies_[0].idf[places])

    def lift(self, words: Sequence[str], categories: NDArray[Any]) -> NDArray[np.float64]:
        """How much the category in the same place uses each word, beside the mean; 0 if never."""
        places = columns_of(keys_of(words), self.vocabularies_[0].keys)
        known, lifts = np.flatnonzero(places >= 0), np.zeros(len(words))
        uses = np.expm1(self.weights_[1][places[known]].toarray()) * np.exp(self.floors_[1])
        lifts[known] = uses[np.arange(len(known)), categories[known]] / uses.mean(axis=1)
        return lifts

    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {"intercepts": self.intercepts_, "floors": self.floors_}
        for number, (keys, idf) in enumerate(self.vocabularies_):
            arrays |= {f"keys{number}": keys, f"idf{number}": idf}
        for number, weights in enumerate(self.weights_):
            arrays |= {f"{part}{number}": getattr(weights, part) for part in _SPARSE_PARTS}
        return arrays

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> Self:
        self.intercepts_, self.floors_ = arrays["intercepts"], arrays["floors"]
        self.vocabularies_ = [Vocabulary(arrays[f"keys{n}"], arrays[f"idf{n}"]) for n in range(3)]
        words, pairs, pieces = (len(vocabulary.keys) for vocabulary in self.vocabularies_)
        self.weights_ = []
        for number, rows in enumerate((words + pairs, words + pairs, pieces)):
            parts = tuple(arrays[f"{part}{number}"] for part in _SPARSE_PARTS)
            self.weights_.append(csr_array(parts, (rows, len(self.intercepts_))))
            self.weights_[-1].check_format()  # SciPy's loops trust the indices.
        return self

    def _vectors(self, terms: Terms) -> tuple[csr_array, csr_array]:
        words, pairs, pieces = map(Vocabulary.weigh, self.vocabularies_, terms)
        return unit_rows(hstack([words, pairs / 2], format="csr")), unit_rows(pieces)


def _svm(
    vectors: csr_array, labels: NDArray[Any], categories: int
) -> tuple[csr_array, NDArray[np.float64]]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    vectors = vectors.astype(np.float64)
    columns, intercepts = [], np.full(categories, -1.0)
    for category in range(categories):
        weights, is_member = np.zeros(vectors.shape[1], np.float32), labels == category
        if vectors.nnz and 0 < is_member.sum() < len(labels):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                svm = LinearSVC(C=_COST, tol=_TOLERANCE, dual=True, max_iter=50, random_state=0)
                svm.fit(vectors, is_member)
            weights[:] = np.where(abs(svm.coef_[0]) < _NEGLIGIBLE, 0, svm.coef_[0])
            intercepts[category] = svm.intercept_[0]
        columns.append(csr_array(weights[None]).T)
    return hstack(columns, format="csr"), intercepts


def _bayes(vectors: csr_array, members: csr_array) -> tuple[csr_array, NDArray[np.float64]]:
    """log P(term | category) less an unseen term's, which is sparse, and an unseen term's."""
    totals = csr_array(vectors.T @ members)
    sizes = totals.sum(axis=0) + _SMOOTHING * max(1, totals.shape[0])
    totals.data = np.log1p(totals.data / _SMOOTHING)
    return totals, np.log(_SMOOTHING / sizes)
