"""How much a site's name resembles those of scams: a linear model over hashed letter groups."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from askance.sites.address import Address, Kind

# Stored models hold weights by slot, so the features below are part of the model format.
SLOT_BITS = 20
_LONGEST_GRAM = 5
GRAM_VALUE = 0.35  # A name has dozens of letter groups and only five traits.
_MIX = np.uint64(0x9E3779B97F4A7C15)
_NO_DIGITS = str.maketrans("", "", "0123456789")

Features = tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]


@dataclass(frozen=True)
class NameModel:
    weights: NDArray[np.float16]
    bias: float

    def log_odds(self, addresses: Sequence[Address]) -> NDArray[np.float64]:
        rows, slots, values = name_features(addresses)
        sums = np.bincount(rows, self.weights[slots] * values, len(addresses))
        return np.asarray(sums + self.bias, np.float64)


def name_features(addresses: Sequence[Address]) -> Features:
    """A sparse matrix as rows, columns and values, with one row for each address."""
    names = [f"^{address.name[:63]}$".encode("ascii", "replace") for address in addresses]
    letters = np.frombuffer(b"".join(names), np.uint8).astype(np.uint64)
    owners = np.repeat(np.arange(len(names)), [len(name) for name in names])
    rows, slots = [], []
    grams = np.zeros_like(letters)
    for last in range(min(_LONGEST_GRAM, len(letters))):
        grams = grams[: len(letters) - last] << np.uint64(8) | letters[last:]
        within_name = owners[: len(grams)] == owners[last:]
        rows.append(owners[last:][within_name])
        slots.append((grams[within_name] * _MIX >> np.uint64(64 - SLOT_BITS)).astype(np.intp))
    gram_count = sum(map(len, rows))
    traits = np.array([_traits_of(address) for address in addresses], np.intp).reshape(-1, 5)
    rows.append(np.repeat(np.arange(len(names)), 5))
    slots.append(traits.ravel())
    values = np.repeat([GRAM_VALUE, 1.0], [gram_count, traits.size])
    return np.concatenate(rows), np.concatenate(slots), values


def _traits_of(address: Address) -> tuple[int, ...]:
    name = address.name
    # All tenants share one ending, so that none takes on its neighbours' guilt.
    ending = address.site[len(name) :] if address.kind is Kind.DOMAIN else "tenant"
    digits = 0 if name.isalpha() else len(name) - len(name.translate(_NO_DIGITS))
    return _trait_slots(ending, min(len(name), 30), min(digits, 5), min(name.count("-"), 3))


@lru_cache(maxsize=2**15)
def _trait_slots(ending: str, length: int, digits: int, hyphens: int) -> tuple[int, ...]:
    traits = [
        ending,
        f"length {length}",
        f"digits {digits}",
        f"{ending} length {length // 3}",
        f"{ending} digits {digits > 0} hyphens {hyphens}",
    ]
    return tuple(zlib.crc32(trait.encode()) >> (32 - SLOT_BITS) for trait in traits)
