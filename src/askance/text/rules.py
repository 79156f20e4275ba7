"""The choices that decide which words a text has."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import Stemmer

from askance.errors import AskanceError
from askance.text import tokens
from askance.text.stop_words import stop_words_of


@dataclass(frozen=True)
class TextRules:
    """How texts become words.

    `language` names a Snowball stemmer, or is None for no stemming. `stop_words` replaces the
    language's own list. A word is kept if it is in `min_documents`
    or more (by default 1, 2 from 200 documents, 3 from 2,000 and 5 from 10,000) and in no more
    than `max_share` of them.
    """

    language: str | None = "english"
    stop_words: Collection[str] | None = None
    phrases: bool = False
    min_documents: int | None = None
    max_share: float = 1.0

    def __post_init__(self) -> None:
        if self.language is not None and self.language not in Stemmer.algorithms():
            known = ", ".join(Stemmer.algorithms())
            raise AskanceError(f"There is no stemmer for {self.language!r}. There is for: {known}.")
        if isinstance(self.stop_words, str):
            raise AskanceError("stop_words must be a list of words, not one string.")

    @cached_property
    def stopped(self) -> frozenset[str]:
        if self.stop_words is not None:
            return frozenset(
                word for entry in self.stop_words for word in tokens.split(entry, known=[entry])
            )
        return stop_words_of(self.language)

    def stems(self, words: list[str]) -> list[str | None]:
        """None for a token that is no word, or a stop word."""
        stems = words
        if self.language:  # Its cache costs more than it saves.
            stems = Stemmer.Stemmer(self.language, maxCacheSize=0).stemWords(words)
        return [
            stem or word if tokens.is_word(word) and word not in self.stopped else None
            for word, stem in zip(words, stems, strict=True)
        ]
