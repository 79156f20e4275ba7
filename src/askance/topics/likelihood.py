"""The joint likelihood of words and topics, and the shared priors that raise it.

Both need only how often each count occurs in each topic, which is little to keep.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma, gammaln

from askance.text.corpus import Corpus
from askance.topics.priors import Priors
from askance.topics.sampling.counting import document_counts
from askance.topics.sampling.tables import Assignments, Floats, Ints

_CELLS = 2**20  # Looked through at a time, which bounds temporary arrays.
_STEPS = 10
_LIMITS = 1e-4, 1e3


class _Tally(NamedTuple):
    """The non-zero counts in cells with a shared prior, and the likelihood of the other cells."""

    topics: NDArray[np.int64]
    counts: NDArray[np.int64]
    times: NDArray[Any]
    rest: float

    def log_likelihood(self, shared: NDArray[np.float64]) -> float:
        prior = shared[self.topics]
        return self.rest + float(
            (self.times * (gammaln(self.counts + prior) - gammaln(prior))).sum()
        )

    def gradient(self, shared: NDArray[np.float64]) -> NDArray[np.float64]:
        prior = shared[self.topics]
        gains = self.times * (digamma(self.counts + prior) - digamma(prior))
        return np.bincount(self.topics, gains, len(shared)).astype(np.float64)


class Likelihood:
    def __init__(self, corpus: Corpus, assignments: Assignments, word_counts: Ints, priors: Priors):
        self._priors, topics = priors, len(priors.alpha)
        self._sizes = np.einsum("wk->k", word_counts)[:topics]  # Quicker than `sum`.
        blocks = (word_counts[first:end] for first, end in _spans(*word_counts.shape))
        self._in_words = _tally(blocks, priors.word_table, priors.word_rows)
        blocks = (
            document_counts(corpus.offsets[first : end + 1], assignments, topics)
            for first, end in _spans(len(corpus), topics)
        )
        tables = priors.document_table, priors.document_rows, priors.confidence
        self._in_documents = _tally(blocks, *tables)
        lengths = corpus.lengths - corpus.where(assignments < 0).lengths
        kinds = priors.document_rows.astype(np.int64) << 32 | lengths
        kinds, self._alike = np.unique(kinds[lengths > 0], return_counts=True)
        self._rows, self._lengths = kinds >> 32, kinds & 0xFFFFFFFF

    def per_token(self) -> float:
        priors, used = self._priors, self._sizes > 0
        alpha_sums = priors.alphas().sum(axis=1)[self._rows]
        beta_sums = priors.beta_sums()[used]
        total = (
            self._in_documents.log_likelihood(priors.alpha)
            - (self._alike * (gammaln(self._lengths + alpha_sums) - gammaln(alpha_sums))).sum()
            + self._in_words.log_likelihood(np.full(len(used), priors.beta))
            - (gammaln(self._sizes[used] + beta_sums) - gammaln(beta_sums)).sum()
        )
        return float(total / max(self._sizes.sum(), 1))

    def optimise_alpha(self) -> None:
        """Minka's fixed point, over the cells that share the prior."""
        priors, shared = self._priors, np.isnan(self._priors.document_table)
        for _ in range(_STEPS):
            sums = priors.alphas().sum(axis=1)[self._rows]
            costs = self._alike * (digamma(self._lengths + sums) - digamma(sums))
            cost = np.einsum("r,rk->k", np.bincount(self._rows, costs, len(shared)), shared)
            gain = self._in_documents.gradient(priors.alpha)
            step = np.divide(gain, cost, out=np.ones_like(cost), where=cost > 0)
            priors.alpha = (priors.alpha * step).clip(*_LIMITS)

    def optimise_beta(self) -> None:
        priors = self._priors
        uses = np.bincount(priors.word_rows, minlength=len(priors.word_table))
        sharing = uses @ np.isnan(priors.word_table)
        for _ in range(_STEPS):
            sums = priors.beta_sums().clip(1e-12)
            cost = (sharing * (digamma(self._sizes + sums) - digamma(sums))).sum()
            gain = self._in_words.gradient(np.full(len(sums), priors.beta)).sum()
            if cost > 0:
                priors.beta = float(np.clip(priors.beta * gain / cost, *_LIMITS))


def _spans(rows: int, width: int) -> Iterator[tuple[int, int]]:
    return pairwise([*range(0, rows, _CELLS // width), rows])


def _tally(
    blocks: Iterable[Ints], table: Floats, rows: Ints, confidence: Floats | None = None
) -> _Tally:
    """Each row of counts, block after block, has its priors in one of the `rows` of `table`."""
    first, rest, width, found = 0, 0.0, table.shape[1], []
    for block in blocks:
        cells = np.flatnonzero(block != 0)
        counts, places = block.take(cells), cells // block.shape[1]
        topics = cells - places * block.shape[1]  # Quicker than `%`.
        if (own_rows := rows[first : first + len(block)]).any():
            own = own_rows[places], topics
            if confidence is not None:
                rest += (counts * np.log(confidence[own], dtype=np.float64)).sum()
            shared = np.isnan(priors := table[own])
            stated = priors[~shared].astype(np.float64)
            rest += (gammaln(counts[~shared] + stated) - gammaln(stated)).sum()
            counts, topics = counts[shared], topics[shared]
        found.append(np.unique(counts.astype(np.int64) * width + topics, return_counts=True))
        first += len(block)
    kinds, times = map(np.concatenate, zip(*found, strict=True))
    kinds, alike = np.unique(kinds, return_inverse=True)
    return _Tally(kinds % width, kinds // width, np.bincount(alike, times), float(rest))
