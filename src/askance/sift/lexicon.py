"""From raw text to the terms that a detector knows, in one compiled pass over its bytes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray

from askance.store.jit import hot, inlined
from askance.text.rules import TextRules

MOST_WORDS = 500_000
_NOT_LETTERS = "aidmst"  # English stop words, and the ends of "I'd", "I'm", "it's" and "don't".
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # Found much sooner than with a +.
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
_KEPT = np.where(_FOLDED, ~np.uint64(0), np.uint64(0))  # Masks a hash away where its word ends.
_BASE, _SPREAD = np.uint64(257), np.uint64(0x9E3779B97F4A7C15)
_SLOT = np.dtype([("hash", np.uint64), ("word", np.int32), ("term", np.int32)])

# A post says what it is about at its start, so there a word counts several times.
USE = 4  # What one use adds to a term's count, far into a text.
_USE_BY_PLACE = np.round(USE * (1 + 20 / (10 + np.arange(256)))).astype(np.int32)
_USE_IN_TITLE = 3 * USE  # More again, in a first line no longer than the next figure.
_LONGEST_TITLE = 200  # Bytes.
MOST_COUNTED = 1023


def split(text: str) -> list[str]:
    """A text's words: the plain statement of what the kernel does."""
    return _WORD.findall((text if text.isascii() else _plain(text)).lower())


class Found(NamedTuple):
    """Each text's distinct terms in order of appearance, one text after another."""

    terms: NDArray[np.int32]
    words: NDArray[np.int32]  # How the text first spelled the term.
    counts: NDArray[np.int32]  # At least `USE` for each use, up to `MOST_COUNTED`.
    offsets: NDArray[np.int64]

    @property
    def rows(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


class Lexicon:
    """Distinct words, each with the number of its term. A term's words share a stem."""

    def __init__(self, words: Sequence[str], terms: NDArray[Any]) -> None:
        self.words, self.terms = np.array(words, object), terms.astype(np.int32)
        self.term_count = int(terms.max(initial=-1)) + 1
        self._table = np.zeros(2 << (2 * len(words)).bit_length(), _SLOT)
        self._table["term"] = self.term_count  # A spare term, for every word that is not known.
        _enter(*_packed(words, str), self.terms, self._table)

    @classmethod
    def of(cls, texts: Iterable[str], language: str | None = "english", keep: str = "") -> Self:
        """The texts' words, but for numbers and stop words. "C" and "R" are words here.

        The words of `keep` are known even if the texts lack them, and so are its numbers.
        """
        counts = Counter(chain.from_iterable(map(split, texts)))
        kept = dict.fromkeys(split(keep))
        words = [*(word for word, _ in counts.most_common(MOST_WORDS)), *kept]
        stems = {
            word: stem or word
            for word, stem in zip(words, TextRules(language).stems(words), strict=True)
            if stem
            or (len(word) == 1 and word.isalpha() and word not in _NOT_LETTERS)
            or (word.isdigit() and word in kept)
        }
        return cls(list(stems), np.unique(list(stems.values()), return_inverse=True)[1])

    def find(self, texts: Sequence[str]) -> Found:
        data, ends = _packed(texts, _plain)
        hashes = np.empty(np.diff(ends, prepend=0).max(initial=0) // 2 + 1, np.uint64)
        found, offsets = np.empty((3, len(data) // 2 + 1), np.int32), np.zeros(len(ends) + 1, int)
        tally = np.zeros(self.term_count + 1, np.int64)
        _scan(data, ends, self._table, hashes, tally, found, offsets)
        terms, words, counts = found[:, : offsets[-1]]
        return Found(terms, words, counts, offsets)

    def spellings(self) -> NDArray[Any]:
        """Each term's commonest word."""
        return self.words[np.unique(self.terms, return_index=True)[1]]


def _plain(text: str) -> str:
    """Leaves beyond ASCII only the lower-case letters of words, so that bytes are enough."""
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


def _packed(texts: Sequence[str], mend: Callable[[str], str]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The texts' bytes with a space after each, and where each text ends."""
    # Latin-1 has a character for each byte, so the whole batch can be joined and encoded at once.
    spelled = [text if text.isascii() else mend(text).encode().decode("latin-1") for text in texts]
    ends = np.cumsum(np.fromiter(map(len, spelled), np.int64, len(spelled)) + 1)
    return np.frombuffer(" ".join([*spelled, ""]).encode("latin-1"), np.uint8), ends


@inlined
def _slot(value: Any, table: Any) -> Any:
    """Where a hash is, or the free slot where it would be. The table is never full."""
    mask = np.uint64(len(table) - 1)
    slot = (value * _SPREAD >> np.uint64(32)) & mask
    while min(table[slot].hash ^ value, table[slot].hash):
        slot = (slot + np.uint64(1)) & mask
    return slot


@hot
def _enter(data: Any, ends: Any, terms: Any, table: Any) -> None:
    start = 0
    for number, end in enumerate(ends):
        value = np.uint64(0)
        for byte in data[start : end - 1]:
            value = value * _BASE + byte
        entry = table[_slot(value, table)]
        entry.hash, entry.word, entry.term, start = value, number, terms[number], end


@inlined
def _hash_words(text: Any, hashes: Any, count: Any) -> Any:
    """Adds to the `count` hashes, with no branch: no processor can guess where a word will end."""
    value = np.uint64(0)
    for byte in text:
        hashes[count] = value
        count += np.uint64(value & ~_KEPT[byte] != 0)
        value = (value * _BASE + _FOLDED[byte]) & _KEPT[byte]
    return count


@inlined
def _title_length(text: Any) -> int:
    for place, byte in enumerate(text[: _LONGEST_TITLE + 1]):
        if byte == ord("\n"):
            return place + 1
    return len(text) if len(text) <= _LONGEST_TITLE else 0


@hot
def _scan(
    data: Any, ends: Any, table: Any, hashes: Any, tally: Any, found: Any, offsets: Any
) -> None:
    terms, words, counts = found[0], found[1], found[2]
    start, total, tally[-1] = 0, np.uint64(0), 1  # So that the spare term is never new.
    for row, end in enumerate(ends):
        body = start + _title_length(data[start:end])
        in_title = _hash_words(data[start:body], hashes, np.uint64(0))
        first = total
        for place in range(_hash_words(data[body:end], hashes, in_title)):
            entry = table[_slot(hashes[place], table)]
            term = np.uint32(entry.term)
            terms[total], words[total] = term, entry.word
            total += np.uint64(tally[term] == 0)
            tally[term] += _USE_BY_PLACE[np.minimum(place, np.uint64(len(_USE_BY_PLACE) - 1))]
            tally[term] += _USE_IN_TITLE * (place < in_title)
        for at in range(first, total):
            term = np.uint32(terms[at])
            counts[at], tally[term] = min(tally[term], MOST_COUNTED), 0
        offsets[row + 1], start = total, end
