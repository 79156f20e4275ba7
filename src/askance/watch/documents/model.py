"""An assignment, learned from the documents that are expected of it."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askance.encoder import default_encoder
from askance.encoder.network import WIDTH
from askance.errors import AskanceError, AskanceWarning
from askance.estimators import Classifier
from askance.files.answers import answer_in
from askance.files.models import Stored
from askance.watch.documents.areas import AreaScore
from askance.watch.documents.counts import (
    NO_WORDS,
    Reading,
    Space,
    commonest,
    listed,
    read_all,
    spellings,
    stems,
    text_of,
)
from askance.watch.documents.topic import BY_CONTRAST, TOPIC, TopicScore, space_of, terms_of
from askance.watch.events import Event, Profile
from askance.watch.judgement import Judgement
from askance.watch.knowledge import FrameReader

MOST_A_SIDE = 1_500  # Fitting inverts a matrix with a row for each document.
_FEW = 10
_ALIKE = "It opens much as the examples do, in other words."


@dataclass(eq=False, repr=False)
class AssignmentModel(Classifier):
    """A document is on-topic only if both its topic and its area are right.

    `reader` finds topics and areas; the default knows places and no ontology. `areas` are by
    default those that the on-topic documents share. With `[]` or `["any"]`, any area will do.
    """

    reader: FrameReader | None = None
    areas: Sequence[str] | None = field(default=None, kw_only=True)

    def fit(self, texts: Iterable[str], on_topic: Iterable[Any] | None = None) -> Self:
        """Without `on_topic`, all the texts are."""
        self.reader_ = self.reader or FrameReader()
        named = [] if "any" in map(str.lower, self.areas or ()) else self.areas
        areas = None if named is None else [self._area(name) for name in named]
        texts, on = _examples(list(texts), on_topic)
        readings = read_all(self.reader_, texts)
        expected = [reading for reading, is_on in zip(readings, on, strict=True) if is_on]
        self.area_ = AreaScore.fit([reading.areas for reading in expected], areas)
        in_area = np.array([self.area_.chance(reading.areas) for reading in readings])
        bags, spelled = [terms_of(reading) for reading in readings], spellings(texts)
        if not any(map(terms_of, expected)):
            raise AskanceError("The on-topic documents name only places, so there is no topic.")
        examples = space_of(bags, spelled), readings, on, in_area
        self.topic_ = TopicScore.fit(*examples)
        self.document_topic_ = self.topic_ if on.all() else TopicScore.fit(*examples, BY_CONTRAST)
        if len(expected) < _FEW:
            message = f"{len(expected)} on-topic documents are few. Levels settle from about 20."
            warnings.warn(message, AskanceWarning, stacklevel=2)
        spread = Counter(term for reading in expected for term in terms_of(reading))
        self.keywords_ = _shown(self._telling(spread), spelled)[:10]
        return self

    def judge(self, events: Sequence[Event], profiles: Sequence[Profile] = ()) -> list[Judgement]:
        readings = read_all(self.reader_, [text_of(event) for event in events])
        chances = np.empty(len(events))
        is_document = np.array([bool(event.text) for event in events], bool)
        for score, rows in ((self.document_topic_, is_document), (self.topic_, ~is_document)):
            chances[rows] = score.chances(list(compress(readings, rows)))
        return list(map(self._judgement, events, readings, chances.tolist()))

    def predict(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        """True for on-topic, and for undetermined."""
        return np.array([not each.is_off for each in self.judge([Event(text=t) for t in texts])])

    @property
    def classes_(self) -> NDArray[np.bool_]:
        return np.array([False, True])

    def stored(self) -> Stored:
        settings = {
            "reader": self.reader_.stored(),
            "area": self.area_._asdict(),
            "calibration": [self.topic_.even, self.topic_.slope],
            "keywords": self.keywords_,
            "terms": self.topic_.space.terms,
            "unseen": self.topic_.space.unseen_weight,
        }
        arrays = {"weights": self.topic_.weights, "rarity": self.topic_.space.weights}
        if (score := self.document_topic_).meaning is not None:
            settings["encoder"] = default_encoder().edition
            settings["documents"] = [score.even, score.slope, score.space.opening_weight]
            arrays["documents"] = np.stack([score.space.weights, score.weights])
            arrays["meaning"] = score.meaning
        return Stored(settings, arrays)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        settings, weights = stored.settings, stored.arrays["weights"]
        model = cls(FrameReader.restore(settings["reader"]))
        model.reader_ = model.reader or FrameReader()
        model.area_, model.keywords_ = AreaScore(**settings["area"]), settings["keywords"]
        space = Space(settings["terms"], stored.arrays["rarity"], settings["unseen"])
        if not weights.shape == space.weights.shape == (len(space.terms),):
            raise ValueError("each term needs one weight")
        even, slope = settings["calibration"]
        model.topic_ = model.document_topic_ = TopicScore(space, weights, even, slope)
        if "documents" in settings:
            if settings["encoder"] != default_encoder().edition:
                raise AskanceError("The model was trained on another encoder. Train it again.")
            even, slope, opening = settings["documents"]
            rarity, weights = stored.arrays["documents"].reshape(2, len(space.terms))
            space = Space(space.terms, rarity, space.unseen_weight, opening)
            meaning = stored.arrays["meaning"].reshape(WIDTH)
            model.document_topic_ = TopicScore(space, weights, even, slope, meaning)
        return model

    def _area(self, name: str) -> str:
        if not (area := self.reader_.area(name)):
            raise AskanceError(f"No area is called {name!r} at the level {self.reader_.level}.")
        return area

    def _judgement(self, event: Event, reading: Reading, topic: float) -> Judgement:
        terms, area = terms_of(reading), self.area_.chance(reading.areas)
        if not terms:
            return Judgement.undetermined(NO_WORDS)
        if not (event.text or reading.areas):
            area = 1.0  # A search is too short for its silence to mean anything.
        if not event.text and area >= 0.5 and not any(map(self.topic_.weight, terms)):
            return Judgement.undetermined("No word of this search is in the examples.")
        spelled = spellings([text_of(event)])
        telling = self._telling(terms)
        topics = [term for term in telling if term.startswith(TOPIC)]
        subject = ""
        if topic >= 0.5:
            words = _shown([term for term in telling if term not in topics], spelled)
            reasons = [f"Its words fit the assignment: {listed(words)}." if words else _ALIKE]
            reasons += [f"So do its topics: {listed(_shown(topics, {}))}."] * bool(topics)
        else:
            foreign = [term for term in commonest(terms) if self.topic_.weight(term) <= 0]
            foreign.sort(key=lambda term: not term.startswith(TOPIC))
            subjects = _shown(foreign or commonest(terms), spelled)
            subject = subjects[0]
            reasons = [
                f"Its words stray from the assignment: {listed(subjects)}.",
                f"Typical of the assignment are: {listed(self.keywords_)}.",
            ]
        if self.area_.areas:
            reasons.insert(0 if area < topic else len(reasons), self.area_.reason(reading.areas))
            if area < min(topic, 0.5) and reading.areas:
                subject = commonest(reading.areas)[0]
        known = sum(term in self.topic_.space.places for term in terms)
        is_held = bool(event.text) or 2 * known > len(terms)
        return Judgement.of(1 - topic * area, reasons, subject)._replace(is_held=is_held)

    def _telling(self, counts: Counter[str]) -> list[str]:
        """The terms that speak for the assignment, the strongest first."""
        strength = {term: self.topic_.weight(term) * count for term, count in counts.items()}
        return sorted((term for term in counts if strength[term] > 0), key=lambda t: -strength[t])


def _shown(terms: Iterable[str], spelled: dict[str, str]) -> list[str]:
    return list(dict.fromkeys(spelled.get(term, term.removeprefix(TOPIC)) for term in terms))


def _examples(
    texts: list[str], on_topic: Iterable[Any] | None
) -> tuple[list[str], NDArray[np.bool_]]:
    """Those with words, and of very many an even sample."""
    answers = [True] * len(texts) if on_topic is None else list(map(answer_in, on_topic))
    if len(answers) != len(texts) or None in answers:
        raise AskanceError("on_topic needs one yes or no for each text.")
    sides: list[list[str]] = [[], []]
    for text, answer in zip(texts, answers, strict=True):
        if stems(text):
            sides[bool(answer)].append(text)
    if len(sides[True]) < 2:
        raise AskanceError("An assignment needs at least 2 different on-topic documents.")
    off, on = (
        [side[at] for at in np.linspace(0, len(side) - 1, min(len(side), MOST_A_SIDE)).astype(int)]
        for side in sides
    )
    return on + off, np.arange(len(on) + len(off)) < len(on)
