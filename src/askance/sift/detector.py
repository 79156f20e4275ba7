"""The default detector: one table of weights, with a row for each term."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askance.files.models import Stored
from askance.sift.base import BaseDetector, Labels, Scores, strongest
from askance.sift.lexicon import Lexicon
from askance.text.tfidf import idf_of, unit_rows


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
        from askance.sift.learning import learn  # Scoring need not wait for SciPy's optimiser.

        table = self._take_labels(len(texts), labels, forums)
        everything = [*texts, *([] if target is None else target)]
        self.lexicon_ = Lexicon.of(everything)
        rows, idf = _tf_idf(self.lexicon_, everything)
        has_words = np.diff(rows.indptr) > 0
        unlabelled = rows[len(texts) + np.flatnonzero(has_words[len(texts) :])]
        table[:, ~has_words[: len(texts)]] = -1
        self._require_both_sides(table, "with words")
        names = np.array([""] * len(texts) if forums is None else forums, str)
        models = []
        for row in table:
            kept = np.flatnonzero(row >= 0)
            numbers = np.unique(names[kept], return_inverse=True)[1]
            models.append(learn(rows[kept], row[kept], numbers, unlabelled))
        self.weights_, self.masses_ = np.array([model.weights * idf for model in models]), idf**2
        self.biases_ = np.array([model.bias for model in models])
        return self

    def scores(self, texts: Sequence[str]) -> Scores:
        found = self.lexicon_.find(texts)
        known = np.diff(found.offsets) > 0
        starts = found.offsets[:-1][known]
        sums = np.add.reduceat(self.weights_[:, found.terms], starts, axis=1)
        lengths = np.sqrt(np.add.reduceat(self.masses_[found.terms], starts))
        scores = np.zeros((len(texts), len(self.subjects_)))
        scores[known] = np.exp(-np.logaddexp(0, -(sums / lengths).T - self.biases_))
        return scores

    def words(self, texts: Sequence[str], subject_index: int = 0) -> list[list[str]]:
        found = self.lexicon_.find(texts)
        pulls = self.weights_[subject_index][found.terms]
        return strongest(self.lexicon_.words[found.words], pulls, found.rows, len(texts))

    def to_stored(self) -> Stored:
        arrays: dict[str, NDArray[Any]] = {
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


def _tf_idf(lexicon: Lexicon, texts: Sequence[str]) -> tuple[Any, NDArray[np.float64]]:
    """Rows of length 1, in which a term counts once however often it comes; and the idf."""
    from scipy.sparse import csr_array

    found = lexicon.find(texts)
    idf = idf_of(np.bincount(found.terms, minlength=lexicon.term_count), len(texts))
    rows = csr_array((idf[found.terms], found.terms, found.offsets), (len(texts), len(idf)))
    return unit_rows(rows), idf
