"""The notation in which phrases are written. docs/check/comments.md teaches it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import Stemmer

from askance.errors import AskanceError
from askance.text.words import PUNCTUATION, plain_words

SHORT_GAP = 3
LONG_GAP = 12
_GAPS = {"..": SHORT_GAP, "...": LONG_GAP}
_MOST_OPTIONAL_PARTS = 4
_PART = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]|[^\s()\[\]]+|\S")
_TERM = re.compile(r"[^\W\d_]+\*|[\w\s'’$£€%-]+")

# What plain words would lose: C++, .NET, Windows 11. And C is not C++.
_EXACT = re.compile(r"[\d+#@/]|(?<!\.)\.\w|^[A-Za-z]$")
_SEED_JOINT = re.compile(r"[\s-]+|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)")


class Slot(NamedTuple):
    """One place in a phrase: the terms that may fill it, after at most `gap` other words."""

    terms: frozenset[str]
    gap: int


Phrase = tuple[Slot, ...]


@dataclass(frozen=True)
class Rule:
    """A phrase, in each form that its optional parts allow, and what must occur besides it."""

    forms: tuple[Phrase, ...]
    company: tuple[tuple[Phrase, ...], ...]


class Notation:
    """Parses phrases that may name the given word lists."""

    def __init__(self, lists: Mapping[str, Sequence[str]]) -> None:
        self._lists = lists
        self._known = {"@edge": PUNCTUATION, "*": frozenset("*")}
        self._opened: set[str] = set()

    def parse(self, written: str) -> Rule:
        try:
            forms, *company = map(self._forms, written.split("&"))
        except ValueError as error:
            raise AskanceError(f"in the phrase {written!r}, {error}") from None
        return Rule(forms, tuple(company))

    def _forms(self, written: str) -> tuple[Phrase, ...]:
        parts = _PART.findall(written)
        if not parts or parts[0] in _GAPS or parts[-1] in _GAPS:
            raise ValueError("words must come first and last")
        if not sum(part[0] == "[" for part in parts) <= min(_MOST_OPTIONAL_PARTS, len(parts) - 1):
            raise ValueError("too many parts are optional")
        choices = [(part, "") if part[0] == "[" else (part,) for part in parts]
        return tuple(self._phrase(chosen) for chosen in product(*choices))

    def _phrase(self, parts: Sequence[str]) -> Phrase:
        slots: list[Slot] = []
        gap = 0
        for part in filter(None, parts):
            if part in _GAPS:
                gap = max(gap, _GAPS[part])
            elif terms := self._terms(part):
                slots.append(Slot(terms, gap))
                gap = 0
        if not slots:
            raise ValueError("there is no word to look for")
        return tuple(slots)

    def _terms(self, part: str) -> frozenset[str]:
        if part not in self._known:
            self._known[part] = frozenset(self._expand(part))
        return self._known[part]

    def _expand(self, part: str) -> set[str]:
        if part in ("(", ")", "[", "]"):
            raise ValueError("brackets must come in pairs, and not inside each other")
        if part.startswith(("(", "[")) or "|" in part:
            return self._union(part.strip("()[]").split("|"))
        if part.startswith("@"):
            if part[1:] not in self._lists:
                raise ValueError(f"there is no list named {part}")
            if part in self._opened:
                raise ValueError(f"the list {part} contains itself")
            self._opened.add(part)
            return self._union(self._lists[part[1:]])
        if not _TERM.fullmatch(part):
            raise ValueError(f"{part!r} is not a word, a run of words, an ending* or a @list")
        term = " ".join(plain_words(part)) + "*" * part.endswith("*")
        return {term} - {"", "*"}

    def _union(self, alternatives: Sequence[str]) -> set[str]:
        return set().union(*(self._terms(each.strip()) for each in alternatives))


def exact_seed(seed: str) -> re.Pattern[str] | None:
    """A seed with signs or numbers is sought as written, whatever its case, spaces and hyphens."""
    if not _EXACT.search(seed := seed.strip()):
        return None
    written = r"[\s-]{0,3}".join(map(re.escape, filter(None, _SEED_JOINT.split(seed))))
    endings = "(?:e?s|e?d|ing)?" if re.search(r"[A-Za-z]{3}$", seed) else ""
    # Only ASCII joins on, since Chinese and Japanese put no space around a name.
    return re.compile(rf"(?i)(?<![a-z\d])(?<!\d[.,]){written}{endings}(?![a-z\d+#]|(?<=\d)[.,]\d)")


def seed_rule(seed: str) -> Rule | None:
    """A seed is plain words, which also match with their usual English endings."""
    words = [word for word in plain_words(seed) if word not in PUNCTUATION]
    slots = tuple(Slot(frozenset(_inflections(word)), 0) for word in words)
    return Rule((slots,), ()) if set(words) - {"0", "_"} else None


def _inflections(word: str) -> set[str]:
    stem_of = Stemmer.Stemmer("english").stemWord
    stem = stem_of(word)
    bases = {word, word.removesuffix("e"), stem, stem + stem[-1], stem.removesuffix("i") + "y"}
    guesses = [base + ending for base in bases for ending in ("", "e", "s", "es", "ed", "ing")]
    return {word} | {guess for guess in guesses if stem_of(guess) == stem}
