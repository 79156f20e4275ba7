"""Reads a text for the phrases that it asserts, denies or doubts."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from askance.concepts.phrases.lexicon import Concept, Lexicon, entries_of
from askance.concepts.phrases.matcher import Match, Matcher, Span
from askance.concepts.phrases.rules import RuleSet
from askance.concepts.phrases.stance import Stance, judge
from askance.text.words import PUNCTUATION, Words

Spots = dict[tuple[str, Stance | None], Span]
"""Where each concept is first met in each stance. None is for what is said of somebody else."""


class PhraseReader:
    def __init__(self, lexicons: Iterable[Lexicon]) -> None:
        entries = entries_of(lexicons)
        self.entries = {entry.concept.id: entry for entry in entries}
        self.concepts: Mapping[str, Concept] = {
            entry.concept.id: entry.concept for entry in entries
        }
        self._matcher = Matcher(
            phrase
            for entry in entries
            for rule in entry.phrases + entry.near_misses + entry.exceptions
            for phrase in chain(rule.forms, *rule.company)
        )
        self._phrases = RuleSet(
            self._matcher, [(entry.concept.id, rule) for entry in entries for rule in entry.phrases]
        )
        self._exact_seeds = [(e.concept.id, seed) for e in entries for seed in e.exact_seeds]
        self._near_misses = RuleSet(
            self._matcher, [(e.concept.id, rule) for e in entries for rule in e.near_misses]
        )
        self._exceptions = {
            name: RuleSet(self._matcher, [(name, rule) for rule in entry.exceptions])
            for name, entry in self.entries.items()
        }

    def read(self, words: Words) -> Spots:
        """In the order of the text."""
        spots: Spots = {}
        for concept, match, is_excepted in self._matches(words):
            stance = None if is_excepted else judge(words.plain, match)
            spots.setdefault((concept, stance), span := (match[0][0], match[-1][1]))
            if stance is Stance.DENIED and (opposite := self.entries[concept].denial_asserts):
                spots.setdefault((opposite, Stance.ASSERTED), span)
        return spots

    def is_excepted(self, concept: str, words: Words, at: int) -> bool:
        """Whether one of the concept's exceptions covers the word at that place."""
        matches = self._exceptions[concept].find(self._matcher.scan(words.plain))
        return any(match[0][0] <= at < match[-1][1] for _, match in matches)

    def _matches(self, words: Words) -> Iterator[tuple[str, Match, bool]]:
        """Matches in order, less those inside a longer one of their own, and whether each is under
        an exception."""
        scan = self._matcher.scan(words.plain)
        matches = sorted(chain(self._phrases.find(scan), self._exact(words)), key=_early_then_long)
        excepted = {
            (concept, at)
            for name in {name for name, _ in matches}
            for concept, match in self._exceptions[name].find(scan)
            for at in range(match[0][0], match[-1][1])
        }
        reached: dict[str, int] = {}
        for concept, match in matches:
            if excepted and any((concept, start) in excepted for start, _ in match):
                yield concept, match, True
            elif (end := match[-1][1]) > reached.get(concept, 0):
                reached[concept] = end
                yield concept, match, False
        # What was learned cannot tell C# from C++, so it must not overrule the seed.
        for concept, match in self._near_misses.find(scan) if self._exact_seeds else ():
            if concept not in reached:
                yield concept, match, True

    def _exact(self, words: Words) -> Iterator[tuple[str, Match]]:
        for concept, seed in self._exact_seeds:
            for found in seed.finditer(words.text):
                places = range(*words.span(*found.span()))
                if said := [at for at in places if words.plain[at] not in PUNCTUATION]:
                    yield concept, ((said[0], said[-1] + 1),)


def _early_then_long(found: tuple[str, Match]) -> tuple[int, int]:
    _, match = found
    return match[0][0], -match[-1][1]
