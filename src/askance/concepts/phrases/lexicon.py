"""Concepts and their phrases, as written in TOML files."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from askance.concepts.phrases.notation import Notation, Rule, exact_seed, seed_rule
from askance.errors import AskanceError
from askance.files.toml import LIST, TABLE, TEXT, blaming, check_keys, read_toml

BUILT_IN = Path(__file__).with_name("concepts.toml")
_SECTIONS = {"lists": TABLE, "concepts": TABLE}
_FIELDS = {
    "label": TEXT,
    "weight": (int | float, "a number"),
    "seeds": LIST,
    "phrases": TEXT,
    "except": TEXT,
    "denial_asserts": TEXT,
    "overruled_by": TEXT,
}


class Lexicon(NamedTuple):
    """One file's tables."""

    origin: str
    lists: Mapping[str, str]
    concepts: Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Concept:
    """Something that a text can say.

    `label` completes "3 of 5 comments say ...". `weight` is how strongly one assertion points to
    a scam, in log-odds: a stated prior, not a fitted value.
    """

    id: str
    label: str
    weight: float


@dataclass(frozen=True)
class Entry:
    """A concept, and how to recognise it."""

    concept: Concept
    phrases: list[Rule]
    exact_seeds: list[re.Pattern[str]]
    near_misses: list[Rule]  # The exact seeds without their signs and numbers.
    exceptions: list[Rule]
    denial_asserts: str | None
    overruled_by: list[str]


def read_lexicon(path: Path) -> Lexicon:
    with blaming(f"Cannot read concepts from {path}"):
        document = read_toml(path, _SECTIONS)
        for section, kind in (("lists", TEXT), ("concepts", TABLE)):
            table = document.setdefault(section, {})
            check_keys(table, dict.fromkeys(table, kind))
    for name, table in document["concepts"].items():
        with blaming(f"{path}: concept {name!r}"):
            check_keys(table, _FIELDS)
            if not all(isinstance(seed, str) for seed in table.get("seeds", ())):
                raise AskanceError("each seed must be text in quotes")
    return Lexicon(str(path), **document)


def built_in_lexicon(names: Collection[str]) -> Lexicon:
    """Those of the built-in concepts that are named, with no reference to the others."""
    origin, lists, tables = read_lexicon(BUILT_IN)
    kept = {name: dict(table) for name, table in tables.items() if name in names}
    for table in kept.values():
        for key in table.keys() & {"denial_asserts", "overruled_by"}:
            table[key] = " ".join(name for name in table[key].split() if name in kept)
    return Lexicon(origin, lists, kept)


def seeded(seeds: Mapping[str, Iterable[str]]) -> Lexicon:
    """Concepts by name, each with a few words or phrases."""
    tables = {
        name: {"seeds": [words] if isinstance(words, str) else list(words)}
        for name, words in seeds.items()
    }
    return Lexicon("seeds", {}, tables)


def entries_of(lexicons: Iterable[Lexicon]) -> list[Entry]:
    """Later files add to the lists and phrases of earlier ones, and replace their other fields."""
    lexicons = list(lexicons)
    lists: defaultdict[str, list[str]] = defaultdict(list)
    for lexicon in lexicons:
        for name, alternatives in lexicon.lists.items():
            lists[name] += _lines(alternatives)
    notation = Notation(lists)
    # Last file first, so that a fault added to a built-in list is not laid to the built-in file.
    for lexicon in reversed(lexicons):
        with blaming(lexicon.origin):
            for name in lexicon.lists:
                notation.parse(f"@{name}")

    entries: dict[str, Entry] = {}
    for origin, _, tables in lexicons:
        for name, table in tables.items():
            with blaming(f"{origin}: concept {name!r}"):
                entry = entries[name] = _extend(entries.get(name), name, table, notation)
                for other in (entry.denial_asserts or name, *entry.overruled_by):
                    if other not in entries and other not in tables:
                        raise AskanceError(f"there is no concept named {other!r}")
    return list(entries.values())


def _extend(old: Entry | None, name: str, table: Mapping[str, Any], notation: Notation) -> Entry:
    old = old or Entry(Concept(name, f"something of {name}", 0), [], [], [], [], None, [])
    weight = float(table.get("weight", old.concept.weight))
    if not math.isfinite(weight):
        raise AskanceError("'weight' must be finite")
    if not (label := table.get("label", old.concept.label).strip()):
        raise AskanceError("'label' must not be empty")
    # A concept may be its own seed, but a label such as 3 says nothing of the text.
    seeds = [seed for seed in table.get("seeds", ()) if seed != name or re.search(r"[^\W\d]", seed)]
    exact = {seed: pattern for seed in seeds if (pattern := exact_seed(seed))}
    return Entry(
        Concept(name, label, weight),
        old.phrases
        + [notation.parse(line) for line in _lines(table.get("phrases", ""))]
        + [rule for seed in seeds if seed not in exact and (rule := seed_rule(seed))],
        old.exact_seeds + list(exact.values()),
        old.near_misses + list(filter(None, map(seed_rule, exact))),
        old.exceptions + [notation.parse(line) for line in _lines(table.get("except", ""))],
        table.get("denial_asserts", old.denial_asserts),
        old.overruled_by + table.get("overruled_by", "").split(),
    )


def _lines(text: str) -> list[str]:
    return [kept for line in text.splitlines() if (kept := line.partition("#")[0].strip())]
