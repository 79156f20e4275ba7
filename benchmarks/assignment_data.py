"""The ten measured assignments, and others drawn in the same way for design."""

import random
from collections import Counter
from functools import cache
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


def for_design():
    """Every other pair of a topic and a place that has enough stories."""
    rows = [row for row in stories().values() if row.get("topics") and row.get("places")]
    train, test = ([row for row in rows if row["split"] == split] for split in ("train", "test"))
    in_train, in_test = (
        Counter(
            (topic, place) for row in part for topic in row["topics"] for place in row["places"]
        )
        for part in (train, test)
    )
    taken = {(row["topic"], row["place"]) for row in read_rows("reuters_assignments")}
    pairs = [pair for pair, n in sorted(in_train.items()) if n >= 19 and in_test[pair] >= 8]
    return [
        Assignment(*pair, _draw(train, *pair, 67, 19), _draw(test, *pair, 46, 40))
        for pair in pairs
        if pair not in taken
    ]


def _draw(rows, topic, place, on, off):
    rows = random.Random(topic + place).sample(rows, len(rows))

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
