"""Topic models that take labels and other guidance."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from askance.errors import AskanceError
from askance.topics import guidance
from askance.topics.base import OnSweep, TopicModel
from askance.topics.guidance import Label, Labels, Seeds, Words
from askance.topics.state import State

_SECOND_LABEL = 0.25  # The share at which a further label is predicted.


class LabelledModel(TopicModel):
    """Each item of `y` is a label, several, a mapping from label to confidence, or None."""

    label_strength: float | None = None

    @property
    def classes_(self) -> NDArray[Any]:
        labels = list(self._fitted().label_topics)
        return np.array(labels, object if len(set(map(type, labels))) > 1 else None)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each label's share, in the order of `classes_`. Labels split the topics they share."""
        return self.label_shares(np.asarray(self.transform(X)))

    def label_shares(self, topic_shares: NDArray[np.float64]) -> NDArray[np.float64]:
        state = self._fitted()
        if not state.label_topics:
            raise AskanceError("The model has no labels. Give some to fit.")
        columns = [[state.column(id) for id in ids] for ids in state.label_topics.values()]
        owners = np.bincount(np.concatenate(columns), minlength=len(state.ids))
        parts = topic_shares / owners.clip(1)
        shares = np.column_stack([parts[:, own].sum(axis=1) for own in columns])
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def predict(self, X: Any) -> Any:
        """Each document's best label or, if training documents had several, a list of labels."""
        shares = self.predict_proba(X)
        if not self.state_.multi_label:
            return self.classes_[shares.argmax(axis=1)]
        return self.likely_labels(shares)

    def likely_labels(self, shares: NDArray[np.float64]) -> list[list[Label]]:
        labels = self.classes_.tolist()
        least = _SECOND_LABEL if self.state_.multi_label else np.inf
        return [
            [labels[best], *(labels[other] for other in rest if row[other] >= least)]
            for row, (best, *rest) in zip(shares, np.argsort(-shares, kind="stable"), strict=True)
        ]

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        # Or cross-validation would not stratify, and could test on labels that it never saw.
        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags

    def _label(self, state: State, y: Any, documents: NDArray[np.intp]) -> None:
        guidance.label_documents(state, documents, guidance.read_labels(y), self.label_strength)

    def _label_all(
        self, state: State, labels: list[Labels], topics: dict[Label, list[int]]
    ) -> None:
        state.label_topics = topics
        guidance.name_after_labels(state)
        guidance.label_documents(state, np.arange(len(state.corpus)), labels, self.label_strength)


@dataclass(eq=False, repr=False, kw_only=True)
class LabeledLDA(LabelledModel):
    """Topics belong to labels, and a document uses only those of its own labels.

    `background_topics` are open to every document, and an unlabelled document may use any topic.
    `TopicModel` describes the other parameters.
    """

    topics_per_label: int = 1
    background_topics: int = 0

    def fit(self, X: Any, y: Any = None, *, on_sweep: OnSweep = None) -> Self:
        labels = guidance.read_labels([] if y is None else y)
        if not (topics := guidance.allot_topics(labels, {}, self.topics_per_label)):
            raise AskanceError("Labeled LDA needs labels, and no document has one.")
        count = len(topics) * self.topics_per_label + max(self.background_topics, 0)
        state, reader = self._begin(X, count)
        self._label_all(state, labels, topics)
        return self._train_anew(state, reader, on_sweep)


@dataclass(eq=False, repr=False)
class AdaptiveLDA(LabelledModel):
    """LDA under any mix of guidance, which can be changed between rounds of training.

    n_topics: by default, as many as the labels and seeds need; with no labels, at least 20.
    label_topics: for a label, its number of topics or their ids. Labels may share ids.
    label_strength: the prior that a document gives its labels' topics, in tokens. None confines
        it to them, as in Labeled LDA.
    seeds: words for a topic, perhaps each with a strength. The key is an id, a label or a name.
    forbidden, pinned: words that a topic may not hold, and words that only it may hold.
    ignored: words left out of every topic.

    `TopicModel` describes the other parameters.
    """

    n_topics: int | None = None
    _: KW_ONLY
    label_topics: Mapping[Label, int | Sequence[int]] | None = None
    label_strength: float | None = 50.0
    seeds: Seeds | None = None
    forbidden: Words | None = None
    pinned: Words | None = None
    ignored: Collection[str] = ()

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        document_priors: ArrayLike | None = None,
        word_priors: ArrayLike | None = None,
        on_sweep: OnSweep = None,
    ) -> Self:
        """`set_priors` describes the two tables."""
        labels = [] if y is None else guidance.read_labels(y)
        topics = guidance.allot_topics(labels, self.label_topics or {})
        words = self.seeds or {}, self.forbidden or {}, self.pinned or {}, self.ignored
        keys = {*words[0], *words[2]} - {*topics}
        ids = {id for each in topics.values() for id in each}
        ids |= {key for key in keys if isinstance(key, int)}
        needed = max(max(ids, default=-1) + 1, len(ids | keys))
        if self.n_topics is not None and self.n_topics < needed:
            raise AskanceError(f"The labels and seeds need {needed} topics, not {self.n_topics}.")
        count = max(needed, 0 if topics else 20) if self.n_topics is None else self.n_topics
        state, reader = self._begin(X, count, keep=guidance.words_in(*words))
        self._label_all(state, [{}] * len(state.corpus) if y is None else labels, topics)
        guidance.set_priors(state, document_priors, word_priors)
        guidance.guide_words(state, reader.find, *words)
        return self._train_anew(state, reader, on_sweep)

    def relabel(self, y: Any, documents: ArrayLike | None = None) -> Self:
        """Replace the labels of all training documents, or of those with the given numbers."""
        state = self._changing()
        rows = np.arange(len(state.corpus))
        chosen = rows if documents is None else np.asarray(documents, np.intp)
        if not np.isin(chosen, rows).all():
            raise AskanceError(f"The training documents are numbered from 0 to {rows[-1]:,}.")
        self._label(state, y, chosen)
        return self
