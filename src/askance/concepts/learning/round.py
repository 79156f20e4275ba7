"""The state of the loop after it has labelled its topics."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from askance.concepts.learning.knowledge import ENOUGH, Knowledge, Marks
from askance.concepts.learning.mapping import Matrix, TopicMap
from askance.concepts.learning.thresholds import best_f1
from askance.topics import AdaptiveLDA

_RAREST_TO_TUNE = 10
_AMPLE_SHARE = 0.05  # Of the documents. In a small corpus, that is enough examples.
_FURTHEST_REACH = 4  # Documents guessed, for each example.


@dataclass
class Round:
    topics: AdaptiveLDA
    shares: Matrix  # Documents by topics, inferred without the documents' labels.
    map: TopicMap
    known: Knowledge

    @cached_property
    def scores(self) -> Matrix:
        return self.map(self.shares)

    @cached_property
    def thresholds(self) -> Matrix:
        """A classifier's own; for other scores, tuned on the labels where there are enough."""
        rows, truth = self.known.labelled, self.known.truth
        if self.map.bias is not None:
            return np.full(truth.shape[1], 0.5)
        return np.array(
            [
                best_f1(scores, wanted)[1] if wanted.sum() >= _RAREST_TO_TUNE else 0.25
                for scores, wanted in zip(self.scores[rows].T, truth[rows].T, strict=True)
            ]
        )

    def decide(self, scores: Matrix) -> Marks:
        if self.known.exclusive:
            return np.asarray(scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1]))
        return scores >= self.thresholds

    @cached_property
    def guesses(self) -> Marks:
        """The model's labels, for the documents that people have not labelled."""
        is_open = ~self.known.labelled & (self.topics.state_.corpus.lengths > 0)
        found = (self.decide(self.scores) & self.known.is_taught) | self.known.examples
        return np.asarray(found & is_open[:, None])

    @cached_property
    def has_few_hints(self) -> NDArray[np.bool_]:
        enough = min(ENOUGH, _AMPLE_SHARE * len(self.shares))
        return np.asarray(self.known.rests_on_hints & (self.known.examples.sum(axis=0) < enough))

    @cached_property
    def is_held(self) -> NDArray[np.bool_]:
        """For each concept, whether only its seeds may find it.

        Seeds too rare to shape a topic get whichever theme their documents lean to, and the
        guesses then follow that theme.
        """
        known = self.known
        has_drifted = self.guesses.sum(axis=0) > _FURTHEST_REACH * known.examples.sum(axis=0)
        is_unsure = self.has_few_hints | (known.rests_on_hints & has_drifted)
        return np.asarray(~known.is_taught | is_unsure)

    @cached_property
    def kept_guesses(self) -> Marks:
        return np.asarray(self.guesses & (self.known.examples | ~self.is_held))

    @cached_property
    def overlap(self) -> Matrix:
        """Topics by concepts: how much of each topic lies in each concept's examples."""
        return np.asarray(self.shares.T @ self.known.examples)
