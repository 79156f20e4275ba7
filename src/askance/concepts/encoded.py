"""The built-in model: a head on the encoder, with the phrases that a user adds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from askance.concepts.mentions import QUOTE_LENGTH, Mention, quote, spelled
from askance.concepts.phrases.lexicon import BUILT_IN, Concept, Lexicon, read_lexicon
from askance.concepts.phrases.matcher import Span
from askance.concepts.phrases.reader import PhraseReader, Spots
from askance.concepts.phrases.stance import Stance, clause_around
from askance.encoder import Encoded, Head, default_encoder
from askance.text.words import PUNCTUATION, Words

HEAD = Path(__file__).with_name("default.head")
THRESHOLD = 0.5
ACCUSING = 0.65  # For a concept that weighs 1 or more: a false charge is worse than a miss.
HINTED = 0.25  # Where a built-in phrase says the same.
# The head's last label is whether the whole comment reports fraud. Below the first chance, only a
# plain charge stands. Above the second, the likeliest charge does, if there is a hint of one.
NO_REPORT, SURE_REPORT = 0.25, 0.7
_PLAIN_CHARGE, _HINT_OF_CHARGE = 0.98, 0.04
_SHORT = 100  # Tokens. In a longer comment, one sentence's charge is lost in the whole.
_STANCES = list(Stance)  # The head's outputs.
_ATTENDED = 12  # How many tokens have a say in where the quote lies.
_SHOWN = 3  # Words.
Placed = tuple[Span, Mention]


@dataclass(frozen=True)
class EncoderModel:
    """The first lexicon names the head's concepts. Its phrases are mostly hints."""

    lexicons: Sequence[Lexicon]
    threads: int | None = None

    @classmethod
    def built_in(cls, threads: int | None = None) -> Self:
        return cls([read_lexicon(BUILT_IN)], threads)

    @property
    def concepts(self) -> Mapping[str, Concept]:
        return self._added.concepts

    def extended(self, lexicons: Sequence[Lexicon]) -> Self:
        """With further concepts and phrases. Nothing was learned of those, so they decide."""
        return replace(self, lexicons=[*self.lexicons, *lexicons])

    def read(self, text: str) -> list[Mention]:
        return self.read_all([text])[0]

    def read_all(self, texts: Sequence[str]) -> list[list[Mention]]:
        """For each text, each concept at most once in each stance, in the order of the text."""
        if not texts:
            return []
        distinct = list(dict.fromkeys(texts))
        found = default_encoder().map(partial(self._mentions, self._head), distinct, self.threads)
        by_text = dict(zip(distinct, found, strict=True))
        return [list(by_text[text]) for text in texts]

    @cached_property
    def _head(self) -> Head:
        return Head.load(HEAD, default_encoder())

    @cached_property
    def _added(self) -> PhraseReader:
        (origin, lists, tables), *added = self.lexicons
        bare = {
            name: {key: table[key] for key in table.keys() - {"phrases", "except"}}
            for name, table in tables.items()
        }
        return PhraseReader([Lexicon(origin, lists, bare), *added])

    @cached_property
    def _built_in(self) -> PhraseReader:
        return PhraseReader(self.lexicons[:1])

    @cached_property
    def _with_longer_lists(self) -> PhraseReader | None:
        first, *added = self.lexicons
        is_longer = any(first.lists.keys() & lexicon.lists.keys() for lexicon in added)
        return PhraseReader(self.lexicons) if is_longer else None

    def _mentions(self, head: Head, encoded: Encoded) -> list[Mention]:
        words = Words(encoded.text)
        hints = self._built_in.read(words)
        found = {key: _phrased(*key, words, span) for key, span in self._decisive(words, hints)}
        decided = {concept for concept, _ in found}
        for span, mention in self._learned(head, encoded, words, hints):
            if mention.concept not in decided:
                found.setdefault((mention.concept, mention.stance), (span, mention))
        said = {concept for concept, stance in found if stance is Stance.ASSERTED}
        return [
            mention
            for _, mention in sorted(found.values(), key=lambda each: each[0])
            if said.isdisjoint(self._added.entries[mention.concept].overruled_by)
        ]

    def _decisive(self, words: Words, hints: Spots) -> list[tuple[tuple[str, Stance], Span]]:
        """Those that decide: the user's, built-in ones by the user's words, and plain denials."""
        spots: Spots = {
            (concept, stance): span
            for (concept, stance), span in hints.items()
            if stance is Stance.DENIED
            and self.concepts[concept].weight > 0
            and (concept, Stance.ASSERTED) not in hints
        }
        spots |= self._added.read(words) if self.lexicons[1:] else {}
        if reader := self._with_longer_lists:
            spots = {key: at for key, at in reader.read(words).items() if key not in hints} | spots
        return [((concept, stance), span) for (concept, stance), span in spots.items() if stance]

    def _weigh_by_the_whole(self, labels: Sequence[str], chances: NDArray[np.float32]) -> None:
        """Let the last label move the chances of the charges."""
        report, asserted, concepts = chances[-1, 0], chances[:-1, 0], self._built_in.concepts
        charges = [n for n, label in enumerate(labels[:-1]) if concepts[label].weight >= 1]
        if report < NO_REPORT:
            asserted[charges] *= asserted[charges] >= _PLAIN_CHARGE
        elif report > SURE_REPORT:
            best = max(charges, key=asserted.__getitem__)
            asserted[best] = max(asserted[best], report * (asserted[best] >= _HINT_OF_CHARGE))

    def _learned(
        self, head: Head, encoded: Encoded, words: Words, hints: Spots
    ) -> Iterator[Placed]:
        chances, attention = head(encoded)
        if len(encoded.starts) <= _SHORT:
            self._weigh_by_the_whole(head.labels, chances)
        chances = chances[:-1]
        for label in np.flatnonzero(chances.max(axis=1) >= HINTED).tolist():
            concept, stance = head.labels[label], _STANCES[chances[label].argmax()]
            chance = round(float(chances[label].max()), 3)
            if chance < _threshold(self._built_in.concepts[concept], stance, hints):
                continue
            spans = _attended(words, encoded.starts, attention[label])
            span = spans[0] if spans else (0, 0)
            if self.lexicons[1:] and self._added.is_excepted(concept, words, span[0]):
                continue
            said = quote(words, *span) if spans else encoded.text.strip()[:QUOTE_LENGTH]
            shown = spelled(words.plain, sorted(spans[:_SHOWN]))
            yield span, Mention(concept, stance, said, chance * (stance is Stance.ASSERTED), shown)
            opposite = self._added.entries[concept].denial_asserts
            if stance is Stance.DENIED and opposite:
                yield span, Mention(opposite, Stance.ASSERTED, said, chance, shown)


