"""Choosing questions, and telling how far the answers have got."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from askance.concepts.labelling.inputs import renamed
from askance.concepts.labelling.journal import Answer, Journal
from askance.concepts.learning import selection
from askance.concepts.learning.fitting import enough_rows, study
from askance.concepts.learning.knowledge import Knowledge
from askance.concepts.learning.mapping import ByClassifier
from askance.concepts.learning.round import Round
from askance.concepts.phrases.lexicon import Lexicon
from askance.topics import AdaptiveLDA, Topic

_TOPIC_EVERY, _RANDOM_EVERY = 5, 3  # Questions; documents.
_CURVE_WINDOW, _CURVE_STEP = 20, 5  # Random documents.


class Question(NamedTuple):
    text: str | None
    topic: Topic | None = None
    suggested: Sequence[str] = ()
    is_test: bool = False  # Drawn at random, and so a fair test of the suggestion.

    def answered(self, concepts: Sequence[str] | None, **details: Any) -> Answer:
        words = self.topic.words if self.topic else ()
        return Answer(
            self.text, words, concepts, self.suggested if self.is_test else None, **details
        )


class Point(NamedTuple):
    labels: int
    f1: float
    tests: int


class Session:
    """The next question depends on the journal alone, so an undo brings the earlier one back."""

    def __init__(
        self,
        texts: Sequence[str],
        journal: Journal,
        lexicons: Sequence[Lexicon] = (),
        labels: Sequence[Sequence[str] | None] | None = None,
        *,
        documents: str = "uncertainty",
        topics: str | None = "mass",
        seed: int = 0,
    ) -> None:
        """`documents` and `topics` name strategies. With None, no topic is asked about."""
        self.journal, self._strategies = journal, (documents, topics)
        lexicons, given = renamed(journal, lexicons, labels or [None] * len(texts))
        rows = enough_rows(given, seed)
        self._texts, self._given = [texts[row] for row in rows], [given[row] for row in rows]
        self._start = Knowledge([], self._given, hints=np.zeros((len(rows), 0), bool))
        if any(self._given) or any(lexicon.concepts for lexicon in lexicons):
            self._start = study(self._texts, self._given, lexicons).known
        journal.respell(self._start.concepts)
        count = max(min(30, len(rows) // 5 + 1), len(self._start.concepts) * 3 // 2)
        seeds: dict[Any, Any] = {
            name: each for name, each in self._start.topic_seeds().items() if each
        }
        self._model = AdaptiveLDA(count, seeds=seeds, sweeps=100, random_state=seed)
        self._shares = self._model.fit(self._texts).transform(self._model.state_.corpus)
        self._topics = self._model.topics()

    def over(self, journal: Journal, documents: str, topics: str | None) -> Self:
        """Another person's session, on the topics that this one has fitted."""
        other = copy(self)
        other.journal, other._strategies = journal, (documents, topics)
        journal.respell(self._start.concepts)
        return other

    @property
    def concepts(self) -> list[str]:
        """In the order of their first use, so that each keeps its number."""
        used = (name for answer in self.journal.history for name in answer.concepts or ())
        return list(dict.fromkeys([*self._start.concepts, *used]))

    def next_question(self) -> Question | None:
        answers, round = self.journal.answers, self.current_round()
        asked = {answer.subject for answer in answers}
        for_documents, for_topics = self._strategies
        about_topic = None
        if for_topics:
            order = selection.ranked(selection.TOPICS[for_topics](round), round)
            topics = (self._still_there(self._topics[column]) for column in order)
            about_topic = next(
                (Question(None, t) for t in topics if t.words and tuple(t.words) not in asked), None
            )
        if about_topic and (len(answers) + 1) % _TOPIC_EVERY == 0:
            return about_topic
        documents = sum(answer.text is not None for answer in answers)
        is_test = for_documents == "random" or documents % _RANDOM_EVERY == _RANDOM_EVERY - 1
        strategy = selection.DOCUMENTS["random" if is_test else for_documents]
        rows, people = selection.ranked(strategy(round), round), self.journal.people()
        share = people.index(self.journal.by)  # People at work together get different documents.
        for row in sorted(rows, key=lambda row: row % len(people) != share):
            if (
                (text := self._texts[row]).strip()
                and text not in asked
                and self._given[row] is None
                and self.journal.has_text(text)
            ):
                suggested = np.flatnonzero(round.guesses[row])
                return Question(text, None, [round.known.concepts[c] for c in suggested], is_test)
        return about_topic

    def _still_there(self, topic: Topic) -> Topic:
        """Without whatever has been withdrawn since the topics were fitted."""
        return replace(
            topic,
            words=[word for word in topic.words if self.journal.has_word(word)],
            documents=[d for d in topic.documents if self.journal.has_text(self._texts[d.id - 1])],
        )

    @staticmethod
    def again(answer: Answer) -> Question:
        topic = Topic(-1, None, 0, None, list(answer.words), [], [])
        return Question(answer.text, topic if answer.text is None else None, answer.concepts or ())

    def current_round(self) -> Round:
        answered, concepts = self.journal.labels(), self.concepts
        hints = np.asarray(self._start.hints)
        known = replace(
            self._start,
            concepts=concepts,
            labels=[answered.get(*pair) for pair in zip(self._texts, self._given, strict=True)],
            answers=self.journal.topic_answers(),
            hints=np.pad(hints, [(0, 0), (0, len(concepts) - hints.shape[1])]),
        )
        mapping = ByClassifier()(self._model, self._shares, known)
        return Round(self._model, self._shares, mapping, known)


def learning_curve(journal: Journal) -> list[Point]:
    """Micro-F1 of what was suggested for the latest random documents, before each was answered."""
    final, seen, tests, points = journal.labels(), set[str](), [], []
    for answer in journal.history:
        if answer.text in final and answer.text not in seen:
            seen.add(answer.text)
            if answer.suggested is not None:
                truth, found = set(final[answer.text]), set(answer.suggested)
                tests.append((2 * len(truth & found), len(truth) + len(found)))
                latest = tests[-max(_CURVE_WINDOW, len(tests) // 2) :]
                hits, total = np.sum(latest, axis=0).tolist()
                if len(tests) % _CURVE_STEP == 0 and total:
                    points.append(Point(len(seen), hits / total, len(latest)))
    return points
