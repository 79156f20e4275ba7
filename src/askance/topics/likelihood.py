"""The joint likelihood of words and topics, and the shared priors that raise it.

Both need only how often each count occurs in each topic, which is little to keep.
"""

from math import lgamma
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma, gammaln

from askance.store.jit import kernel
from askance.text.corpus import Corpus
from askance.topics.priors import Priors
from askance.topics.sampling.tables import Assignments, Floats, Ints, Offsets

_SMALL = 64  # Counts below this are tallied, and larger ones listed.
_STEPS = 10
_LIMITS = 1e-4, 1e3


class _Tally(NamedTuple):
    """The non-zero counts in cells with a shared prior, and the likelihood of the other cells."""

    topics: NDArray[np.int64]
    counts: NDArray[np.int64]
    times: NDArray[np.int64]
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
        lengths = np.zeros(len(corpus), np.int64)
        small, large = np.zeros((topics, _SMALL), np.int64), _room_for_large(corpus)
        tables = priors.document_table, priors.confidence, priors.document_rows
        rest = _tally_documents(corpus.offsets, assignments, *tables, lengths, small, large)
        self._in_documents = _tally(small, large, rest)
        small, large = np.zeros_like(small), _room_for_large(corpus)
        rest = _tally_words(word_counts, priors.word_table, priors.word_rows, small, large)
        self._in_words = _tally(small, large, rest)
        self._sizes = word_counts.sum(axis=0, dtype=np.int32)[:topics]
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


def _room_for_large(corpus: Corpus) -> Ints:
    """Rows of topic and count. Row 0 holds the number in use."""
    return np.zeros((len(corpus.words) // _SMALL + 1, 2), np.int32)


def _tally(small: NDArray[np.int64], large: Ints, rest: float) -> _Tally:
    topics, counts = np.nonzero(small)
    large = large[1 : large[0, 0] + 1]
    times = np.pad(small[topics, counts], (0, len(large)), constant_values=1)
    return _Tally(np.append(topics, large[:, 0]), np.append(counts, large[:, 1]), times, rest)


@kernel
def _note(topic: int, count: int, prior: float, small: NDArray[np.int64], large: Ints) -> float:
    if not np.isnan(prior):
        return lgamma(count + np.float64(prior)) - lgamma(np.float64(prior))
    if count < _SMALL:
        small[topic, count] += 1
    else:
        large[0, 0] += 1
        large[large[0, 0], 0], large[large[0, 0], 1] = topic, count
    return 0.0


@kernel
def _tally_documents(
    offsets: Offsets,
    topics: Assignments,
    table: Floats,
    confidence: Floats,
    rows: Ints,
    lengths: NDArray[np.int64],
    small: NDArray[np.int64],
    large: Ints,
) -> float:
    rest, counts, seen = 0.0, np.zeros(len(small), np.int32), np.zeros(len(small) + 1, np.int32)
    for document in range(len(lengths)):
        distinct, row = 0, rows[document]
        for place in range(offsets[document], offsets[document + 1]):
            topic = topics[place]
            if topic >= 0:
                seen[distinct] = topic
                distinct += counts[topic] == 0
                counts[topic] += 1
        for slot in range(distinct):
            topic = seen[slot]
            rest += _note(topic, counts[topic], table[row, topic], small, large)
            if confidence[row, topic] != 1:
                rest += counts[topic] * np.log(np.float64(confidence[row, topic]))
            lengths[document] += counts[topic]
            counts[topic] = 0
    return rest


@kernel
def _tally_words(
    counts: Ints, table: Floats, rows: Ints, small: NDArray[np.int64], large: Ints
) -> float:
    rest = 0.0
    for word in range(len(rows)):
        for topic in range(len(small)):
            if counts[word, topic]:
                rest += _note(topic, counts[word, topic], table[rows[word], topic], small, large)
    return rest
