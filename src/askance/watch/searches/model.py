"""The probability that a search lies outside a profile, from its query and results together."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.files.documents import label_key
from askance.files.models import Stored
from askance.watch.events import Event, Profile
from askance.watch.judgement import Judgement
from askance.watch.searches.calibration import Blend, Floats, softmax
from askance.watch.searches.categories import Categories
from askance.watch.searches.classifier import TextClassifier
from askance.watch.searches.electorate import Electorate
from askance.watch.searches.evidence import Blends, Experts, learn, opinions_of
from askance.watch.searches.meaning import Embed, Network
from askance.watch.searches.reasons import Reading, judgement
from askance.watch.searches.retrieval import EmbeddedIndex, Failed, Hit, Retriever, results_of
from askance.watch.searches.taxonomy import Taxonomy, implied_taxonomy
from askance.watch.searches.voting import Kin, Voting, verdict

MOST_CATEGORIES = 500
_BATCH = 500


class SearchModel:
    """`embeddings` is a source for `concepts.embeddings.Embedder`, which `offline` never fetches.

    `retriever` replaces the index of the training documents. It is not stored.
    `voting` chooses Platt's vote in place of the default method.
    """

    def __init__(
        self,
        *,
        embeddings: str | None = None,
        offline: bool = False,
        retriever: Retriever | None = None,
        voting: Voting | None = None,
    ) -> None:
        self.embeddings = embeddings
        self.offline = offline
        self.retriever = retriever
        self.voting = voting

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable[object],
        *,
        taxonomy: Taxonomy | None = None,
        ids: Iterable[object] | None = None,
    ) -> Self:
        """`ids` are those by which logs name these documents among a search's results."""
        texts, written = list(texts), [str(label).strip() for label in labels]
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
        self.electorate_ = Electorate.fit(texts, self.experts_, self.blends_.hit)
        self.kin_ = Kin.of(self.categories_, self.taxonomy_, self.electorate_.related)
        self.collection_: EmbeddedIndex | None = None
        return self

    def index(self, texts: Iterable[str], ids: Iterable[object] | None = None) -> Self:
        """From now on search these documents, which need no labels, and not the training ones."""
        texts = list(texts)
        self.collection_ = EmbeddedIndex(texts, [""] * len(texts) if ids is None else ids)
        classes, counts = self.electorate_.classify(texts, self.experts_, self.blends_.hit)
        self.electorate_ = self.electorate_._replace(classes=classes, counts=counts)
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
        batches = (events[first : first + _BATCH] for first in range(0, len(events), _BATCH))
        return [reading for batch in batches for reading in self._read(batch)]

    def judge_readings(
        self, readings: Sequence[Reading], profiles: Sequence[Profile]
    ) -> list[Judgement]:
        wanted = [tuple(profile.categories) for profile in profiles]
        every = np.arange(len(self.categories_))
        inside = {names: np.isin(every, self.names_.numbers(names)) for names in set(wanted)}
        return [
            self._judgement(reading, inside[names])
            if names
            else Judgement.undetermined("The profile names no category.")
            for reading, names in zip(readings, wanted, strict=True)
        ]

    def share_of(self, readings: Sequence[Reading], categories: Iterable[str]) -> Floats:
        numbers = self.names_.numbers(categories)
        return np.array([0 if one.doubt else one.probabilities[numbers].sum() for one in readings])

    def predict_proba(self, texts: Sequence[str]) -> Floats:
        """Documents' probabilities by their words alone, in the order of `categories_`."""
        return self.blends_.hit(*self.experts_.of_texts(texts, None))

    def stored(self) -> Stored:
        classifier, network, index, labels = self.experts_
        collection = self.collection_.stored() if self.collection_ else Stored({}, {})
        settings = {
            "categories": self.categories_,
            "taxonomy": self.taxonomy_,
            "embeddings": self.embeddings,
            "voting": asdict(self.voting) if self.voting else None,
            "collection": collection.settings,
            "index": (stored_index := index.stored()).settings,
        }
        parts = {
            "classifier": classifier.arrays(),
            "index": stored_index.arrays,
            "collection": collection.arrays,
            "electorate": self.electorate_._asdict(),
            "network": network._asdict() if network else {},
            **{name: blend._asdict() for name, blend in self.blends_._asdict().items()},
        }
        arrays = {f"{part}/{name}": parts[part][name] for part in parts for name in parts[part]}
        return Stored(settings, {"labels": labels, **arrays})

    def restore(self, stored: Stored) -> Self:
        def part(name: str) -> dict[str, NDArray[Any]]:
            paths = (path for path in arrays if path.startswith(f"{name}/"))
            return {path.partition("/")[2]: arrays[path] for path in paths}

        settings, arrays = stored
        self.categories_, self.taxonomy_ = settings["categories"], settings["taxonomy"]
        self.names_ = Categories(self.categories_, self.taxonomy_)
        self.embeddings = settings["embeddings"]
        self.experts_ = Experts(
            TextClassifier().restore(part("classifier")),
            Network(**part("network")) if self.embeddings else None,
            EmbeddedIndex.restore(Stored(settings["index"], part("index"))),
            arrays["labels"],
        )
        self.blends_ = Blends(*(Blend(**part(name)) for name in Blends._fields))
        self.voting = self.voting or (Voting(**settings["voting"]) if settings["voting"] else None)
        self.electorate_ = Electorate(**part("electorate"))
        self.kin_ = Kin.of(self.categories_, self.taxonomy_, self.electorate_.related)
        collection = Stored(settings["collection"], part("collection"))
        self.collection_ = EmbeddedIndex.restore(collection) if collection.settings else None
        return self

    def _judgement(self, reading: Reading, inside: NDArray[Any]) -> Judgement:
        if not self.voting or reading.ballots is None:
            return judgement(reading, inside, self.categories_)
        if reading.note:
            return Judgement.undetermined(reading.note)
        allowed = {self.categories_[number] for number in np.flatnonzero(inside)}
        outside = float(reading.probabilities[~inside].sum())
        return verdict(reading.ballots, outside, self.categories_, allowed, self.kin_, self.voting)

    def _retrieve(self, searches: Sequence[Event]) -> list[list[Hit]]:
        if isinstance(self.retriever, EmbeddedIndex):  # Nothing would be known of its rows.
            raise AskanceError("To search another collection, give its texts to `index`.")
        if not self.collection_ or self.retriever:
            return results_of(searches, self.retriever or self.experts_.retriever)
        is_legible = self.electorate_.classes[:, 0] >= 0
        return [
            [hit for hit in hits if hit.row is None or is_legible[hit.row]]
            for hits in results_of(searches, self.collection_)
        ]

    def _read(self, events: Sequence[Event]) -> list[Reading]:
        texts = [event.query or event.text for event in events]
        is_search = np.array([bool(event.query or not event.text) for event in events])
        searches = [event for event, wanted in zip(events, is_search, strict=True) if wanted]
        found = iter(self._retrieve(searches))
        results = [next(found) if wanted else [] for wanted in is_search]
        labels = self.electorate_.classes[:, 0] if self.collection_ else self.experts_.labels
        tallies = self.experts_._replace(labels=labels).tally(results, self._classified(results))
        opinions, lengths = self.experts_.of_texts(texts, self.embed)
        has_words, has_hits = lengths > 0, tallies[:, :, 0].sum(axis=1) > 0
        is_own = np.array(list(map(self._is_own, events, results)))

        blends, of_hits = self.blends_, opinions_of(tallies)
        by_query, by_hits = (
            blends.query(opinions, lengths),
            blends.results(of_hits[..., :1], lengths),
        )
        cases = [
            (~is_search, blends.document(opinions, lengths)),
            (~has_hits, by_query),
            (~has_words, by_hits),
            (is_own, blends.search(np.dstack([opinions, of_hits]), lengths)),
        ]
        # Nothing tells how far another engine's results repeat the query, so each has half a say.
        pooled = softmax(np.log(by_query * by_hits + 1e-300) / 2)
        chances = np.select([when[:, None] for when, _ in cases], [p for _, p in cases], pooled)

        readings = []
        words, vague = self.experts_.telling_words(texts, chances), self.experts_.is_vague(chances)
        for row, hits in enumerate(results):
            doubt = ""
            if not (has_words[row] or has_hits[row]):
                doubt = "It has no telling word that the model knows"
                doubt += ", and no result to go by." if is_search[row] else "."
            elif vague[row]:
                doubt = "It points to no category in particular."
            note = f"Its results are missing: {hits.reason}" if isinstance(hits, Failed) else ""
            readings.append(Reading(chances[row], words[row], tallies[row, :, 0], doubt, note))
        if self.voting:
            ballots = self.electorate_.ballots(results, self.experts_, self.blends_.hit)
            for row in np.flatnonzero(is_search).tolist():
                readings[row] = readings[row]._replace(ballots=ballots[row])
        return readings

    def _is_own(self, event: Event, hits: Sequence[Hit]) -> bool:
        """Whether the hits come from searching the training documents. A log's all score 1."""
        is_recorded = event.result_ids and all(hit.score == 1 for hit in hits)
        return not (self.retriever or self.collection_ or event.result_texts or is_recorded)

    def _classified(self, results: Sequence[Sequence[Hit]]) -> dict[str, Floats]:
        texts = list({hit.text for hits in results for hit in hits if hit.row is None})
        opinions, lengths = self.experts_.of_texts(texts, None)
        chances = self.blends_.hit(opinions, lengths) * (lengths > 0)[:, None]
        return dict(zip(texts, chances, strict=True))
