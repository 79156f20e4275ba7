"""The default detector: one table of weights, with a row for each term."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.special import expit

from askance.files.models import Stored
from askance.sift.base import BaseDetector, Labels, Scores, strongest
from askance.sift.lexicon import Lexicon


class Detector(BaseDetector):
    """A text's log-odds are its terms' summed weights over the root of their summed masses."""

    def fit(
        self,
        texts: Sequence[str],
        labels: Labels,
        *,
        forums: Sequence[str] | None = None,
        target: Sequence[str] | None = None,
    ) -> Self:
        """`target` holds unlabelled texts from the source that the detector is meant for."""
        from askance.sift import learning  # Scoring has no need of scikit-learn.

        table = self._take_labels(len(texts), labels, forums)
        self.lexicon_ = learning.lexicon_of(texts)
        marks = learning.marks(self.lexicon_, texts)
        self._require_both_sides(table[:, np.diff(marks.indptr) > 0], "with words")
        self.weights_, self.masses_, self.biases_ = learning.learn(marks, table)
        return self

    def scores(self, texts: Sequence[str]) -> Scores:
        found = self.lexicon_.find(texts)
        known = np.diff(found.offsets) > 0
        starts = found.offsets[:-1][known]
        sums = np.add.reduceat(self.weights_[:, found.terms], starts, axis=1)
        lengths = np.sqrt(np.add.reduceat(self.masses_[found.terms], starts))
        scores = np.zeros((len(texts), len(self.subjects_)))
        scores[known] = expit((sums / lengths).T + self.biases_)
        return scores

    def words(self, texts: Sequence[str], subject_index: int = 0) -> list[list[str]]:
        found = self.lexicon_.find(texts)
        pulls = self.weights_[subject_index][found.terms]
        return strongest(self.lexicon_.words[found.words], pulls, found.rows, len(texts))

    def to_stored(self) -> Stored:
        arrays = {
            "words": np.frombuffer(" ".join(self.lexicon_.words).encode(), np.uint8),
            "terms": self.lexicon_.terms,
            "weights": self.weights_,
            "masses": self.masses_,
            "biases": self.biases_,
        }
        return Stored({}, arrays)

    def restore(self, stored: Stored) -> None:
        arrays = stored.arrays
        words, terms = arrays["words"].tobytes().decode().split(" "), arrays["terms"]
        self.weights_, self.masses_, self.biases_ = (
            arrays[name] for name in ("weights", "masses", "biases")
        )
        # The kernel trusts its indices, so a file that is wrong must not reach it.
        if not (
            terms.shape == (len(words),)
            and np.array_equal(np.unique(terms), np.arange(len(self.masses_)))
            and self.weights_.shape == (len(self.subjects_), *self.masses_.shape)
            and self.biases_.shape == (len(self.subjects_),)
            and all(np.isfinite(a).all() for a in (self.weights_, self.masses_, self.biases_))
            and (self.masses_ > 0).all()
        ):
            raise ValueError("its arrays do not fit together")
        self.lexicon_ = Lexicon(words, terms)
