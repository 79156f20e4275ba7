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
    gram_rows, gram_slots = letter_groups(names, range(1, _LONGEST_GRAM + 1))
    traits = np.array([_traits_of(address) for address in addresses], np.intp).reshape(-1, 5)
    rows = np.concatenate([gram_rows, np.repeat(np.arange(len(names)), 5)])
    values = np.repeat([GRAM_VALUE, 1.0], [len(gram_rows), traits.size])
    return rows, np.concatenate([gram_slots, traits.ravel()]), values


def letter_groups(
    texts: Sequence[bytes], lengths: Sequence[int], salt: int = 0
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The text that each group of up to 7 letters is in, and its slot, which `salt` changes."""
    letters = np.frombuffer(b"".join(texts), np.uint8).astype(np.uint64)
    owners = np.repeat(np.arange(len(texts)), [len(text) for text in texts] or 0)
    rows, slots = [owners[:0]], [owners[:0]]
    grams = np.zeros_like(letters)
    for last in range(min(max(lengths), len(letters))):
        grams = grams[: len(letters) - last] << np.uint64(8) | letters[last:]
        if last + 1 in lengths:
            within_text = owners[: len(grams)] == owners[last:]
            mixed = (grams[within_text] | np.uint64(salt << 56)) * _MIX
            rows.append(owners[last:][within_text])
            slots.append((mixed >> np.uint64(64 - SLOT_BITS)).astype(np.intp))
    return np.concatenate(rows), np.concatenate(slots)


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
