"""Topic shares of new documents, by collapsed variational inference (CVB0).

Nothing is drawn at random, so a document gets the same shares alone or in any batch.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from askance.parallel import core_count
from askance.store.jit import kernel
from askance.text.corpus import Corpus
from askance.topics.sampling.simd import WIDTH, filled, if_above, last, load, running_sum, store
from askance.topics.sampling.tables import Floats, Ints, Offsets, padded
from askance.topics.state import State

_MOST_PASSES = 100
_TOLERANCE = 1e-3  # The distance that a document's shares may still move in a pass.
_BATCH = 256


class Inference:
    def __init__(self, state: State) -> None:
        self._alpha = state.priors.alpha
        self._weights = padded(state.word_weights())
        self._usable = np.asarray(self._weights.any(axis=1))

    def evidence(self, corpus: Corpus) -> Corpus:
        """The corpus without the words that every topic rules out."""
        return corpus if self._usable.all() else corpus.where(self._usable[corpus.words])

    def shares(self, corpus: Corpus, threads: int | None = None) -> NDArray[np.float64]:
        """Documents by topics. A document with no evidence gets the prior's shares."""
        corpus, alpha = self.evidence(corpus), padded(self._alpha)
        counts = np.zeros((len(corpus), len(alpha)), np.float32)

        def infer(first: int) -> None:
            offsets, batch = corpus.offsets[first : first + _BATCH + 1], counts[first:]
            _expected_counts(corpus.words, offsets, self._weights, alpha, batch)

        with ThreadPoolExecutor(core_count(threads)) as pool:
            list(pool.map(infer, range(0, len(corpus), _BATCH)))
        shares = counts[:, : len(self._alpha)].clip(0) + self._alpha
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def perplexity(self, corpus: Corpus, threads: int | None = None) -> float:
        """By document completion: infer from a random half of the tokens, and predict the rest."""
        corpus = self.evidence(corpus)
        seen = np.random.default_rng(0).integers(2, size=len(corpus.words), dtype=np.bool_)
        shares, unseen = self.shares(corpus.where(seen), threads), corpus.where(~seen)
        if not len(unseen.words):
            return float("nan")
        total = _log_probability(unseen.words, unseen.offsets, self._weights, shares)
        return float(np.exp(-total / len(unseen.words)))


@kernel
def _expected_counts(
    words: Ints, offsets: Offsets, weights: Floats, alpha: Floats, result: Floats
) -> None:
    width, zero = len(alpha), filled(0)
    guess, before = np.empty(width, np.float32), np.empty(width, np.float32)
    for document in range(len(offsets) - 1):
        start, end, counts = offsets[document], offsets[document + 1], result[document]
        firsts, distinct = np.empty(end - start + 1, np.int64), 0
        for place in range(start, end):
            firsts[distinct] = place
            distinct += place == start or words[place] != words[place - 1]
        firsts[distinct] = end
        beliefs = np.zeros(distinct * width, np.float32)  # Each distinct word's topic shares.
        for attempt in range(_MOST_PASSES):
            for column in range(0, width, WIDTH):
                store(before, column, load(counts, column))
            # The first pass looks at each word by itself, so that none gains from coming early.
            context = before if attempt == 0 else counts
            for slot in range(distinct):
                word, own, lanes = words[firsts[slot]] * width, slot * width, zero
                for column in range(0, width, WIDTH):
                    others = load(context, column) - load(beliefs, own + column)
                    others = if_above(others, zero, others, zero)
                    weight = (others + load(alpha, column)) * load(weights, word + column)
                    store(guess, column, weight)
                    lanes = lanes + weight
                scale = filled(np.float32(1) / last(running_sum(lanes)))
                repeats = filled(firsts[slot + 1] - firsts[slot])
                for column in range(0, width, WIDTH):
                    belief = load(guess, column) * scale
                    change = repeats * (belief - load(beliefs, own + column))
                    store(counts, column, load(counts, column) + change)
                    store(beliefs, own + column, belief)
            lanes = zero
            for column in range(0, width, WIDTH):
                moved = load(counts, column) - load(before, column)
                lanes = lanes + moved * moved
            if last(running_sum(lanes)) <= (_TOLERANCE * (end - start)) ** 2:
                break


@kernel
def _log_probability(
    words: Ints, offsets: Offsets, weights: Floats, shares: NDArray[np.float64]
) -> float:
    total = 0.0
    for document in range(len(shares)):
        for place in range(offsets[document], offsets[document + 1]):
            probability = 0.0
            for topic in range(shares.shape[1]):
                probability += shares[document, topic] * weights[words[place], topic]
            total += np.log(probability)
    return total
