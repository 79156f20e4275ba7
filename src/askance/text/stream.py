"""A batch of texts on its way to becoming a corpus."""

from array import array
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askance.text import tokens
from askance.text.association import npmi
from askance.text.corpus import Corpus, check_size
from askance.text.rules import TextRules
from askance.text.spellings import Spellings

Ints = NDArray[np.int32]
_DROPPED = -1
_RAREST_PHRASE, _WEAKEST_PHRASE = 5, 0.5  # A count, and an NPMI.
_CHUNK = 2048  # Documents worked on at a time, which bounds temporary arrays.
_BATCH = 100_000  # Bytes numbered at a time: few enough to stay in the processor's cache.


class Stream:
    """Texts as one run of term numbers in written order, with dropped tokens left as gaps."""

    def __init__(self, texts: Iterable[str], rules: TextRules, known: Container[str]) -> None:
        spellings, numbers, offsets = Spellings(), array("i"), array("q", [0])
        # A gap after each text keeps phrases from spanning two.
        gap = f" {tokens.BREAK}".encode()
        spaced = (tokens.spaced(text, breaks=rules.phrases, known=known) + gap for text in texts)
        for batch in _in_batches(spaced):
            found, ends = spellings.number(batch)
            offsets.extend((ends + len(numbers)).tolist())
            numbers.frombytes(found.tobytes())
            check_size(len(numbers))
        self.run, self.offsets = np.frombuffer(numbers, np.int32), np.frombuffer(offsets, np.int64)
        self.token_count = len(numbers) - len(offsets) + 1
        written = spellings.written
        terms: dict[Any, int] = defaultdict(count().__next__, {None: _DROPPED})
        renumbering = np.fromiter(map(terms.__getitem__, rules.stems(written)), np.int32)
        del terms[None]
        self._by_term: dict[str, int] = dict(terms)
        by_use = np.lexsort((-self._frequencies(len(written)), renumbering))
        commonest = by_use[np.searchsorted(renumbering[by_use], np.arange(len(terms)))]
        self.words: list[str] = [written[spelling] for spelling in commonest.tolist()]
        for chunk, _ in self._chunks():
            chunk[:] = renumbering.take(chunk)

    @property
    def terms(self) -> list[str]:
        return list(self._by_term)

    def word_of(self, term: str) -> str:
        """Its commonest spelling."""
        return self.words[self._by_term[term]]

    def collocations(self) -> list[str]:
        """Pairs of neighbours that meet far more often than chance would have it."""
        terms, uses = self.terms, self._frequencies(len(self.words))
        pairs = np.concatenate(
            [np.zeros(0, np.int64), *(self._pairs(c) for c, _ in self._chunks())]
        )
        pairs, together = np.unique(pairs[pairs >= 0], return_counts=True)
        pairs, together = pairs[together >= _RAREST_PHRASE], together[together >= _RAREST_PHRASE]
        first, second = pairs >> 32, pairs & 0xFFFFFFFF
        total = float(uses.sum())
        scores = npmi(together / total, together * total / uses[first] / uses[second])
        strong = (scores >= _WEAKEST_PHRASE) & (first != second)
        return [
            f"{terms[a]} {terms[b]}" for a, b in zip(first[strong], second[strong], strict=True)
        ]

    def join(self, phrases: Iterable[str]) -> None:
        """Make each of these pairs one token, from left to right."""
        joined = {}
        for phrase in phrases:
            first, second = (self._by_term.get(stem) for stem in phrase.split(" "))
            if first is not None and second is not None:
                if phrase not in self._by_term:
                    self._by_term[phrase] = len(self.words)
                    self.words.append(f"{self.words[first]} {self.words[second]}")
                joined[first << 32 | second] = self._by_term[phrase]
        if not joined:
            return
        keys, numbers = np.array(sorted(joined.items())).T
        for chunk, _ in self._chunks():
            pairs = self._pairs(chunk)
            slots = np.searchsorted(keys, pairs).clip(max=len(keys) - 1)
            starts = np.flatnonzero(keys[slots] == pairs)
            # In a chain of overlapping pairs, every second one is taken.
            chains = np.maximum.accumulate(np.where(np.diff(starts, prepend=-2) > 1, starts, 0))
            starts = starts[(starts - chains) % 2 == 0]
            chunk[starts], chunk[starts + 1] = numbers[slots[starts]], _DROPPED

    def document_frequencies(self) -> NDArray[np.int64]:
        spread = np.zeros(len(self.words), np.int64)
        for chunk, lengths in self._chunks():
            keys = _sorted_keys(chunk, lengths)
            np.add.at(spread, keys.compress(np.diff(keys, prepend=-1) > 0) & 0xFFFFFFFF, 1)
        return spread

    def corpus(self, vocabulary: dict[str, int]) -> Corpus:
        # The extra entry is what a dropped token's -1 looks up.
        renumbering = np.array([*map(vocabulary.get, self._by_term, repeat(_DROPPED)), _DROPPED])
        words, sizes = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
        for chunk, lengths in self._chunks():
            keys = _sorted_keys(renumbering.take(chunk), lengths)
            words.append((keys & 0xFFFFFFFF).astype(np.int32))
            sizes.append(np.bincount(keys >> 32, minlength=len(lengths)))
        return Corpus(np.concatenate(words), np.concatenate(sizes).cumsum())

    def _chunks(self) -> Iterator[tuple[Ints, NDArray[np.int64]]]:
        for first in range(0, len(self.offsets) - 1, _CHUNK):
            offsets = self.offsets[first : first + _CHUNK + 1]
            yield self.run[offsets[0] : offsets[-1]], np.diff(offsets)

    def _frequencies(self, size: int) -> NDArray[np.int64]:
        uses = np.zeros(size + 1, np.int64)  # The last counts the gaps.
        for chunk, _ in self._chunks():
            np.add.at(uses, chunk, 1)
        return uses[:-1]

    @staticmethod
    def _pairs(chunk: Ints) -> NDArray[np.int64]:
        """Each token with the next as one number, which is negative if either is a gap."""
        return chunk[:-1].astype(np.int64) << 32 | chunk[1:]


def _in_batches(texts: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text)) >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _sorted_keys(numbers: NDArray[np.integer], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """Document and term as one number, for the tokens that are kept."""
    keys = np.repeat(np.arange(len(lengths)) << 32, lengths) | numbers
    return np.sort(keys.compress(keys >= 0))
