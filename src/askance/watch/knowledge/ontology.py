"""A user's ontologies as one hierarchy, and finding its entries in a text."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from askance.watch.knowledge.inflection import singular, verb_bases
from askance.watch.knowledge.wording import (
    FUNCTION_WORDS,
    Phrases,
    Wording,
    is_familiar,
    key_of,
    ordinary_words,
)

MOST_SUPERCLASSES = 200
# After an ordinary word these make it a name: the first in any case, the second after a capital.
_TELLING = frozenset("ransomware malware backdoor trojan botnet rootkit wiper apt".split())
_HINTING = frozenset("group gang actor actors operators hackers utility command tool".split())
CUES = _TELLING | _HINTING
_QUALIFIER = re.compile(r" \([^()]*\)$")


class Entry(NamedTuple):
    id: str
    name: str
    aliases: Sequence[str] = ()
    parents: Sequence[str] = ()  # Their ids.
    gloss: str = ""
    country: str = ""
    style: str = "name"
    """How it is matched. A `term` is a common noun, and inflects. A `name` is proper. So is a
    `codename`, but it comes from a catalogue full of ordinary words. A `class` is not matched."""


class Match(NamedTuple):
    first: int
    after: int
    entries: list[Entry]


class _Label(NamedTuple):
    entry: Entry
    written: str


class Ontology:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries: dict[str, Entry] = {}
        for entry in entries:
            self.entries[entry.id] = _merged(self.entries.get(entry.id), entry)
        self._names: Phrases[_Label] = Phrases()
        self._terms: Phrases[_Label] = Phrases()
        self._declared: dict[tuple[str, ...], Entry] = {}
        for entry in self.entries.values():
            self._declared.setdefault(key_of(entry.name), entry)
        for entry in self.entries.values():
            labels = dict.fromkeys([entry.name, _QUALIFIER.sub("", entry.name), *entry.aliases])
            for label in labels:
                self._add(entry, label)
            self._declared.setdefault(key_of(entry.id), entry)
        self._term_words = {word for key in self._terms.meanings for word in key}
        self._base = lru_cache(maxsize=1 << 16)(self._base_of)

    def _add(self, entry: Entry, label: str) -> None:
        key = key_of(label)
        for each in (key, tuple(map(singular, key))):
            self._declared.setdefault(each, entry)
        if entry.style == "class" or not any(map(str.isalpha, label)):
            return
        is_acronym = label.isupper() and len(label) <= 5
        is_proper = is_acronym or (entry.name.islower() and label.istitle())
        if entry.style == "term" and not is_proper:
            if not FUNCTION_WORDS.issuperset(key):
                self._terms.add(tuple(map(singular, key)), _Label(entry, label))
        else:
            self._names.add(key, _Label(entry, label))

    def _base_of(self, word: str) -> str:
        forms = (singular(word), *verb_bases(word))
        return next((form for form in forms if form in self._term_words), word)

    def entry(self, name: str) -> Entry | None:
        """The entry with this name, alias or id."""
        key = key_of(name)
        return self._declared.get(key) or self._declared.get(tuple(map(singular, key)))

    def superclasses(self, entry: Entry) -> list[str]:
        """The nearest first. A cycle ends where it began."""
        line, seen = [entry], {entry.id}
        for member in line:
            for parent in member.parents:
                if parent not in seen and parent in self.entries and len(line) <= MOST_SUPERCLASSES:
                    seen.add(parent)
                    line.append(self.entries[parent])
        return [name for name in dict.fromkeys(each.name for each in line) if name != entry.name]

    def find(self, wording: Wording) -> list[Match]:
        """Entries that do not overlap, from left to right and the longest first."""
        if not self.entries:
            return []
        names = list(self._names.find(wording.keys))
        has_codename = any(
            label.entry.style == "codename" and not is_everyday(wording.keys[first:after])
            for first, after, labels in names
            for label in labels
        )
        found = [
            (first, after, [x for x in labels if _fits(wording, first, after, x, has_codename)])
            for first, after, labels in names
        ]
        found += self._terms.find([self._base(key) for key in wording.keys])
        matches: list[Match] = []
        for first, after, labels in sorted(found, key=lambda each: (each[0], -each[1])):
            if labels and (not matches or first >= matches[-1].after):
                entries = {label.entry.id: label.entry for label in labels}.values()
                key = tuple(wording.keys[first:after])
                # An entry's own name goes before another's alias.
                matches.append(
                    Match(first, after, sorted(entries, key=lambda e: key_of(e.name) != key))
                )
        return matches


def _merged(old: Entry | None, new: Entry) -> Entry:
    if old is None or (old.style == "class" and not old.parents):
        return new
    return old._replace(
        aliases=list(dict.fromkeys([*old.aliases, *new.aliases])),
        parents=list(dict.fromkeys([*old.parents, *new.parents])),
        gloss=old.gloss or new.gloss,
        country=old.country or new.country,
    )


def _is_ordinary(keys: Sequence[str]) -> bool:
    ordinary = ordinary_words()
    return all(key in ordinary or singular(key) in ordinary or len(key) < 3 for key in keys)


def is_everyday(keys: Sequence[str]) -> bool:
    """Whether text that has nothing to do with security might hold these words."""
    return _is_ordinary(keys) or (len(keys) == 1 and is_familiar(keys[0]))


def _fits(wording: Wording, first: int, after: int, label: _Label, has_codename: bool) -> bool:
    """Whether these words are the name, and not the ordinary words that spell it."""
    keys, words = wording.keys[first:after], wording.words[first:after]
    content = [at for at in range(first, after) if wording.keys[at] not in FUNCTION_WORDS]
    is_codename = label.entry.style == "codename"
    if not (is_everyday(keys) if is_codename else _is_ordinary(keys)):
        # In prose, a short or rare word that lacks the name's capital is just that word.
        is_bare = len(keys) == 1 and words[0].islower() and not label.written.islower()
        is_short = len(keys[0]) <= 4 and keys[0].isalpha()
        return not (is_bare and is_short and wording.cased[first]) or has_codename
    if label.written.isupper() and wording.cased[first] and words == label.written.split():
        return len(label.written) > 1 and (len(keys) > 1 or has_codename or not is_codename)
    if not content:
        return False
    has_capitals = all(map(wording.has_capital, content))
    if len(content) > 1:
        return has_capitals or has_codename or not wording.cased[first] or not is_codename
    following = wording.key(after)
    if following in _TELLING or (
        following in _HINTING and (has_capitals or not _is_ordinary(keys))
    ):
        return True
    is_alone = not wording.is_name(first - 1) and not wording.is_name(after)
    is_named = wording.is_name(content[0]) and is_alone and not label.written.isupper()
    return is_named and (has_codename or not is_codename)
