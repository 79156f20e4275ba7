"""The words that a model knows."""

import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress, pairwise

import numpy as np

from askance.errors import AskanceWarning
from askance.text import tokens
from askance.text.corpus import Corpus
from askance.text.rules import TextRules
from askance.text.stream import Stream


@dataclass
class Vocabulary:
    """Numbered terms. A term is a stem, or two stems with a space between; `words` shows each
    in its most common spelling. New terms are only ever added at the end."""

    rules: TextRules = field(default_factory=TextRules)
    terms: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    too_common: list[str] = field(default_factory=list)  # As the first texts showed.

    def __len__(self) -> int:
        return len(self.terms)

    def encode(self, texts: Iterable[str]) -> Corpus:
        """The texts' known terms. Each text gets a row, and depends on no other."""
        stream = Stream(texts, self.rules, set(self.terms))
        stream.join(self._phrases())
        return stream.corpus(self._numbers())

    def extend(self, texts: Iterable[str], keep: Iterable[str] = ()) -> Corpus:
        """As `encode`, after adding the texts' new terms. Words in `keep` escape pruning."""
        stream = Stream(texts, self.rules, set(self.terms))
        found = stream.collocations() if self.rules.phrases else []
        stream.join([*self._phrases(), *found])
        documents = len(stream.offsets) - 1
        fewest = (
            self.rules.min_documents
            or [1, 2, 3, 5][np.searchsorted([200, 2_000, 10_000], documents, "right")]
        )
        spread = stream.document_frequencies()
        if not self.terms:
            excess = spread > self.rules.max_share * documents
            self.too_common = list(compress(stream.terms, excess))
        terms, wanted = stream.terms, {term for word in keep for term in self._terms_in(word)}
        kept = set(compress(terms, (spread >= fewest).tolist())).difference(self.too_common)
        kept |= wanted.intersection(compress(terms, spread.tolist()))
        self.terms += (added := sorted(kept.difference(self.terms)))
        self.words += map(stream.word_of, added)
        corpus = stream.corpus(self._numbers())
        if len(corpus.words) < stream.token_count / 5:
            warnings.warn(
                f"Only {len(corpus.words):,} of {stream.token_count:,} tokens are left. The rest "
                "are numbers, stop words, or words too rare or too common to keep.",
                AskanceWarning,
                stacklevel=2,
            )
        return corpus

    def find(self, entries: Iterable[str]) -> dict[str, list[int]]:
        """The terms that each word or phrase stands for, read as a document would be. A single
        word also stands for the phrases that hold it."""
        entries = list(entries)
        corpus = self.encode(entries)
        spans = pairwise(corpus.offsets)
        found = {e: corpus.words[a:b].tolist() for e, (a, b) in zip(entries, spans, strict=True)}
        in_phrases = defaultdict(list)
        for number, term in enumerate(self.terms if self.rules.phrases else ()):
            for stem in term.split() if " " in term else ():
                in_phrases[stem].append(number)
        for entry in found:
            if len(stems := self.rules.stems(tokens.split(entry))) == 1:
                found[entry] += in_phrases.get(stems[0] or "", [])
        return found

    def _terms_in(self, text: str) -> list[str]:
        return [stem for stem in self.rules.stems([text, *tokens.split(text)]) if stem]

    def _numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    def _phrases(self) -> list[str]:
        return [term for term in self.terms if " " in term] if self.rules.phrases else []
