"""From events to readings: retrieve the results, and weigh whatever evidence there is."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from askance.errors import AskanceError
from askance.watch.events import Event
from askance.watch.searches import holdings
from askance.watch.searches.calibration import Floats
from askance.watch.searches.evidence import Blends, Experts, opinions_of
from askance.watch.searches.meaning import Embed
from askance.watch.searches.reasons import Reading
from askance.watch.searches.result_classifier import ResultClassifier
from askance.watch.searches.retrieval import EmbeddedIndex, Failed, Hit, Retriever, results_of
from askance.watch.searches.terms import content_words
from askance.watch.searches.vagueness import is_diffuse, only_asks


class SearchReader(NamedTuple):
    experts: Experts
    blends: Blends
    result_classifier: ResultClassifier
    collection: EmbeddedIndex | None
    retriever: Retriever | None
    embed: Embed | None
    with_ballots: bool

    def read(self, events: Sequence[Event]) -> list[Reading]:
        texts = [event.query or event.text for event in events]
        is_search = np.array([bool(event.query or not event.text) for event in events])
        searches = [event for event, wanted in zip(events, is_search, strict=True) if wanted]
        retrieved = iter(self._retrieve(searches))
        results = [next(retrieved) if wanted else [] for wanted in is_search]
        labels = self.result_classifier.classes[:, 0] if self.collection else self.experts.labels
        tallies = self.experts._replace(labels=labels).tally(results, self._classified(results))
        opinions, lengths = self.experts.of_texts(texts, self.embed)
        has_words, has_hits = lengths > 0, tallies[:, :, 0].sum(axis=1) > 0
        is_recorded = np.array(list(map(_is_recorded, events, results)))
        is_own = ~is_recorded & (not (self.retriever or self.collection))

        chances = self._weighed(opinions, lengths, tallies, is_search, is_own)

        readings = []
        words = self.experts.telling_words(texts, chances)
        vague = self._only_ask(texts) & ~(has_hits & is_recorded)  # Those may tell by themselves.
        vague |= is_diffuse(chances, self.experts.labels)
        is_typical = holdings.are_typical(texts, chances, self.experts.classifier)
        found = partial(holdings.is_found, self.collection or self.experts.retriever, labels)
        for row, hits in enumerate(results):
            doubt = ""
            if not (has_words[row] or has_hits[row]):
                doubt = "It has no telling word that the model knows"
                doubt += ", and no result to go by." if is_search[row] else "."
            elif vague[row]:
                doubt = "It points to no category in particular."
            note = f"Its results are missing: {hits.reason}" if isinstance(hits, Failed) else ""
            is_held = not is_search[row] or (
                not doubt
                and (
                    is_recorded[row]
                    or is_typical[row]
                    or found(texts[row], lengths[row], chances[row], hits)
                )
            )
            reading = Reading(chances[row], words[row], tallies[row, :, 0], doubt, note)
            readings.append(reading._replace(is_held=bool(is_held)))
        if self.with_ballots:
            ballots = self.result_classifier.ballots(results, self.experts, self.blends.hit)
            for row in np.flatnonzero(is_search).tolist():
                readings[row] = readings[row]._replace(ballots=ballots[row])
        return readings

    def _only_ask(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        unread: set[str] = set()
        if not (self.embed or self.retriever or self.collection):  # These read unknown words too.
            words = list({word for text in texts for word in content_words(text)})
            unread.update(compress(words, ~self.experts.classifier.knows(words)))
        return np.array([only_asks(text, unread) for text in texts])

    def _weighed(
        self,
        opinions: Floats,
        lengths: NDArray[Any],
        tallies: Floats,
        is_search: NDArray[np.bool_],
        is_own: NDArray[np.bool_],
    ) -> Floats:
        """Each event's probabilities, from the blend that was calibrated for its evidence."""
        blends, of_hits = self.blends, opinions_of(tallies)
        by_query, by_hits = (
            blends.query(opinions, lengths),
            blends.results(of_hits[..., :1], lengths),
        )
        cases = [
            (~is_search, blends.document(opinions, lengths)),
            (tallies[:, :, 0].sum(axis=1) == 0, by_query),
            (lengths == 0, by_hits),
            (is_own, blends.search(np.dstack([opinions, of_hits]), lengths)),
        ]
        # Nothing tells how far another engine's results repeat the query, so each has half a say.
        pooled = softmax(np.log(by_query * by_hits + 1e-300) / 2, axis=1)
        return np.select([when[:, None] for when, _ in cases], [p for _, p in cases], pooled)

    def _retrieve(self, searches: Sequence[Event]) -> list[list[Hit]]:
        if isinstance(self.retriever, EmbeddedIndex):  # Nothing would be known of its rows.
            raise AskanceError("To search another collection, give its texts to `index`.")
        if not self.collection or self.retriever:
            return results_of(searches, self.retriever or self.experts.retriever)
        is_legible = self.result_classifier.classes[:, 0] >= 0
        return [
            [hit for hit in hits if hit.row is None or is_legible[hit.row]]
            for hits in results_of(searches, self.collection)
        ]

    def _classified(self, results: Sequence[Sequence[Hit]]) -> dict[str, Floats]:
        texts = list({hit.text for hits in results for hit in hits if hit.row is None})
        opinions, lengths = self.experts.of_texts(texts, None)
        chances = self.blends.hit(opinions, lengths) * (lengths > 0)[:, None]
        return dict(zip(texts, chances, strict=True))


def _is_recorded(event: Event, hits: Sequence[Hit]) -> bool:
    """Whether the hits are the log's own. Those that it names by id all score 1."""
    return bool(event.result_texts or (event.result_ids and all(hit.score == 1 for hit in hits)))
