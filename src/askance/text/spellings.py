"""Numbering tokens in bulk. Most are recognised in arrays, with no Python object made for them."""

from collections import defaultdict
from itertools import count

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.intp]
_AT_ONCE = 2**15  # Tokens. This bounds temporary arrays, however long a text is.
_SLOT_BITS = 17
_KEY_SIZE = 16  # Bytes: two 64-bit halves.
_MASKS = np.array([2 ** (8 * size) - 1 for size in range(9)], np.uint64)
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)


class Spellings:
    """Numbers spellings from 0 as they first appear. A cache holds a recent one in each slot."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)
        self._heads, self._tails = np.zeros((2, 2**_SLOT_BITS), np.uint64)
        self._cached = np.zeros(2**_SLOT_BITS, np.int32)

    @property
    def written(self) -> list[str]:
        return list(map(bytes.decode, self._numbers))

    def number(self, texts: list[bytes]) -> tuple[NDArray[np.int32], Places]:
        """The tokens' numbers, and where each text's end. Spaces part tokens, which hold no NUL."""
        joined = b" ".join([b"", *texts, b" " * _KEY_SIZE])
        inside = np.frombuffer(joined, np.uint8) != ord(" ")
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        numbers = np.empty(len(starts), np.int32)
        for first in range(0, len(starts), _AT_ONCE):
            part = slice(first, first + _AT_ONCE)
            numbers[part] = self._look_up(joined, starts[part], ends[part])
        return numbers, np.searchsorted(starts, np.cumsum([len(text) + 1 for text in texts]))

    def _look_up(self, joined: bytes, starts: Places, ends: Places) -> NDArray[np.int32]:
        sizes = ends - starts
        eights = np.ndarray(len(joined) - 7, "<u8", joined, strides=[1])  # From each byte on.
        heads = eights[starts] & _MASKS.take(sizes, mode="clip")
        tails = eights[starts + 8] & _MASKS.take(sizes - 8, mode="clip")
        slots = (heads * _MIXERS[0] + tails * _MIXERS[1] >> 64 - _SLOT_BITS).astype(np.intp)
        numbers: NDArray[np.int32] = self._cached.take(slots)
        # Only shorter tokens are cached, so the start of a longer one never matches.
        missed = np.flatnonzero(
            (self._heads.take(slots) != heads) | (self._tails.take(slots) != tails)
        )
        spans = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
        numbers[missed] = [self._numbers[joined[start:end]] for start, end in spans]
        short = missed[sizes[missed] < _KEY_SIZE]
        slots, firsts = np.unique(slots[short], return_index=True)
        new = short[firsts]
        self._heads[slots], self._tails[slots] = heads[new], tails[new]
        self._cached[slots] = numbers[new]
        return numbers
