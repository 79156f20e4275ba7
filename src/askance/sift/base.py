"""What every detector does."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from askance.errors import AskanceError
from askance.estimators import Classifier
from askance.files.models import Stored
from askance.store.jit import hot

# For each subject, one value a text: 1 in, 0 out, -1 left out. A lone subject needs no name.
Labels = Mapping[str, ArrayLike] | ArrayLike
Scores = NDArray[np.float64]
WORDS = 5


class BaseDetector(Classifier):
    """A text scores the same alone or in any batch, and 0 if none of its words is known."""

    threshold = 0.5
    subjects_: list[str]
    forums_: dict[str, dict[str, list[str]]]  # By subject: "in", "out" and "mixed".

    @abstractmethod
    def fit(
        self, texts: Sequence[str], labels: Labels, *, forums: Sequence[str] | None = None
    ) -> Self: ...

    @abstractmethod
    def scores(self, texts: Sequence[str]) -> Scores:
        """From 0 to 1, with a row for each text and a column for each subject."""

    def matches(self, scores: Scores) -> NDArray[np.bool_]:
        return np.asarray(scores) > self.threshold

    @property
    def classes_(self) -> NDArray[np.intp]:
        return np.arange(2)

    def predict_proba(self, texts: Sequence[str]) -> Scores:
        """Of a detector with one subject: a column for out, and one for in."""
        if len(self.subjects_) > 1:
            raise AskanceError("This detector has several subjects. Use `scores` and `matches`.")
        scores = self.scores(list(texts))
        return np.hstack([1 - scores, scores])

    def predict(self, texts: Sequence[str]) -> NDArray[np.intp]:
        """Of a detector with one subject: 1 for each text that matches, and otherwise 0."""
        return self.matches(self.predict_proba(texts)[:, 1]).astype(np.intp)

    @abstractmethod
    def words(self, texts: Sequence[str], subject_index: int = 0) -> list[list[str]]:
        """The words that speak most for the subject in each text, strongest first."""

    @abstractmethod
    def to_stored(self) -> Stored: ...

    @abstractmethod
    def restore(self, stored: Stored) -> None:
        """Undoes `to_stored`, once `subjects_` is set. Raises ValueError if that cannot be."""

    def _take_labels(
        self, count: int, labels: Labels, forums: Sequence[str] | None
    ) -> NDArray[np.int8]:
        """Notes the subjects and their forums, and gives a row of labels for each subject."""
        if not isinstance(labels, Mapping):
            labels = {"subject": labels}
        if not labels:
            raise AskanceError('Name at least one subject, as in {"security": [1, 0]}.')
        if forums is not None and len(forums) != count:
            raise AskanceError(f"There are {count:,} texts, but forums for {len(forums):,}.")
        rows = [np.asarray(row) for row in labels.values()]
        for subject, row in zip(labels, rows, strict=True):
            if row.shape != (count,) or not np.isin(row, (1, 0, -1)).all():
                raise AskanceError(f"{subject!r} needs a label of 1, 0 or -1 for each text.")
        self.subjects_ = list(labels)
        self.forums_ = {
            subject: _sides(row, forums) for subject, row in zip(labels, rows, strict=True)
        }
        return np.array(rows, np.int8)

    def _require_both_sides(self, table: NDArray[np.int8], usable: str) -> None:
        for subject, row in zip(self.subjects_, table, strict=True):
            for label, side in [(1, "in"), (0, "outside")]:
                if label not in row:
                    raise AskanceError(f"There is no post {usable} {side} the subject {subject!r}.")


def strongest(
    spellings: NDArray[Any], words: NDArray[Any], pulls: NDArray[Any], offsets: NDArray[Any]
) -> list[list[str]]:
    """For each text, its words of greatest pull. None is slight beside the first."""
    chosen, ends = np.empty(WORDS * len(offsets), np.int64), np.zeros(len(offsets), np.int64)
    _choose_words(words, pulls, offsets, chosen, ends)
    kept = spellings[chosen[: ends[-1]]].tolist()
    return [kept[start:end] for start, end in pairwise(ends.tolist())]


@hot
def _choose_words(words: Any, pulls: Any, offsets: Any, chosen: Any, ends: Any) -> None:
    """Each pull that is chosen becomes 0."""
    total = 0
    for row in range(len(offsets) - 1):
        own, least = pulls[offsets[row] : offsets[row + 1]], 0.0
        for _ in range(WORDS):
            best, most = -1, least
            for place, pull in enumerate(own):
                best, most = place if pull > most else best, max(pull, most)
            if best < 0:
                break
            chosen[total], own[best] = words[offsets[row] + best], 0
            total, least = total + 1, max(least, most / 5)
        ends[row + 1] = total


def _sides(labels: NDArray[Any], forums: Sequence[str] | None) -> dict[str, list[str]]:
    named = np.array([] if forums is None else forums, object)
    inside, outside = (set(named[labels[: len(named)] == label]) for label in (1, 0))
    sides = {"in": inside - outside, "out": outside - inside}
    sides["mixed"] = set(named) - (inside ^ outside)
    return {side: sorted(names - {"", None}) for side, names in sides.items()}
