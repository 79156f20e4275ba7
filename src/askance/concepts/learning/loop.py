"""The loop that steers topics toward concepts (the thesis's Algorithm 1)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from scipy.special import xlogy

from askance.concepts.learning import graph, stopping
from askance.concepts.learning.knowledge import Knowledge, Marks
from askance.concepts.learning.mapping import ByClassifier, Mapper, Matrix, word_counts
from askance.concepts.learning.round import Round
from askance.concepts.learning.updates import SelfTraining, Update
from askance.errors import AskanceError
from askance.estimators import keeping_earlier_fit
from askance.topics import AdaptiveLDA, TextRules, Topic
from askance.topics.inputs import CorpusReader

_NOVEL_SHARE, _NOVEL_COHERENCE, _NOVEL_LIFT = 0.01, 0.1, 0.8


@dataclass
class ConceptLoop:
    """Each round trains the topics, maps them to concepts, and applies the `updates`.

    steering: how labels act on a document's topics: as a prior, as a limit, or not at all. By
        default they are a limit only if most documents have one.
    concept_topics: how many topics are shared out among the concepts, by `allotment`.
    free_topics: how many belong to no concept. By default, up to 30, as the corpus allows.
    measure: the loop stops when this gains less than the share `tolerance`, or after `rounds`:
        by default 4, or 1 if every document is labelled.
    """

    steering: Literal["soft", "hard", "none"] | None = None
    concept_topics: int | None = None
    free_topics: int | None = None
    allotment: graph.Allotment = "equal"
    inverse_allotment: bool = False
    mapper: Mapper = field(default_factory=ByClassifier)
    updates: Sequence[Update] = (SelfTraining(),)
    measure: stopping.Measure = stopping.coherence
    tolerance: float = 0.001
    rounds: int | None = None
    sweeps: int = 40
    label_strength: float = 50
    text_rules: TextRules = field(default_factory=TextRules)
    threads: int | None = None
    seed: int = 0
    history: list[float] = field(default_factory=list, init=False)
    _last: Round | None = field(default=None, init=False, repr=False)

    def fit(
        self, X: Any, known: Knowledge, on_round: Callable[[Round], None] = lambda _: None
    ) -> Self:
        """`X` is whatever a topic model takes, in the order of `known.labels`."""
        topics, history = self._first_topics(X, known), list[float]()
        rounds = self.rounds or (1 if known.labelled.all() else 4)
        with keeping_earlier_fit(self):
            self.history = history
            while True:
                shares = topics.transform(topics.state_.corpus)
                self._last = Round(topics, shares, self.mapper(topics, shares, known), known)
                history.append(self.measure(self._last))
                on_round(self._last)
                gain = np.diff(history[-2:]) / max(abs(history[-1]), 1e-12)
                if len(history) >= rounds or (gain < self.tolerance).any():
                    return self
                for update in self.updates:
                    update(self._last)
                topics.train(self.sweeps)

    @property
    def last(self) -> Round:
        if self._last is None:
            raise AskanceError("This ConceptLoop has not been fitted. Call fit first.")
        return self._last

    def predict_proba(self, X: Any) -> Matrix:
        """Scores from topics alone, as documents by concepts."""
        return self.last.map(self.last.topics.transform(X))

    def predict(self, X: Any) -> Marks:
        return self.last.decide(self.predict_proba(X))

    def concept_words(self, count: int = 10) -> dict[str, list[str]]:
        """The words that most set each concept's documents apart, by people's labels and the
        loop's."""
        round = self.last
        counts = word_counts(round.topics, round.known.truth | round.kept_guesses)
        overall = round.topics.state_.word_counts().sum(axis=1) + 1
        expected = np.outer(counts.sum(axis=1), overall / overall.sum())
        spelled, weights = round.topics.vocabulary_, xlogy(counts, (counts + 1) / (expected + 1))
        return {
            concept: [spelled[word] for word in np.argsort(-row)[:count] if row[word] > 0]
            for concept, row in zip(round.known.concepts, weights, strict=True)
        }

    def proposals(self) -> list[Topic]:
        """Coherent themes that every concept's examples avoid, the largest first."""
        round = self.last
        usual = round.shares.mean(axis=0) * round.known.examples.sum(axis=0).clip(1)[:, None]
        lifts = (round.overlap / usual.T).max(axis=1)
        novel = [
            topic
            for topic, lift in zip(round.topics.topics(), lifts, strict=True)
            if topic.name is None and lift < _NOVEL_LIFT
            if topic.share >= _NOVEL_SHARE and (topic.coherence or 0) >= _NOVEL_COHERENCE
        ]
        return sorted(novel, key=lambda topic: -topic.share)

    def _first_topics(self, X: Any, known: Knowledge) -> AdaptiveLDA:
        total, rows = max(self.concept_topics or 0, len(known.concepts)), known.labelled
        counts = None
        if self.allotment == "confusion":
            reader = CorpusReader(self.text_rules)
            counts = reader.extend(X).counts(len(reader.words))[rows]
        sizes = graph.allot(
            total, known.truth[rows], counts, self.allotment, self.inverse_allotment
        )
        seeds = known.topic_seeds()
        forbidden: dict[Any, list[str]] = {}
        for words, concept, _, misfits in known.answers:
            if concept is not None:
                seeds.setdefault(concept, []).extend(w for w in words if w not in misfits)
                forbidden.setdefault(concept, []).extend(misfits)
        # Topics that outnumber the themes cut them into pieces, which a seed does not reach.
        free = min(max(10, 30 - total), int(np.sqrt(len(rows)) / 4) + 1)
        is_hard = self.steering == "hard" if self.steering else rows.mean() > 0.5
        model = AdaptiveLDA(
            total + (free if self.free_topics is None else self.free_topics),
            label_topics=dict(zip(known.concepts, sizes, strict=True)),
            label_strength=None if is_hard else self.label_strength,
            seeds=dict[Any, Any](seeds),
            forbidden=forbidden,
            sweeps=2 * self.sweeps,
            text_rules=self.text_rules,
            threads=self.threads,
            random_state=self.seed,
        )
        labels = [[known.concepts[c] for c in np.flatnonzero(row)] for row in known.examples]
        return model.fit(X, None if self.steering == "none" else labels)
