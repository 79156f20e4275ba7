"""Matters that are nobody's business, such as health, a union or whistleblowing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from askance.encoder.network import on_threads
from askance.watch.events import Event
from askance.watch.profiles.personal import PERSONAL
from askance.watch.profiles.private import default_model, public_part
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
        self._in_searches = _any_of(own)

    def covers(self, events: Sequence[Event]) -> list[bool]:
        """Whether each is exempt, by anything but `categories`."""
        return [
            any(map(self._covers_search, filter(None, (event.query, event.led_by))))
            or any(map(self._covers_document, filter(None, (event.file, event.text))))
            for event in events
        ]

    def all_trimmed(self, events: Sequence[Event]) -> list[Event]:
        """On all cores. This is the slow part of screening, and `covers` reuses its work."""
        if not (self.built_in and any(event.query for event in events)):
            return list(events)
        default_model()  # Or each thread would load it.
        return on_threads(self.trimmed, events)

    def trimmed(self, event: Event) -> Event:
        """Less the private words that were added to a search for work, which may yet be meant."""
        search = sought(event.query)
        if not (self.built_in and search) or self._has_phrase(search):
            return event
        part = public_part(search)
        return event if part in (search, "") else event._replace(query=part)

    def _covers_search(self, query: str) -> bool:
        search = sought(query)
        return self._has_phrase(search) or bool(
            self.built_in and search and not public_part(search)
        )

    def _has_phrase(self, search: str) -> bool:
        return bool(self.phrases and self._in_searches.search(_words(search)))

    def _covers_document(self, text: str) -> bool:
        return bool(self._in_documents.search(_words(text)))


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns) or '(?!)'})\b")


def _words(text: str) -> str:
    if not text.isascii():
        text = _UNSPACED.sub(r" \1 ", unicodedata.normalize("NFKC", text))
    return " ".join(_WORD.findall(text.casefold()))
