"""Matters that are nobody's business: a person's health, their union, and whistleblowing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from askance.watch.events import Event
from askance.watch.profiles.private import PERSONAL, SOUGHT
from askance.watch.searches.operators import sought

_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")  # Thai, Japanese, Chinese.


class Exempt:
    """`categories` are the model's. `phrases` match whole words, in any case."""

    def __init__(
        self, categories: Sequence[str] = (), phrases: Sequence[str] = (), *, built_in: bool = True
    ) -> None:
        self.categories, self.phrases, self.built_in = categories, phrases, built_in
        own = [f"{re.escape(words)}(?:e?s)?" for words in map(_words, phrases) if words]
        self._in_documents = _any_of([*own, *PERSONAL * built_in])
        self._in_searches = _any_of([*own, *(PERSONAL + SOUGHT) * built_in])

    def covers(self, events: Sequence[Event]) -> list[bool]:
        """Whether each is exempt, by anything but `categories`."""
        return [self.has_phrase(event) for event in events]

    def has_phrase(self, event: Event) -> bool:
        return any(
            text and pattern.search(_words(text))
            for text, pattern in (
                (sought(event.query), self._in_searches),
                (sought(event.led_by), self._in_searches),
                (event.file, self._in_documents),
                (event.text, self._in_documents),
            )
        )


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns) or '(?!)'})\b")


def _words(text: str) -> str:
    if not text.isascii():
        text = _UNSPACED.sub(r" \1 ", unicodedata.normalize("NFKC", text))
    return " ".join(_WORD.findall(text.casefold()))
