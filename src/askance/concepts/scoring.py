"""The learned part of a concept model. It is linear, so a score is a sum over words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askance.concepts.terms import Terms, TermTable, is_negated

Floats = NDArray[np.float32]
_CLUES = 3
_REACH = 10  # Words either way, which is about what a quote shows of a long clause.


class Clue(NamedTuple):
    """Words of a text that raise a concept's score."""

    start: int
    end: int
    negated: bool


class Evidence(NamedTuple):
    """What speaks for a concept in a text."""

    clues: Sequence[Clue] = ()  # The weightiest few terms.
    centre: Clue | None = None  # Of the clause in which the concept's terms weigh most.


@dataclass(frozen=True)
class Scorer:
    """Each table has a column for each concept."""

    table: TermTable
    term_weights: Floats
    phrase_weights: Floats  # A row for each concept's phrases.
    embedding_weights: Floats  # No rows, without embeddings.
    bias: Floats
    thresholds: Floats

    def log_odds(
        self, terms: Terms, columns: NDArray[np.intp], hints: NDArray[np.bool_], vectors: Floats
    ) -> Floats:
        # A matrix product would round differently from one batch to another.
        total = self.table.weigh(terms, columns) @ self.term_weights + self.bias
        total += np.einsum("dp,pc->dc", hints, self.phrase_weights)
        return np.asarray(total + np.einsum("de,ec->dc", vectors, self.embedding_weights))

    def evidence(
        self,
        terms: Terms,
        columns: NDArray[np.intp],
        rows: NDArray[np.intp],
        concepts: NDArray[np.intp],
        *,
        centred: bool,
    ) -> list[Evidence]:
        """For each pair of a text and a concept."""
        known = np.flatnonzero((flat := columns.T.ravel()) >= 0)
        starts = np.searchsorted(known, 2 * terms.offsets)
        sizes = np.diff(starts)[rows]
        pairs = np.repeat(np.arange(len(rows)), sizes)
        places = known[np.arange(len(pairs)) + (starts[rows] - np.cumsum(sizes) + sizes)[pairs]]
        weights = self.term_weights[flat[places], concepts[pairs]]
        pairs, places, weights = (each[weights > 0] for each in (pairs, places, weights))

        def clues_at(chosen: NDArray[np.intp]) -> Iterator[tuple[int, Clue]]:
            words, is_pair = np.divmod(places[chosen], 2)
            first = words - terms.offsets[rows[pairs[chosen]]]
            parts = first, first + 1 + is_pair, is_negated(terms.keys[is_pair, words])
            return zip(pairs[chosen].tolist(), map(Clue, *(p.tolist() for p in parts)), strict=True)

        # A term that is repeated counts where it first stands.
        _, firsts = np.unique(pairs << 32 | flat[places], return_index=True)
        gains = weights[firsts] * self.table.rarity[flat[places[firsts]]]
        order = firsts[np.lexsort([-gains, pairs[firsts]])]
        order = order[np.arange(len(order)) - np.searchsorted(pairs[order], pairs[order]) < _CLUES]
        clues: list[list[Clue]] = [[] for _ in rows]
        for pair, clue in clues_at(order):
            clues[pair].append(clue)
        centres = dict(clues_at(_centres(terms, pairs, places // 2, weights))) if centred else {}
        return list(map(Evidence, clues, map(centres.get, range(len(rows)))))


def _centres(
    terms: Terms, pairs: NDArray[np.intp], words: NDArray[np.intp], weights: Floats
) -> NDArray[np.intp]:
    """For each pair, the index of the term that weighs most together with its clause.

    Rarity is left out, since it favours a name that one example happened to hold over the words
    that many share. Weights are squared, so that many slight terms do not outweigh a telling one.
    """
    # On this line, other clauses and other pairs lie out of reach.
    line = (pairs << 40) + words + _REACH * np.cumsum(terms.breaks)[words]
    # Whole numbers add up the same in any batch.
    own = (np.square(weights, dtype=np.float64) * 2**20).astype(np.int64)
    sums = np.append(0, np.cumsum(own))
    first, last = np.searchsorted(line, [line - _REACH, line + _REACH + 1])
    support = own + sums[last] - sums[first]
    starts = np.flatnonzero(np.diff(pairs, prepend=-1))
    most = np.repeat(np.maximum.reduceat(support, starts), np.diff(starts, append=len(pairs)))
    best = np.flatnonzero(support == most)
    return best[np.searchsorted(best, starts)]
