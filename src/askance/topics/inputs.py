"""Whatever a user gives a model, as a corpus, with a record of its words and documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import issparse

from askance.errors import AskanceError
from askance.text.corpus import Corpus
from askance.text.rules import TextRules
from askance.text.vocabulary import Vocabulary
from askance.topics import counts

_EXCERPT = 160


@dataclass
class CorpusReader:
    """A model reads either texts or numbered words. Those with no `names` go by their numbers."""

    rules: TextRules
    vocabulary: Vocabulary | None = None
    numbered_words: int = 0
    ids: list[Any] = field(default_factory=list)  # Of the training documents.
    excerpts: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # Of the numbered words.

    @property
    def words(self) -> list[str]:
        if self.vocabulary is None:
            return [*self.names, *map(str, range(len(self.names), self.numbered_words))]
        return self.vocabulary.words

    def copy(self) -> "CorpusReader":
        known = self.vocabulary
        vocabulary = known and replace(known, terms=[*known.terms], words=[*known.words])
        return replace(self, vocabulary=vocabulary, ids=[*self.ids], excerpts=[*self.excerpts])

    def encode(self, X: Any) -> Corpus:
        given = _Input.of(X, self._has_numbers)
        if given.corpus is None:
            return self._for_texts().encode(map(_text_of, given.texts))
        return self._known(given, given.corpus)

    def extend(self, X: Any, keep: Iterable[str] = (), id2word: Any = None) -> Corpus:
        """As `encode`, taking in new words and noting the documents."""
        given = _Input.of(X, self._has_numbers)
        if (corpus := given.corpus) is None:
            if not self.ids:
                self.vocabulary = Vocabulary(self.rules)
            return self._for_texts().extend(self._noting(given.texts), keep)
        if self.vocabulary is None:
            self._name(given, given.names if id2word is None else counts.words_in_order(id2word))
        else:
            corpus = self._known(given, corpus)
        self.ids += range(len(self.ids) + 1, len(self.ids) + len(corpus) + 1)
        self.excerpts += [""] * len(corpus)
        return corpus

    def find(self, entries: Iterable[str]) -> dict[str, list[int]]:
        if self.vocabulary is not None:
            return self.vocabulary.find(entries)
        numbers = {str(number): [number] for number in range(self.numbered_words)}
        numbers |= {word: [number] for number, word in enumerate(self.names)}
        return {e: numbers.get(str(e)) or numbers.get(str(e).lower(), []) for e in entries}

    @property
    def _has_numbers(self) -> bool:
        return self.numbered_words > 0

    def _name(self, given: "_Input", names: list[str]) -> None:
        if names and (len(names) < given.width or (given.is_matrix and len(names) > given.width)):
            raise AskanceError(
                f"{len(names):,} words are named, and the counts have {given.width:,}."
            )
        self._check_order(names)
        self.names = max(self.names, names, key=len)
        self.numbered_words = max(self.numbered_words, given.width, len(names))

    def _known(self, given: "_Input", corpus: Corpus) -> Corpus:
        known = self.numbered_words or len(self.words)
        self._check_order(given.names)
        if given.is_open_ended:
            return corpus.where(corpus.words < known)
        if given.width > known or (given.width < known and given.is_matrix):
            raise AskanceError(
                f"The model knows {known:,} words, and this input has {given.width:,}."
            )
        return corpus

    def _check_order(self, names: list[str]) -> None:
        for number, (known, word) in enumerate(zip(self.names, names, strict=False)):
            if known != word:
                raise AskanceError(f"The model's word {number} is {known!r}, and not {word!r}.")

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


@dataclass
class _Input:
    """Either a corpus of numbered words, or texts."""

    corpus: Corpus | None = None
    width: int = 0
    names: list[str] = field(default_factory=list)
    is_matrix: bool = False
    is_open_ended: bool = False  # A dictionary of gensim may have grown since the fit.
    texts: Iterable[Any] = ()

    @classmethod
    def of(cls, X: Any, expects_numbers: bool) -> "_Input":
        if isinstance(X, Corpus):
            return cls(X, int(X.words.max(initial=-1)) + 1)
        if _is_matrix(X):
            matrix = X if issparse(X) else np.asarray(X)
            return cls(Corpus.from_counts(matrix), matrix.shape[1], counts.own_words(X), True)
        items, first, has_numbers = _items(X), [], expects_numbers
        for item in items:  # An empty list could be of words or of pairs.
            first.append(item)
            if not isinstance(item, list | tuple) or item:
                has_numbers = _is_bag(item)
                break
        if not has_numbers:
            return cls(texts=chain(first, items))
        matrix = counts.matrix_of_bags(chain(first, items))
        names = counts.own_words(X)
        return cls(Corpus.from_counts(matrix), matrix.shape[1], names, is_open_ended=True)


def _is_bag(item: Any) -> bool:
    return isinstance(item, list | tuple) and isinstance(item[0], list | tuple)


def _is_matrix(X: Any) -> bool:
    if isinstance(X, list) and X and isinstance(X[0], list) and X[0]:
        return not isinstance(X[0][0], str | list | tuple)
    return bool(issparse(X) or (getattr(X, "ndim", 1) == 2 and np.asarray(X).dtype.kind in "biuf"))


def _items(X: Any) -> Iterator[Any]:
    if isinstance(X, str | bytes | Mapping) or getattr(X, "ndim", 1) != 1:
        raise AskanceError(
            "Give a list of texts: not one text, and not a table of them. "
            "`askance.fit_topics` takes a table."
        )
    yield from X


def _text_of(item: Any) -> str:
    """A text, something with a `text`, a list of words, or a missing value."""
    text = getattr(item, "text", item)
    if isinstance(text, str):
        return text
    if isinstance(text, list | tuple):
        return " ".join(text)
    if text is None or str(text) in ("nan", "NaT", "<NA>"):
        return ""
    raise AskanceError(f"A document must be text, not {type(text).__name__}.")
