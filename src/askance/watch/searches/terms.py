"""Texts as tf-idf vectors. A term goes by its hash, so a vocabulary is one array of numbers."""

from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple, Self

import numpy as np
import Stemmer
from numpy.typing import NDArray
from scipy.sparse import csr_array

from askance.text.tfidf import columns_of, idf_of, weighted
from askance.text.tokens import ENGLISH_STOP_WORDS, is_word, split

Keys = NDArray[np.uint64]

_PIECE, _LONGEST_WORD = 4, 40  # Characters.
_MOST_PAIRS = 300_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STEMMER = Stemmer.Stemmer("english", 0)


class Counts(NamedTuple):
    """A row for each text, and a column for each key."""

    matrix: csr_array
    keys: Keys

    def rows(self, rows: NDArray[Any]) -> "Counts":
        return Counts(self.matrix[rows], self.keys)


class Terms(NamedTuple):
    words: Counts
    pairs: Counts  # Of neighbouring words.
    pieces: Counts  # Of words, which carry over to misspelt and compound ones.

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        numbers: dict[str, int] = {}
        running, ends = array("q"), [0]
        for text in texts:
            running.extend([numbers.setdefault(word, len(numbers)) for word in split(text)])
            ends.append(len(running))
        tokens, size = np.asarray(running), len(texts)
        rows = np.repeat(np.arange(size), np.diff(ends))
        stems = keys_of(numbers)[tokens]
        joined = rows[1:] == rows[:-1]

        cut = [_pieces(word) for word in numbers]
        owners = np.repeat(np.arange(len(cut)), [len(pieces) for pieces in cut])
        pieces = _counted(owners, np.concatenate([np.empty(0, np.uint64), *cut]), len(cut))
        return cls(
            _counted(rows, stems, size),
            _counted(rows[1:][joined], (stems[:-1] * _MIXER + stems[1:])[joined], size),
            Counts(_matrix(rows, tokens, (size, len(cut))) @ pieces.matrix, pieces.keys),
        )

    def rows(self, rows: NDArray[Any]) -> "Terms":
        return Terms(*(counts.rows(rows) for counts in self))


class Vocabulary(NamedTuple):
    keys: Keys  # In order.
    idf: NDArray[np.float32]

    @classmethod
    def of(cls, counts: Counts, *, repeated: bool = False) -> Self:
        """`repeated` keeps only the commonest of the terms that two texts have."""
        uses = np.bincount(counts.matrix.indices, minlength=len(counts.keys))
        kept = np.flatnonzero(uses > repeated)
        if repeated:
            kept = np.sort(kept[np.argsort(-uses[kept], kind="stable")[:_MOST_PAIRS]])
        idf = idf_of(uses[kept], counts.matrix.shape[0])
        return cls(counts.keys[kept], idf.astype(np.float32))

    def weigh(self, counts: Counts) -> csr_array:
        places = columns_of(counts.keys, self.keys)
        known = np.flatnonzero(places >= 0)
        found = counts.matrix[:, known]
        found.sort_indices()  # One order of summing, whatever else is in the batch.
        columns = places[known].astype(np.int32)[found.indices]
        shape = (found.shape[0], len(self.keys))
        return weighted(
            csr_array((found.data, columns, found.indptr.astype(np.int32)), shape), self.idf
        )


def content_words(text: str) -> list[str]:
    """The distinct words that can tell of a subject."""
    words = dict.fromkeys(split(text))
    return [word for word in words if word not in ENGLISH_STOP_WORDS and is_word(word)]


def keys_of(words: Iterable[str]) -> Keys:
    return np.fromiter(map(_stem_key, words), np.uint64)


@lru_cache(maxsize=100_000)
def _stem_key(word: str) -> int:
    return _key(_STEMMER.stemWord(word))


@lru_cache(maxsize=50_000)
def _pieces(word: str) -> Keys:
    padded = "" if word in ENGLISH_STOP_WORDS or len(word) > _LONGEST_WORD else f" {word} "
    starts = range(len(padded) - _PIECE + 1)
    return np.array([_key(padded[start : start + _PIECE]) for start in starts], np.uint64)


def _key(term: str) -> int:
    return int.from_bytes(blake2b(term.encode(errors="replace"), digest_size=8).digest())


def _counted(rows: NDArray[Any], keys: Keys, size: int) -> Counts:
    distinct, columns = np.unique(keys, return_inverse=True)
    return Counts(_matrix(rows, columns, (size, len(distinct))), distinct)


def _matrix(rows: NDArray[Any], columns: NDArray[Any], shape: tuple[int, int]) -> csr_array:
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return csr_array((np.ones(len(rows), np.float32), places), shape)
