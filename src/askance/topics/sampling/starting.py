"""Making the tokens' topics agree with the priors before sampling begins."""

import numpy as np

from askance.store.jit import inlined, kernel
from askance.text.corpus import Corpus
from askance.topics.priors import Priors
from askance.topics.sampling.draws import uniform
from askance.topics.sampling.tables import (
    EXCLUDED,
    UNASSIGNED,
    Assignments,
    Ints,
    Offsets,
    Stream,
    Weights,
    weights_of,
)


def release_tokens(corpus: Corpus, topics: Assignments, priors: Priors) -> None:
    """Free each token whose topic is ruled out, and exclude those that have no topic left."""
    if (priors.alphas() * priors.confidence).all() and priors.betas().all():
        topics[topics == EXCLUDED] = UNASSIGNED
    else:
        _release(corpus.words, corpus.offsets, topics, weights_of(priors))


@kernel
def _release(words: Ints, offsets: Offsets, topics: Assignments, weights: Weights) -> None:
    for document in range(len(offsets) - 1):
        row = weights.document_rows[document]
        alpha, confidence = weights.alpha[row], weights.confidence[row]
        for place in range(offsets[document], offsets[document + 1]):
            beta, topic = weights.beta[weights.word_rows[words[place]]], topics[place]
            if topic >= 0 and alpha[topic] * confidence[topic] * beta[topic] > 0:
                continue
            topics[place] = EXCLUDED
            for other in range(len(alpha)):
                if alpha[other] * confidence[other] * beta[other] > 0:
                    topics[place] = UNASSIGNED
                    break


def scatter_tokens(corpus: Corpus, topics: Assignments, priors: Priors, stream: Stream) -> None:
    """Draw topics from the priors alone."""
    if priors.is_guided():
        _scatter_guided(corpus.words, corpus.offsets, topics, weights_of(priors), stream)
    else:  # Far quicker to compile.
        _scatter(topics, priors.alpha.cumsum(), stream)


@kernel
def _scatter(topics: Assignments, sums: np.ndarray, stream: Stream) -> None:
    for place in range(len(topics)):
        if topics[place] == UNASSIGNED:
            topics[place] = _draw(sums, stream)


@kernel
def _scatter_guided(
    words: Ints, offsets: Offsets, topics: Assignments, weights: Weights, stream: Stream
) -> None:
    """A seed word pulls its whole document toward its topic."""
    width = weights.alpha.shape[1]
    shares, plain, special = np.empty(width), np.empty(width), np.empty(width)
    for document in range(len(offsets) - 1):
        row, start, end = weights.document_rows[document], offsets[document], offsets[document + 1]
        total = 0.0
        for topic in range(width):
            shares[topic] = weights.alpha[row, topic] * weights.confidence[row, topic]
            total += shares[topic]
        for place in range(start, end):
            if weights.word_rows[words[place]]:
                beta, beta_sum = weights.beta[weights.word_rows[words[place]]], 1e-30
                for topic in range(width):
                    beta_sum += beta[topic]
                for topic in range(width):
                    if shares[topic] > 0:
                        shares[topic] += (
                            total * weights.confidence[row, topic] * beta[topic] / beta_sum
                        )
        _accumulate(shares, weights.beta[0], plain)
        for place in range(start, end):
            if topics[place] == UNASSIGNED:
                sums = plain
                if weights.word_rows[words[place]]:
                    sums = special
                    _accumulate(shares, weights.beta[weights.word_rows[words[place]]], sums)
                topics[place] = _draw(sums, stream)


@inlined
def _draw(sums: np.ndarray, stream: Stream) -> int:
    target, low, size = uniform(stream) * sums[-1], 0, len(sums)
    while size > 1:
        low += (size >> 1) * (sums[low + (size >> 1) - 1] <= target)
        size -= size >> 1
    return low


@inlined
def _accumulate(shares: np.ndarray, beta: np.ndarray, sums: np.ndarray) -> None:
    total = 0.0
    for topic in range(len(sums)):
        total += shares[topic] * beta[topic]
        sums[topic] = total
