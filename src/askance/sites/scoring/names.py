"""How much a site's name resembles those of scams: a linear model over hashed letter groups."""

import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from askance.sites.address import Address, Kind

# Stored models hold weights by slot, so the features below are part of the model format.
SLOT_BITS = 20
_LONGEST_GRAM = 5
GRAM_VALUE = 0.35  # A name has dozens of letter groups and only five traits.
_MIX = np.uint64(0x9E3779B97F4A7C15)
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Features(NamedTuple):
    """Part of a sparse matrix: each of its `rows` has a column of `slots`, with their `values`."""

    rows: NDArray[np.intp]
    slots: NDArray[np.intp]
    values: NDArray[np.float32]  # Zero where there is no feature.


@dataclass(frozen=True)
class NameModel:
    weights: NDArray[np.float16]
    bias: float

    def log_odds(self, addresses: Sequence[Address]) -> NDArray[np.float64]:
        return weighted_sums(name_features(addresses), self.weights, len(addresses)) + self.bias


def weighted_sums(
    features: Iterable[Features], weights: NDArray[np.float16], size: int
) -> NDArray[np.float64]:
    sums = np.zeros(size)
    for rows, slots, values in features:
        sums += np.bincount(rows, (weights.take(slots) * values).sum(axis=0), size)
    return sums


def entries_of(features: Iterable[Features]) -> Iterator[NDArray[Any]]:
    """The whole matrix's rows, its slots, and its values."""
    whole = (np.broadcast_arrays(*each) for each in features)
    kept = ([array[arrays[-1] != 0] for array in arrays] for arrays in whole)
    return map(np.concatenate, zip(*kept, strict=True))


def name_features(addresses: Sequence[Address]) -> Iterator[Features]:
    names = Letters([address.name[:63] for address in addresses])
    slots, is_whole = names.groups(range(1, _LONGEST_GRAM + 1))
    yield Features(names.owners, slots, is_whole * np.float32(GRAM_VALUE))
    traits = np.frombuffer(b"".join(map(_traits_of, addresses)), "<i4").reshape(-1, 5)
    yield Features(np.arange(len(addresses)), traits.T, np.ones(1, np.float32))


class Letters:
    """Texts end to end, each between "^" and "$"."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._joined = f"^{'$^'.join(texts)}$".encode("ascii", "replace") + bytes(8)
        sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + 2
        self.owners = np.repeat(np.arange(len(texts)), sizes)
        self._left = sizes.cumsum()[self.owners] - np.arange(len(self.owners))

    def groups(
        self, lengths: Sequence[int], salt: int = 0, table: bytes | None = None
    ) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """For each length up to 7 and each letter: the slot of the group that starts there, which
        `salt` changes, and whether that group lies within one text. `table` respells the letters.
        """
        eights = np.ndarray(len(self.owners), ">u8", self._joined.translate(table), strides=(1,))
        column = np.array(lengths)[:, None]
        groups = eights.astype(np.uint64) >> (64 - 8 * column).astype(np.uint64)
        groups |= np.uint64(salt << 56)
        groups *= _MIX
        groups >>= np.uint64(64 - SLOT_BITS)
        return groups.view(np.int64), column <= self._left


def _traits_of(address: Address) -> bytes:
    name = address.name
    # All tenants share one ending, so that none takes on its neighbours' guilt.
    ending = address.site[len(name) :] if address.kind is Kind.DOMAIN else "tenant"
    digits = 0 if name.isalpha() else len(name) - len(name.translate(_NO_DIGITS))
    return _trait_slots(ending, min(len(name), 30), min(digits, 5), min(name.count("-"), 3))


@lru_cache(maxsize=2**15)
def _trait_slots(ending: str, length: int, digits: int, hyphens: int) -> bytes:
    traits = [
        ending,
        f"length {length}",
        f"digits {digits}",
        f"{ending} length {length // 3}",
        f"{ending} digits {digits > 0} hyphens {hyphens}",
    ]
    return b"".join(map(packed_slot, traits))


@lru_cache(maxsize=2**15)
def packed_slot(trait: str) -> bytes:
    """As bytes, a batch's slots are quickly joined."""
    return struct.pack("<i", zlib.crc32(trait.encode()) >> (32 - SLOT_BITS))
