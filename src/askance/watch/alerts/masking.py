"""People search for their own names, which would undo the pseudonym."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex
from anyascii import anyascii

from askance.watch.profiles.accounts import account_of

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")  # ImogenCVDraft
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]{2,}")
_NO_LETTER = re.compile("[^a-z]")
_UMLAUT = re.compile("(?<=[aou])e(?=.)")  # Müller's account is muller or mueller.
_RUN = re.compile(r"\0(?:[ .,_'’-]{0,2}\0)*")  # Of what is masked, lest it show a name's shape.
_LONGEST_NAME = 256


def masked(texts: Sequence[str], names: Sequence[str], pseudonym: str) -> list[str]:
    """One event's texts, with the pseudonym wherever one of the names, or a part of one, stood."""
    name = _name(tuple(names))
    # A reason may quote a word without the neighbour that showed it to be a name.
    found = {word for text in texts for word in name.words_in(text)}

    def mask(text: str) -> str:
        text = name.whole.sub("\0", text.replace("\0", "\ufffd"))
        if found:
            text = _WORD.sub(lambda word: "\0" if _folded(word[0]) in found else word[0], text)
        return _RUN.sub(pseudonym, text)

    return list(map(mask, texts))


class _Name:
    def __init__(self, names: Sequence[str]) -> None:
        names = [name[:_LONGEST_NAME] for name in names]
        accounts = [account_of(name).spelling for name in names]
        numbers = [number for each in accounts for number in re.findall(r"\d{4,}", each)]
        whole = sorted({*names, *accounts, *numbers}, key=len, reverse=True)
        patterns = [rf"(?<![^\W_]){re.escape(each)}(?![^\W_])" for each in whole if each[1:]]
        patterns += _UNSPACED.findall(" ".join(accounts))
        self.whole = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)
        self._parts: set[str] = set()
        self._forms: set[str] = set()
        for account in accounts:
            for spelling in {account, _HUMP.sub(" ", account)}:
                self._add([_folded(word) for word in _WORD.findall(spelling)])
        self._openings = {part[at : at + 2] for part in self._parts for at in (0, 1)}

    def _add(self, words: list[str]) -> None:
        parts = [word for word in words if word[1:]]
        self._parts.update(parts)
        self._forms.update(parts, (part + "s" for part in parts if part[2:]))
        if len(words) == 1:  # Names are run together, as in jsmith and imogenvale.
            [word] = words
            shortest = 3 if len(word) > 8 else 4
            self._forms.update(word[:size] for size in range(shortest, len(word)))
            self._forms.update(word[-size:] for size in range(shortest, len(word)))
            self._forms.update([word[1:]] if word[3:] else [])
        else:
            self._forms.add(_folded("".join(words)))
            for first in words[:6]:
                self._forms.update(*(_joined(first, last) for last in words[:6] if last != first))

    def words_in(self, text: str) -> Iterator[str]:
        last = ""
        for word, *humps in map(_readings, _WORD.findall(text)):
            if word in self._forms or not self._forms.isdisjoint(humps):
                yield word
            is_near = word[:2] in self._openings or last[:2] in self._openings
            if is_near and last and not self._parts.isdisjoint(_joined(last, word)):
                yield from (last, word)
            last = word


_name = lru_cache(maxsize=10_000)(_Name)


@lru_cache(maxsize=20_000)
def _joined(first: str, last: str) -> tuple[str, ...]:
    """The accounts that two names are usually made into."""
    pairs = ((first, last), (last, first))
    forms = [form for a, b in pairs if a[2:] for form in (a + b, a + b[:1], b[:1] + a, b + a)]
    return tuple(map(_folded, forms))


@lru_cache(maxsize=20_000)
def _readings(word: str) -> tuple[str, ...]:
    """The whole word, and then the words that its capitals mark."""
    return tuple(map(_folded, [word, *_HUMP.split(word)]))


@lru_cache(maxsize=20_000)
def _folded(word: str) -> str:
    plain = _NO_LETTER.sub("", anyascii(word).lower()) or word
    return _UMLAUT.sub("", plain) if plain[4:] else plain  # Doe is not "do".