def _threshold(concept: Concept, stance: Stance, hints: Spots) -> float:
    if (concept.id, stance) in hints:
        return HINTED
    if stance is not Stance.ASSERTED or concept.weight <= 0:
        return THRESHOLD
    if (concept.id, None) in hints:
        return np.inf  # A phrase lays the charge to somebody else.
    return ACCUSING if concept.weight >= 1 else THRESHOLD


def _phrased(concept: str, stance: Stance, words: Words, span: Span) -> Placed:
    score = float(stance is Stance.ASSERTED)
    return span, Mention(concept, stance, quote(words, *span), score, spelled(words.plain, [span]))


def _attended(words: Words, starts: list[int], attention: NDArray[np.float32]) -> list[Span]:
    """The words of the clause that draws most attention, the most attended first."""
    clauses: defaultdict[Span, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for token in np.argsort(-attention)[:_ATTENDED]:
        first, after = words.span(starts[token], starts[token] + 1)
        if first < after and words.plain[first] not in PUNCTUATION:
            clauses[clause_around(words.plain, first, first + 1)][first] += attention[token]
    if not clauses:
        return []
    shares = max(clauses.values(), key=lambda shares: sum(shares.values()))
    least = max(shares.values()) / 10
    return [
        (at, at + 1) for at in sorted(shares, key=lambda at: -shares[at]) if shares[at] >= least
    ]
