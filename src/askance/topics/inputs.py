"""Whatever a user gives a model, as a corpus, with a record of its words and documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.sparse import issparse

from askance.errors import AskanceError
from askance.text.corpus import Corpus
from askance.text.rules import TextRules
from askance.text.vocabulary import Vocabulary

_EXCERPT = 160


@dataclass
class CorpusReader:
    """A model reads either texts or numbered words. Those go by their numbers, as "0" and "1"."""

    rules: TextRules
    vocabulary: Vocabulary | None = None
    numbered_words: int = 0
    ids: list[Any] = field(default_factory=list)  # Of the training documents.
    excerpts: list[str] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        if self.vocabulary is None:
            return list(map(str, range(self.numbered_words)))
        return self.vocabulary.words

    def copy(self) -> "CorpusReader":
        known = self.vocabulary
        vocabulary = known and replace(known, terms=[*known.terms], words=[*known.words])
        return replace(self, vocabulary=vocabulary, ids=[*self.ids], excerpts=[*self.excerpts])

    def encode(self, X: Any) -> Corpus:
        if isinstance(X, Corpus) or _is_matrix(X):
            corpus, width = _numbered(X)
            known = self.numbered_words or len(self.words)
            if width > known or (width < known and not isinstance(X, Corpus)):
                raise AskanceError(
                    f"The model knows {known:,} words, and this input has {width:,}."
                )
            return corpus
        return self._for_texts().encode(map(_text_of, _items(X)))

    def extend(self, X: Any, keep: Iterable[str] = ()) -> Corpus:
        """As `encode`, taking in new words and noting the documents."""
        if not (isinstance(X, Corpus) or _is_matrix(X)):
            if not self.ids:
                self.vocabulary = Vocabulary(self.rules)
            return self._for_texts().extend(self._noting(_items(X)), keep)
        if self.vocabulary is None:
            corpus, width = _numbered(X)
            self.numbered_words = max(self.numbered_words, width)
        else:
            corpus = self.encode(X)
        self.ids += range(len(self.ids) + 1, len(self.ids) + len(corpus) + 1)
        self.excerpts += [""] * len(corpus)
        return corpus

    def find(self, entries: Iterable[str]) -> dict[str, list[int]]:
        if self.vocabulary is not None:
            return self.vocabulary.find(entries)
        numbers = {word: [number] for number, word in enumerate(self.words)}
        return {entry: numbers.get(str(entry), []) for entry in entries}

    def _for_texts(self) -> Vocabulary:
        if self.vocabulary is None:
            raise AskanceError("The model was fitted on word counts, so it cannot read texts.")
        return self.vocabulary

    def _noting(self, items: Iterable[Any]) -> Iterator[str]:
        for item in items:
            text, id = _text_of(item), getattr(item, "id", None)
            place = getattr(item, "line", 0) or len(self.ids) + 1
            self.ids.append(place if id is None else id)
            excerpt = " ".join(text[: 4 * _EXCERPT].split())
            self.excerpts.append(excerpt[:_EXCERPT] + "…" * (len(excerpt) > _EXCERPT))
            yield text


def _is_matrix(X: Any) -> bool:
    if isinstance(X, list) and X and isinstance(X[0], list) and X[0]:
        return not isinstance(X[0][0], str)
    return bool(issparse(X) or (getattr(X, "ndim", 1) == 2 and np.asarray(X).dtype.kind in "biuf"))


def _numbered(X: Any) -> tuple[Corpus, int]:
    if isinstance(X, Corpus):
        return X, int(X.words.max(initial=-1)) + 1
    matrix = X if issparse(X) else np.asarray(X)
    return Corpus.from_counts(matrix), matrix.shape[1]


def _items(X: Any) -> Iterator[Any]:
    if isinstance(X, str | bytes | Mapping) or getattr(X, "ndim", 1) != 1:
        raise AskanceError("Give a list of texts: not one text, and not a table of them.")
    yield from X


def _text_of(item: Any) -> str:
    """A text, something with a `text`, a list of words, or a missing value."""
    text = getattr(item, "text", item)
    if isinstance(text, str):
        return text
    if isinstance(text, list | tuple):
        return " ".join(text)
    if text is None or text != text:
        return ""
    raise AskanceError(f"A document must be text, not {type(text).__name__}.")
