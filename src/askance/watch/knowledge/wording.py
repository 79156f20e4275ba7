"""A text's words with what their capitals say, and finding known phrases among them."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from anyascii import anyascii

T = TypeVar("T")

DATA = Path(__file__).parent / "data"
ORDINARY_FILE, FAMILIAR_FILE = DATA / "ordinary.txt", DATA / "familiar.npy"
FUNCTION_WORDS = frozenset(
    """a about after against all an and any are as at be been before between but by can did do
    during for from had has have he her his how i if in into is it its may me more my near no not
    of on or our out over she so some than that the their them then there these they this those to
    under up us via was we were what when where which while who why will with would you
    your""".split()
)
LONGEST_NAME = 24  # In words. It keeps matching linear in the text.
BREAK = "\n"
# Names need their case, dots and places, which `text.tokens` drops.
_TOKEN = re.compile(
    r"""(?:https?://|www\.)\S+ | \w[\w.+]{0,63}@[\w.-]+  # An address names no place.
    | (?:[A-Za-z]\.){1,5}[A-Za-z]\b\.?  # U.S.
    | (?:O['’])?\w[\w\u0300-\u036f\xad]* | [^\w\s\x00-\x1f\-\u2010\u2011\u200b]""",
    re.VERBOSE,
)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_OPENERS = frozenset('.!?:"*' + BREAK)


@cache
def ordinary_words() -> frozenset[str]:
    lines = ORDINARY_FILE.read_text(encoding="utf-8").splitlines()
    return FUNCTION_WORDS.union(lines[1:])


@cache
def _familiar() -> frozenset[int]:
    return frozenset(np.load(FAMILIAR_FILE).tolist())


def is_familiar(key: str) -> bool:
    """Whether everyday text has this rarer word or name, as it has "axiom" and "Mercury"."""
    return zlib.crc32(key.encode(errors="replace")) in _familiar()


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """What is the same in all ways of typing a word: São and SAO, or U.S. and US."""
    plain = (word if word.isascii() else anyascii(word) or word).lower()
    return plain.replace(".", "") or plain


def key_of(name: str) -> tuple[str, ...]:
    return tuple(map(fold, _TOKEN.findall(name)))


class Wording:
    """Words and marks, in parallel lists. Hyphens count as spaces."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.spans: list[tuple[int, int]] = []
        self.cased: list[bool] = []  # False in headlines and searches, where case says nothing.
        was_heading = False
        for line in _LINE.finditer(text):
            found = list(_TOKEN.finditer(text, *line.span()))
            words = [token[0] for token in found]
            is_heading = _is_heading(line[0], words)
            if self.words and (not words or is_heading != was_heading):
                self._add([BREAK], [(line.start(), line.start())], False)
            self._add(words, [token.span() for token in found], not is_heading)
            was_heading = is_heading
        # Phones give a search its first capital.
        if text[1:] == text[1:].lower() and (text.islower() or "." not in text):
            self.cased = [False] * len(self.words)
        self.keys = [fold(word) for word in self.words]

    def _add(self, words: list[str], spans: list[tuple[int, int]], cased: bool) -> None:
        self.words += words
        self.spans += spans
        self.cased += [cased] * len(words)

    def key(self, at: int) -> str:
        return self.keys[at] if 0 <= at < len(self.keys) else BREAK

    def has_capital(self, at: int) -> bool:
        """Whether the word begins with a capital in a line where not all do."""
        return 0 <= at < len(self.keys) and self.cased[at] and self.words[at][0].isupper()

    def opens_sentence(self, at: int) -> bool:
        return self.key(at - 1) in _OPENERS

    def is_name(self, at: int) -> bool:
        """Whether it has a capital that the start of a sentence does not explain."""
        return (
            self.has_capital(at)
            and self.keys[at] not in FUNCTION_WORDS
            and not (self.opens_sentence(at) and self.keys[at] in ordinary_words())
        )

    def span(self, first: int, after: int) -> tuple[int, int]:
        return self.spans[first][0], self.spans[after - 1][1]


def _is_heading(line: str, words: list[str]) -> bool:
    """Whether it is IN CAPITALS, or Has One On Every Word."""
    if line.isupper():
        return True
    initials = [w[0].isupper() for w in words if len(w) > 2 and w not in FUNCTION_WORDS]
    return len(initials) >= 4 and all(initials) and "," not in words and words[-1] != "."


class Phrases(Generic[T]):
    """Phrases, each with its meanings."""

    def __init__(self) -> None:
        self.meanings: dict[tuple[str, ...], list[T]] = {}
        self._longest: dict[str, int] = {}

    def add(self, key: tuple[str, ...], meaning: T) -> None:
        if 0 < len(key) <= LONGEST_NAME:
            self.meanings.setdefault(key, []).append(meaning)
            self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))

    def find(self, keys: Sequence[str]) -> Iterator[tuple[int, int, list[T]]]:
        """Every occurrence, from left to right and the longest first."""
        for first, word in enumerate(keys):
            if longest := self._longest.get(word):
                for after in range(min(first + longest, len(keys)), first, -1):
                    if meanings := self.meanings.get(tuple(keys[first:after])):
                        yield first, after, meanings
