"""The ten measured assignments, and others drawn in the same way."""

import random
from collections import Counter
from functools import cache
from itertools import chain, product
from typing import NamedTuple

from benchmarks.common import read_rows, texts


class Sample(NamedTuple):
    texts: list[str]
    on_topic: list[bool]


class Assignment(NamedTuple):
    topic: str
    place: str
    expected: Sample
    observed: Sample


@cache
def stories():
    return {row["id"]: row for row in read_rows("reuters")}


def measured():
    return [
        Assignment(row["topic"], row["place"], _sample(row["expected"]), _sample(row["observed"]))
        for row in read_rows("reuters_assignments")
    ]


def for_design(seed=0):
    """On which the method and its priors were chosen."""
    return _drawn(_pairs()[0], seed)


def unseen():
    """Pairs of a topic and a place that had no part in the design."""
    return _drawn(_pairs()[1], "fresh")


def redrawn():
    """The larger of all the pairs, with their stories drawn afresh."""
    return _drawn(filter(_is_large, sorted(chain(*_pairs()))), "fresh")


@cache
def _split(name):
    rows = stories().values()
    return [row for row in rows if row["split"] == name and row.get("topics") and row.get("places")]


@cache
def _counts(name):
    return Counter(pair for row in _split(name) for pair in product(row["topics"], row["places"]))


def _is_large(pair):
    return _counts("train")[pair] >= 19 and _counts("test")[pair] >= 8


def _pairs():
    """Those for design, which are the large ones that are not measured and half of the small."""
    taken = [(row["topic"], row["place"]) for row in read_rows("reuters_assignments")]
    train, test = _counts("train"), _counts("test")
    pairs = [p for p in sorted(train) if train[p] >= 12 and test[p] >= 5 and p not in taken]
    small = [pair for pair in pairs if not _is_large(pair)]
    return [*filter(_is_large, pairs), *small[::2]], taken + small[1::2]


def _drawn(pairs, seed):
    return [
        Assignment(*pair, _draw("train", *pair, 67, 19, seed), _draw("test", *pair, 46, 40, seed))
        for pair in pairs
    ]


def _draw(split, topic, place, on, off, seed):
    rows = random.Random(f"{topic} {place} {seed}").sample(_split(split), len(_split(split)))

    def ids(has_topic, has_place, most):
        return [
            row["id"]
            for row in rows
            if (topic in row["topics"], place in row["places"]) == (has_topic, has_place)
        ][:most]

    near = ids(True, False, off // 3) + ids(False, True, off // 3)
    return _sample({"on": ids(True, True, on), "off": near + ids(False, False, off - len(near))})


def _sample(ids):
    rows = [stories()[id] for id in ids["on"] + ids["off"]]
    return Sample(texts(rows), [True] * len(ids["on"]) + [False] * len(ids["off"]))
