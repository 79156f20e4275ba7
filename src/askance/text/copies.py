"""Finds texts that are near-copies of each other."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise

# Chinese and Japanese have no spaces, so there each character counts as a word.
# `plain_words` would do, but with it the search takes a third longer.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")
_NEGATIONS = frozenset(
    """no not never isnt dont didnt nicht nie kein keine pas jamais nunca não nao niet nooit geen
    non mai""".split()
)
# The share of the longer text's words and word pairs that a copy must have.
_LEAST_SHARED = 0.66
# Bounds the comparisons for each text, whatever the texts hold.
_TEXTS_PER_KEY = 8


def copy_groups(texts: Sequence[str]) -> list[int]:
    """For each text, the index of the first text that it is a near-copy of, or else its own.

    Case, punctuation and numbers are ignored, and about one word in five may differ.
    """
    wordings = [_wording(text) for text in texts]
    first_use: dict[tuple[str, ...], int] = {}
    for index, words in enumerate(wordings):
        first_use.setdefault(words, index)
    features = {index: _features(words) for words, index in first_use.items()}
    frequency = Counter(chain.from_iterable(features.values()))
    repeated = [feature for feature, count in frequency.items() if count > 1]
    rarity = {
        feature: rank for rank, feature in enumerate(sorted(repeated, key=frequency.__getitem__))
    }

    groups = {index: index for index in features}
    originals: dict[int, set[str]] = {}
    filed: defaultdict[int, list[int]] = defaultdict(list)
    for index, own in features.items():
        ranks = [rarity[feature] for feature in own if feature in rarity]
        spare = len(ranks) - math.ceil(_LEAST_SHARED * len(own))
        if spare < 0:
            continue
        # A copy can lack only `spare` of these, so it has two of the rarest `spare + 2`.
        keys = sorted(ranks)[: spare + 2]
        own_set = set(own)
        hits = Counter(chain.from_iterable(filed[key] for key in keys))
        for other in sorted(other for other, count in hits.items() if count > 1):
            if _are_alike(own_set, originals[other]):
                groups[index] = other
                break
        else:
            originals[index] = own_set
            for key in keys:
                if len(filed[key]) < _TEXTS_PER_KEY:
                    filed[key].append(index)
    return [groups[first_use[words]] for words in wordings]


def _wording(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold().replace("'", "").replace("’", "")))


def _features(words: tuple[str, ...]) -> list[str]:
    """Distinct words and pairs of neighbours, in the text's order so that ties break alike."""
    return list(dict.fromkeys(chain(map(" ".join, pairwise(words)), words)))


def _are_alike(one: set[str], other: set[str]) -> bool:
    if _NEGATIONS.isdisjoint(one) != _NEGATIONS.isdisjoint(other):
        return False
    least = _LEAST_SHARED * max(len(one), len(other))
    return min(len(one), len(other)) >= least and len(one & other) >= least
