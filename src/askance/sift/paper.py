"""Miniter's detector: a random forest over the topic shares of long posts.

Its methods import the topic engine themselves, so that the default detector never waits for it.
"""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING, Self

import numpy as np

from askance.files.models import Stored
from askance.files.trees import TREE_ARRAYS, are_sound, sum_of_trees, tree_arrays
from askance.sift.base import BaseDetector, Labels, Scores, strongest
from askance.text import tokens

if TYPE_CHECKING:
    from askance.topics import TopicModel


class PaperDetector(BaseDetector):
    """Learns from the posts of more than `min_words` words, and scores posts of any length."""

    topics_: "TopicModel"

    def __init__(
        self, n_topics: int = 20, *, min_words: int = 200, trees: int = 100, random_state: int = 0
    ) -> None:
        self.n_topics, self.min_words = n_topics, min_words
        self.trees, self.random_state = trees, random_state

    def fit(
        self, texts: Sequence[str], labels: Labels, *, forums: Sequence[str] | None = None
    ) -> Self:
        from sklearn.ensemble import RandomForestClassifier

        from askance.topics import LDA

        table = self._take_labels(len(texts), labels, forums)
        long = np.array([len(tokens.split(text)) > self.min_words for text in texts], bool)
        texts, table = list(compress(texts, long)), table[:, long]
        self._require_both_sides(table, f"of more than {self.min_words} words")
        self.topics_ = LDA(self.n_topics, random_state=self.random_state).fit(texts)
        self.topics_.reader_.excerpts = [""] * len(texts)  # A shared model should quote nobody.
        shares = self.topics_.transform(texts)
        forest = RandomForestClassifier(self.trees, random_state=self.random_state)
        self.forests_ = [
            tree_arrays(forest.fit(shares[row >= 0], row[row >= 0]).estimators_) for row in table
        ]
        # How much more of each topic a subject's posts have than the others.
        self.leanings_ = np.array(
            [shares[row == 1].mean(0) - shares[row == 0].mean(0) for row in table]
        )
        return self

    def scores(self, texts: Sequence[str]) -> Scores:
        """The share of the trees that vote for each subject."""
        corpus = self.topics_.encode(texts)
        known, scores = corpus.lengths > 0, np.zeros((len(texts), len(self.subjects_)))
        if known.any():
            shares = self.topics_.transform(corpus)[known]
            for column, forest in enumerate(self.forests_):
                scores[known, column] = sum_of_trees(forest, shares) / len(forest["roots"])
        return scores

    def words(self, texts: Sequence[str], subject_index: int = 0) -> list[list[str]]:
        """The forest sees no words, so these are the ones that belong to the subject's topics."""
        counts = self.topics_.components_
        pulls = self.leanings_[subject_index] @ (counts / counts.sum(0))
        used = self.topics_.encode(texts).counts(len(pulls))
        spelled = np.array(self.topics_.vocabulary_, object)
        return strongest(spelled, used.indices, pulls[used.indices], used.indptr)

    def to_stored(self) -> Stored:
        from askance.topics import storage

        topics = storage.to_stored(self.topics_)
        arrays = {**topics.arrays, "leanings": self.leanings_}
        for number, forest in enumerate(self.forests_):
            arrays |= {f"forest{number}/{name}": array for name, array in forest.items()}
        return Stored({"topics": topics.settings}, arrays)

    def restore(self, stored: Stored) -> None:
        from askance.topics import storage

        self.topics_ = storage.from_stored(Stored(stored.settings["topics"], stored.arrays))
        self.leanings_ = stored.arrays["leanings"].reshape(len(self.subjects_), self.n_topics)
        self.forests_ = [
            {name: stored.arrays[f"forest{number}/{name}"] for name in TREE_ARRAYS}
            for number in range(len(self.subjects_))
        ]
        if not all(are_sound(forest, len(self.topics_.topic_ids_)) for forest in self.forests_):
            raise ValueError("its trees do not fit together")
