"""The probability that a search lies outside a profile, from its query and results together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.estimators import Classifier
from askance.files.batches import batched
from askance.files.documents import label_key
from askance.watch.events import Event, Profile
from askance.watch.judgement import ANY, Judgement
from askance.watch.searches.calibration import Floats
from askance.watch.searches.categories import Categories
from askance.watch.searches.evidence import learn
from askance.watch.searches.inference import SearchReader
from askance.watch.searches.meaning import Embed
from askance.watch.searches.reasons import Reading, judgement
from askance.watch.searches.result_classifier import ResultClassifier
from askance.watch.searches.retrieval import EmbeddedIndex, Retriever
from askance.watch.searches.taxonomy import Taxonomy, implied_taxonomy
from askance.watch.searches.voting import Relations, Voting, verdict

MOST_CATEGORIES = 500
_BATCH = 500
_SUBJECTS_WEIGHED = 3  # A word or two seldom points to one subject alone.


@dataclass(eq=False, repr=False, kw_only=True)
class SearchModel(Classifier):
    """`embeddings` is a source for `concepts.embeddings.Embedder`, which `offline` never fetches.

    `retriever` replaces the index of the training documents. It is not stored.
    `voting` chooses Platt's vote in place of the default method.
    """

    embeddings: str | None = None
    offline: bool = False
    retriever: Retriever | None = None
    voting: Voting | None = None
    # The categories as `fit` was given them. Not stored.
    _labels: Sequence[object] = field(default=(), init=False)

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable[object],
        *,
        taxonomy: Taxonomy | None = None,
        ids: Iterable[object] | None = None,
    ) -> Self:
        """`ids` are those by which logs name these documents among a search's results."""
        texts, labels = list(texts), list(labels)
        written = [str(label).strip() for label in labels]
        ids = [None] * len(texts) if ids is None else list(ids)
        if not len(texts) == len(written) == len(ids):
            raise AskanceError("There must be one label for each document, and one id or none.")
        keys = {label: label_key(label) for label in dict.fromkeys(written)}
        spelling = {key: label for label, key in reversed(keys.items())}
        if not 2 <= len(spelling) <= MOST_CATEGORIES:
            raise AskanceError(
                f"A model needs 2 to {MOST_CATEGORIES} categories, "
                f"and these documents have {len(spelling):,}."
            )
        self.categories_ = [spelling[key] for key in sorted(spelling)]
        given = dict(zip(written, labels, strict=True))
        self._labels = [given[category] for category in self.categories_]
        self.taxonomy_ = {
            parent: [spelling.get(label_key(child), child) for child in children]
            for parent, children in (taxonomy or implied_taxonomy(self.categories_)).items()
        }
        self.names_ = Categories(self.categories_, self.taxonomy_)
        if taxonomy and not any(self.names_.under(parent) for parent in taxonomy):
            raise AskanceError("The taxonomy names none of the documents' categories.")
        numbers = {key: number for number, key in enumerate(sorted(spelling))}
        self.experts_, self.blends_ = learn(
            texts,
            np.array([numbers[keys[label]] for label in written], np.int16),
            ["" if id is None else id for id in ids],
            self.embed,
        )
        self.result_classifier_ = ResultClassifier.fit(texts, self.experts_, self.blends_.hit)
        self.relations_ = Relations.of(
            self.categories_, self.taxonomy_, self.result_classifier_.related
        )
        self.collection_: EmbeddedIndex | None = None
        return self

    def index(self, texts: Iterable[str], ids: Iterable[object] | None = None) -> Self:
        """From now on search these documents, which need no labels, and not the training ones."""
        texts = list(texts)
        self.collection_ = EmbeddedIndex(texts, [""] * len(texts) if ids is None else ids)
        classes, counts = self.result_classifier_.classify(texts, self.experts_, self.blends_.hit)
        self.result_classifier_ = self.result_classifier_._replace(classes=classes, counts=counts)
        return self

    @cached_property
    def embed(self) -> Embed | None:
        if not self.embeddings:
            return None
        from askance.concepts.embeddings import Embedder

        return Embedder(self.embeddings, offline=self.offline)

    def resolve(self, names: Iterable[str]) -> list[str]:
        """The categories that these names stand for. An unknown name is an error."""
        return [self.categories_[number] for number in self.names_.numbers(names)]

    def judge(self, events: Sequence[Event], profiles: Sequence[Profile]) -> list[Judgement]:
        return self.judge_readings(self.read(events), profiles)

    def probability_in(self, events: Sequence[Event], categories: Iterable[str]) -> Floats:
        """How likely each event is to be in one of these categories; 0 if nothing tells."""
        return self.share_of(self.read(events), categories)

    def read(self, events: Sequence[Event]) -> list[Reading]:
        """The slow half of `judge` and `probability_in`, for a caller who wants both."""
        parts = self.experts_, self.blends_, self.result_classifier_, self.collection_
        reader = SearchReader(*parts, self.retriever, self.embed, with_ballots=bool(self.voting))
        # Many people make the same search, which need be read only once.
        keys = [(e.query, e.text, tuple(e.result_ids), tuple(e.result_texts)) for e in events]
        distinct = dict(zip(keys, events, strict=True))
        read = chain.from_iterable(map(reader.read, batched(distinct.values(), _BATCH)))
        readings = dict(zip(distinct, read, strict=True))
        return [readings[key] for key in keys]

    def judge_readings(
        self, readings: Sequence[Reading], profiles: Sequence[Profile]
    ) -> list[Judgement]:
        wanted = [tuple(profile.categories) for profile in profiles]
        prior = np.bincount(self.experts_.labels) / len(self.experts_.labels)
        every = np.arange(len(self.categories_))
        inside = {names: np.isin(every, self.names_.numbers(names)) for names in set(wanted)}
        return [
            self._weighed(self._judgement(reading, inside[names]), reading, inside[names], prior)
            if names
            else Judgement.undetermined("The profile names no category.")
            for reading, names in zip(readings, wanted, strict=True)
        ]

    def share_of(self, readings: Sequence[Reading], categories: Iterable[str]) -> Floats:
        numbers = self.names_.numbers(categories)
        return np.array([0 if one.doubt else one.probabilities[numbers].sum() for one in readings])

    def predict_proba(self, texts: Sequence[str]) -> Floats:
        """Documents' probabilities by their words alone, in the order of `categories_`."""
        return self.blends_.hit(*self.experts_.of_texts(list(texts), None))

    def predict(self, texts: Sequence[str]) -> NDArray[Any]:
        """Each document's likeliest category."""
        return np.asarray(self.classes_[self.predict_proba(texts).argmax(axis=1)])

    @property
    def classes_(self) -> NDArray[Any]:
        return np.array(self._labels or self.categories_)

    def _weighed(
        self, judged: Judgement, reading: Reading, inside: NDArray[Any], prior: Floats
    ) -> Judgement:
        """Dividing by the prior leaves what the event itself says, whatever the profile's size."""
        if not judged.is_off:
            return judged._replace(is_held=reading.is_held)
        chances, share = reading.probabilities, prior @ inside
        own = max(chances @ inside / share, 1e-9)
        ratios = np.where(inside, 0, chances / prior / own)
        best = np.argsort(-ratios)[:_SUBJECTS_WEIGHED].tolist()
        odds = {self.categories_[at]: float(ratios[at]) for at in best if ratios[at] > 1}
        odds |= {ANY: float(ratios @ prior / (1 - share))} if odds else {}
        return judged._replace(odds=odds, is_held=reading.is_held)

    def _judgement(self, reading: Reading, inside: NDArray[Any]) -> Judgement:
        if not self.voting or reading.ballots is None:
            return judgement(reading, inside, self.categories_)
        if reading.note:
            return Judgement.undetermined(reading.note)
        allowed = {self.categories_[number] for number in np.flatnonzero(inside)}
        outside = float(reading.probabilities[~inside].sum())
        return verdict(
            reading.ballots, outside, self.categories_, allowed, self.relations_, self.voting
        )
