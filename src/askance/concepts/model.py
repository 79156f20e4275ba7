"""Finding concepts in texts, by their phrases and by what was learned from labels."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from askance.concepts.embeddings import Embedder
from askance.concepts.mentions import Mention, asserted, quote, spelled, stands_behind
from askance.concepts.phrases.lexicon import Concept, Lexicon
from askance.concepts.phrases.matcher import Span
from askance.concepts.phrases.reader import PhraseReader, Spots
from askance.concepts.phrases.stance import Stance
from askance.concepts.scoring import Clue, Evidence, Scorer
from askance.concepts.terms import Terms
from askance.files.batches import batched
from askance.text.words import Words

_BATCH = 1_000
_STILL_ON_SUBJECT = (Stance.DOUBTED, Stance.DENIED)  # "No refund came" is about refunds.
_SUPPORTED = 0.3  # The score from which a phrase's charge lets learned ones in.


class Reading:
    """A batch of texts, with their words, terms and phrases."""

    def __init__(self, texts: Iterable[str], phrases: PhraseReader, claims: bool) -> None:
        self.words = [Words(text) for text in texts]
        self.terms = Terms.of([words.plain for words in self.words])
        self.spots = [phrases.read(words) for words in self.words]
        columns = {concept: column for column, concept in enumerate(phrases.concepts)}
        self.hints = np.zeros((len(self.words), len(columns)), bool)
        for row, spots in enumerate(self.spots):
            for concept, stance in list(spots):
                if stance in _STILL_ON_SUBJECT and not claims:
                    span = spots.pop((concept, stance))
                    spots.setdefault((concept, stance := Stance.ASSERTED), span)
                if stance is Stance.ASSERTED:
                    self.hints[row, columns[concept]] = True


@dataclass(frozen=True)
class ConceptModel:
    """The scorer's columns are the lexicons' first concepts. Any others have only phrases.

    claims: whether a concept is something asserted, and not only a subject.
    exclusive: whether each text has exactly one.
    decisive: the concepts for which an asserted phrase is enough.
    cautious: whether a charge, a concept of positive weight, needs a phrase that makes some charge.
    """

    lexicons: Sequence[Lexicon]
    scorer: Scorer
    claims: bool
    exclusive: bool
    decisive: Collection[str]
    embedder: Embedder | None = None
    cautious: bool = False

    @cached_property
    def phrases(self) -> PhraseReader:
        return PhraseReader(self.lexicons)

    @property
    def concepts(self) -> Mapping[str, Concept]:
        return self.phrases.concepts

    def extended(self, lexicons: Sequence[Lexicon]) -> Self:
        """With further concepts and phrases. Nothing was learned of those, so they decide."""
        tables = (each for lexicon in lexicons for each in lexicon.concepts.items())
        named = {name for name, table in tables if table.keys() & {"phrases", "seeds"}}
        return replace(
            self, lexicons=[*self.lexicons, *lexicons], decisive={*self.decisive, *named}
        )

    def read(self, text: str) -> list[Mention]:
        return self.read_all([text])[0]

    def read_all(self, texts: Sequence[str]) -> list[list[Mention]]:
        """For each text, each concept at most once in each stance, in the order of the text."""
        return [mentions for batch in batched(texts, _BATCH) for mentions in self._read(batch)]

    def predict(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text's concepts, the surest first."""
        return [asserted(mentions) for mentions in self.read_all(texts)]

    def _read(self, texts: Sequence[str]) -> Iterable[list[Mention]]:
        reading = Reading(texts, self.phrases, self.claims)
        scorer, names = self.scorer, list(self.concepts)
        columns, learned = scorer.table.columns(reading.terms), len(scorer.bias)
        vectors = self.embedder(texts) if self.embedder else np.zeros((len(texts), 0), np.float32)
        log_odds = scorer.log_odds(reading.terms, columns, reading.hints[:, :learned], vectors)
        scores = 0.5 + 0.5 * np.tanh(log_odds / 2)
        rows, concepts = np.nonzero(self._chosen(scores, reading.hints[:, :learned]))
        found: list[dict[str, Evidence]] = [{} for _ in texts]
        # A cautious model quotes only the very words that let it make the charge.
        evidence = scorer.evidence(
            reading.terms, columns, rows, concepts, centred=not self.cautious
        )
        for row, column, each in zip(rows.tolist(), concepts.tolist(), evidence, strict=True):
            found[row][names[column]] = each
        named_scores = (dict(zip(names, row, strict=False)) for row in scores.round(3).tolist())
        return map(self._mentions, reading.words, reading.spots, found, named_scores)

    def _chosen(self, scores: NDArray[np.floating], hints: NDArray[np.bool_]) -> NDArray[np.bool_]:
        if self.exclusive:
            return np.asarray(scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1]))
        is_decisive = np.isin([*self.concepts][: scores.shape[1]], [*self.decisive])
        return np.asarray((scores >= self.scorer.thresholds) | (hints & is_decisive))

    def _mentions(
        self, words: Words, spots: Spots, found: dict[str, Evidence], scores: dict[str, float]
    ) -> list[Mention]:
        """`found` has the concepts that the scorer chose, each with its evidence."""
        if not (spots or found):
            return []
        kept = {
            (concept, stance): span
            for (concept, stance), span in spots.items()
            if stance
            and (stance is not Stance.ASSERTED or concept in found or concept not in scores)
        }
        for concept, span in self._learned(words.plain, spots, found, scores):
            kept.setdefault((concept, Stance.ASSERTED), span)
        said = {concept for concept, stance in kept if stance is Stance.ASSERTED}
        mentions = []
        for (concept, stance), span in sorted(kept.items(), key=lambda item: item[1][0]):
            if said.isdisjoint(self.phrases.entries[concept].overruled_by):
                spans, score = [span] * ((concept, stance) in spots), 0.0
                if stance is Stance.ASSERTED:
                    clues, centre = found.get(concept, Evidence())
                    if centre and not spans and self._stands(words.plain, centre, spots):
                        span = centre.start, centre.end
                    spans += [(start, end) for start, end, _ in clues]
                    score = round(scores.get(concept, 1.0), 3)
                shown = spelled(words.plain, spans)
                mentions.append(Mention(concept, stance, quote(words, *span), score, shown))
        return mentions

    def _stands(self, plain: list[str], clue: Clue, spots: Spots) -> bool:
        return not self.claims or stands_behind(plain, clue, spots)

    def _learned(
        self, plain: list[str], spots: Spots, found: dict[str, Evidence], scores: dict[str, float]
    ) -> Iterator[tuple[str, Span]]:
        """What the scorer may add to the phrases, and where."""
        charges = (c for c, s in spots if s is Stance.ASSERTED and self.concepts[c].weight > 0)
        may_accuse = not self.cautious or any(scores.get(c, 1) >= _SUPPORTED for c in charges)
        touched = {concept for concept, _ in spots}
        # Embeddings point to no words, so the opening stands for the text.
        opening = [Clue(1, 2, False)] if self.embedder and len(plain) > 2 else []
        for concept, (clues, _) in found.items():
            # What a phrase denies, doubts or says of others, no count of words may assert.
            is_settled = concept in touched and (self.claims or concept in self.decisive)
            if not is_settled and (may_accuse or self.concepts[concept].weight <= 0):
                for clue in (clues or opening)[:1]:
                    if self._stands(plain, clue, spots):
                        yield concept, (clue.start, clue.end)
