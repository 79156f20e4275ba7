"""Texts as hashed terms: word stems, and pairs of neighbours. A model keeps no word itself."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Self

import numpy as np
import Stemmer
from numpy.typing import NDArray

from askance.concepts.phrases.matcher import CLAUSE_ENDS
from askance.concepts.phrases.stance import NEGATIONS
from askance.text.tfidf import columns_of, idf_of, unit_rows, weighted
from askance.text.tokens import ENGLISH_STOP_WORDS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Keys = NDArray[np.uint64]
_BREAK, _NEGATION, _STOP_WORD = (np.uint64(1 << bit) for bit in (32, 33, 34))
_HASH = np.uint64(2**32 - 1)
_NEGATED, _PAIR = np.uint64(1 << 63), np.uint64(1 << 62)
_NEGATION_REACH = 4
_STOPPED = ENGLISH_STOP_WORDS | {"a", "i", "0", "_"}
_LEAD, _LEAD_COUNT = 10, 3  # A title, or else the opening words, count several times.
_PAIR_SUPPORT, _PAIR_WEIGHT = 2, 0.3  # A pair needs more documents than a word, and weighs less.


def term_keys(codes: Keys) -> Keys:
    """Two rows: each word's term, and that of the pair which it begins. Zero stands for none.

    A word just after a negation is a term of its own, since "never came" is not "came".
    """
    places, hashes = np.arange(len(codes)), codes & _HASH
    is_break, is_stopped = codes & _BREAK > 0, codes & _STOP_WORD > 0
    negation = np.maximum.accumulate(np.where(codes & _NEGATION > 0, places, -1))
    negated = negation > np.maximum.accumulate(np.where(is_break, places, -1))
    negated &= places - negation <= _NEGATION_REACH
    keys = np.zeros((2, len(codes)), np.uint64)
    keys[0] = np.where(is_break | is_stopped, 0, hashes)
    is_pair = ~(is_break[:-1] | is_break[1:] | (is_stopped[:-1] & is_stopped[1:]))
    keys[1, :-1] = np.where(is_pair, (hashes[:-1] << np.uint64(30) ^ hashes[1:]) | _PAIR, 0)
    keys |= (negated & (keys > 0)) * _NEGATED
    return keys


def is_negated(keys: Keys) -> NDArray[np.bool_]:
    return np.asarray(keys >= _NEGATED)


@lru_cache(maxsize=200_000)
def _code(word: str) -> int:
    kinds = (_BREAK, CLAUSE_ENDS), (_NEGATION, NEGATIONS), (_STOP_WORD, _STOPPED)
    stem = Stemmer.Stemmer("english", 0).stemWord(word)
    return zlib.crc32(stem.encode()) | sum(int(flag) for flag, words in kinds if word in words)


@dataclass(frozen=True)
class Terms:
    """The terms of a batch of texts, one text after another."""

    keys: Keys
    offsets: NDArray[np.intp]
    breaks: NDArray[np.bool_]  # Whether each word ends a clause.

    @classmethod
    def of(cls, texts: Sequence[list[str]]) -> Self:
        """Each text is `Words.plain`, whose closing stop keeps it apart from the next."""
        offsets = np.cumsum([0, *map(len, texts)])
        codes = np.fromiter(map(_code, chain.from_iterable(texts)), np.uint64, offsets[-1])
        return cls(term_keys(codes), offsets, codes & _BREAK > 0)

    @classmethod
    def joined(cls, batches: Sequence[Self]) -> Self:
        lengths = np.concatenate([[0], *(np.diff(batch.offsets) for batch in batches)])
        breaks = np.concatenate([batch.breaks for batch in batches])
        return cls(np.hstack([batch.keys for batch in batches]), np.cumsum(lengths), breaks)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def counts(self, columns: NDArray[np.intp], width: int) -> "csr_array":
        """Texts by terms, from a column, or else -1, for each key."""
        from scipy.sparse import csr_array  # Slow to import, and most checks have no comments.

        columns = columns.T.ravel()
        known = np.flatnonzero(columns >= 0)
        starts = np.searchsorted(known, 2 * self.offsets).astype(np.int32)
        places = known // 2 - np.repeat(self.offsets[:-1], np.diff(starts))
        times = np.where(places <= _LEAD, np.float32(_LEAD_COUNT), np.float32(1))
        entries = times, columns[known].astype(np.int32), starts
        counts = csr_array(entries, (len(self), width))
        counts.sum_duplicates()
        return counts


@dataclass(frozen=True)
class TermTable:
    """The terms that a model knows, each with its inverse document frequency."""

    keys: Keys  # In rising order.
    rarity: NDArray[np.float32]

    @classmethod
    def fit(cls, terms: Terms, most: int, fewest_documents: int) -> Self:
        keys, columns = np.unique(terms.keys, return_inverse=True)
        counts = terms.counts(np.where(terms.keys > 0, columns.reshape(2, -1), -1), len(keys))
        spread, is_pair = np.bincount(counts.indices, minlength=len(keys)), keys & _PAIR > 0
        support = spread / np.where(is_pair, _PAIR_SUPPORT, 1)
        kept = np.sort(np.argsort(-support, kind="stable")[:most])
        kept = kept[support[kept] >= fewest_documents]
        rarity = idf_of(spread[kept], len(terms)) * np.where(is_pair[kept], _PAIR_WEIGHT, 1)
        return cls(keys[kept], rarity.astype(np.float32))

    def columns(self, terms: Terms) -> NDArray[np.intp]:
        return columns_of(terms.keys, self.keys)

    def weigh(self, terms: Terms, columns: NDArray[np.intp] | None = None) -> "csr_array":
        """Tf-idf, with rows of about length 1."""
        matrix = terms.counts(self.columns(terms) if columns is None else columns, len(self.keys))
        # As if each text had one more rare word, so that one word alone is not decisive.
        return unit_rows(weighted(matrix, self.rarity), self.rarity.max(initial=1) ** 2 / 2)
