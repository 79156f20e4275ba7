"""From raw text to the terms that a detector knows, in one compiled pass over its bytes.

The pass takes a sixth of the time that `text.tokens.split` needs just to find the words.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray

from askance.store.jit import hot, inlined
from askance.text.rules import TextRules

MOST_WORDS = 500_000
_NOT_LETTERS = "aidmst"  # English stop words, and the ends of "I'd", "I'm", "it's" and "don't".
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+"
)
_INVISIBLE = regex.compile(r"[\xad\u200c\u200d\p{Variation_Selector}]")
_NO_LETTER = regex.compile(r"\W")
_WORD = re.compile(r"[0-9a-z\x80-\U0010ffff]+")
# Each byte in lower case, or 0 if it is no part of a word.
_FOLDED = np.array(
    [b if b > 127 else ord(chr(b).lower()) * chr(b).isalnum() for b in range(256)], np.uint8
)
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


def split(text: str) -> list[str]:
    """A text's words: the plain statement of what the kernel does."""
    return _WORD.findall(_plain(text).lower())


class Found(NamedTuple):
    """Each text's distinct terms in order of appearance, one text after another."""

    terms: NDArray[np.int32]
    words: NDArray[np.int32]  # How the text first spelled the term.
    offsets: NDArray[np.int64]

    @property
    def rows(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


class Lexicon:
    """Distinct words, each with the number of its term. A term's words share a stem."""

    def __init__(self, words: Sequence[str], terms: NDArray[Any]) -> None:
        self.words, self.terms = np.array(words, object), terms.astype(np.int32)
        self.term_count = int(terms.max(initial=-1)) + 1
        slots = 1 << (3 * len(words)).bit_length()
        self._hashes, self._numbers = np.zeros(slots, np.uint64), np.full(slots, -1, np.int32)
        _enter(*_packed(words), self._hashes, self._numbers)

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """The texts' words, but for numbers and stop words. "C" and "R" are words here."""
        counts = Counter(word for text in texts for word in split(text))
        words = [word for word, _ in counts.most_common(MOST_WORDS)]
        stems = {
            word: stem or word
            for word, stem in zip(words, TextRules().stems(words), strict=True)
            if stem or (len(word) == 1 and word.isalpha() and word not in _NOT_LETTERS)
        }
        return cls(list(stems), np.unique(list(stems.values()), return_inverse=True)[1])

    def find(self, texts: Sequence[str]) -> Found:
        data, ends = _packed([_plain(text) for text in texts])
        words, offsets = np.empty(len(data) // 2 + 1, np.int32), np.zeros(len(ends) + 1, np.int64)
        seen_in = np.full(self.term_count, -1, np.int32)
        _scan(data, ends, self._hashes, self._numbers, self.terms, seen_in, words, offsets)
        words = words[: offsets[-1]].copy()
        return Found(self.terms[words], words, offsets)


def _plain(text: str) -> str:
    """Leaves beyond ASCII only the lower-case letters of words, so that bytes are enough."""
    if text.isascii():
        return text
    return _BEYOND_ASCII.sub(_plain_match, unicodedata.normalize("NFKC", text))


def _plain_match(match: re.Match[str]) -> str:
    return (_short_letters if len(match[0]) < 30 else _letters)(match[0])


def _letters(run: str) -> str:
    return _UNSPACED.sub(_in_pairs, _NO_LETTER.sub(" ", _INVISIBLE.sub("", run).lower()))


_short_letters = lru_cache(2**15)(_letters)


def _in_pairs(run: "regex.Match[str]") -> str:
    """A script without spaces is read as overlapping pairs of characters."""
    characters = regex.findall(r"\X", run[0])
    return f" {' '.join(map(str.__add__, characters, characters[1:])) or run[0]} "


def _packed(texts: Sequence[str]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The texts' bytes with a space after each, and where each text ends."""
    encoded = [text.encode() for text in texts]
    ends = np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1)
    return np.frombuffer(b" ".join([*encoded, b""]), np.uint8), ends


@inlined
def _slot(value: Any, hashes: Any, numbers: Any) -> Any:
    """Where a hash is, or the free slot where it would be. The table is never full."""
    mask = np.uint64(len(hashes) - 1)
    slot = (value ^ (value >> np.uint64(32))) & mask
    while hashes[slot] != value and numbers[slot] >= 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@hot
def _enter(data: Any, ends: Any, hashes: Any, numbers: Any) -> None:
    start = 0
    for number, end in enumerate(ends):
        value = _FNV_START
        for byte in data[start : end - 1]:
            value = (value ^ byte) * _FNV_PRIME
        slot = _slot(value, hashes, numbers)
        hashes[slot], numbers[slot], start = value, number, end


@hot
def _scan(
    data: Any,
    ends: Any,
    hashes: Any,
    numbers: Any,
    terms: Any,
    seen_in: Any,
    words: Any,
    offsets: Any,
) -> None:
    start, found = 0, 0
    for row in range(len(ends)):
        value = _FNV_START
        for place in range(start, ends[row]):
            letter = _FOLDED[data[place]]
            if letter:
                value = (value ^ letter) * _FNV_PRIME
            elif value != _FNV_START:
                word = numbers[_slot(value, hashes, numbers)]
                value = _FNV_START
                if word >= 0 and seen_in[terms[word]] != row:
                    seen_in[terms[word]], words[found] = row, word
                    found += 1
        offsets[row + 1], start = found, ends[row]
