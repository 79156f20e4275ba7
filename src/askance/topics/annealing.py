"""A good start for the sampler: topics formed on a sample of the documents, by annealing.

Topics take as many sweeps to form on a sample as on the whole. Under small priors they also
freeze where they first fall, with one theme split and two others merged; under large ones
the strongest themes emerge first.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from askance.text.corpus import Corpus
from askance.topics.likelihood import Likelihood
from askance.topics.priors import Priors
from askance.topics.repair import repair
from askance.topics.sampling.counting import count_words
from askance.topics.sampling.sampler import Sampler
from askance.topics.sampling.tables import Assignments
from askance.topics.state import State

_SWEEPS = 80
_MOST_TOPICS = 128  # Beyond this, a sample has too few tokens for each.
_LEAST_SHARE, _LEAST_TOKENS, _LEAST_DOCUMENTS_A_TOPIC = 1 / 8, 100_000, 10
# Stage by stage, the weight of the priors beside that of the tokens.
_COOLING = np.geomspace(0.5, 0.1, 8)
_REFINING_SHARE, _REFINING_SWEEPS, _OPTIMISE_EVERY = 1 / 3, 60, 5


def is_needed(state: State) -> bool:
    labels_decide = len(state.label_topics) == len(state.ids) and state.priors.document_rows.all()
    return len(state.ids) <= _MOST_TOPICS and not labels_decide


def initialise(state: State, to_follow: int | None, threads: int | None) -> None:
    """Give topics to the sample's tokens, in proportion to the sweeps that are `to_follow`."""
    with _sample(state, _LEAST_SHARE) as sample:
        if len(sample.corpus.words):
            _anneal(sample, min(_SWEEPS, 2 * (to_follow or _SWEEPS)), threads)
            if to_follow is None and not state.priors.is_guided():
                repair(sample, threads)


def refine(state: State, optimise_beta: bool, threads: int | None) -> None:
    """Go on with a larger sample, and learn the priors there.

    Alpha and the documents' mixtures follow each other down for hundreds of sweeps. Holding alpha
    below its best brings both there sooner, and holding beta above lets words change topic.
    """
    with _sample(state, _REFINING_SHARE) as sample:
        tokens, priors = (sample.corpus, sample.assignments), state.priors
        with Sampler(*tokens, priors, state.seed, threads=threads) as sampler:
            for number in range(1, _REFINING_SWEEPS + 1):
                sampler.sweep(number)
                if number % _OPTIMISE_EVERY == 0:
                    likelihood = Likelihood(*tokens, sampler.word_counts, priors)
                    likelihood.optimise_alpha()
                    priors.alpha = priors.alpha / 2
                    if optimise_beta:
                        likelihood.optimise_beta()
                        priors.beta *= 1.25
                    sampler.refresh_priors()


def _anneal(sample: State, sweeps: int, threads: int | None) -> None:
    tokens, priors = (sample.corpus, sample.assignments), replace(sample.priors)
    per_topic = len(sample.corpus.words) / len(sample.ids)
    alpha, beta = per_topic / np.count_nonzero(sample.corpus.lengths), per_topic / sample.word_count
    stages = np.array_split(np.arange(1, sweeps + 1), len(_COOLING))
    with Sampler(*tokens, priors, sample.seed, threads=threads, scatter=True) as sampler:
        words, boosts = _labelled_words(*tokens, priors)
        stated = priors.word_table[priors.word_rows[words]]
        priors.word_rows = priors.word_rows.copy()
        for heat, numbers in zip(_COOLING.tolist(), stages, strict=True):
            priors.alpha, priors.beta = np.full(len(sample.ids), heat * alpha), heat * beta
            boosted = np.nan_to_num(stated, nan=priors.beta) + heat * boosts
            priors.set_words(words, np.where(stated == 0, stated, boosted))
            sampler.refresh_priors()
            for number in numbers.tolist():
                sampler.sweep(number)


def _labelled_words(
    sample: Corpus, assignments: Assignments, priors: Priors
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The words of a few labelled documents, counted by topic as often as fills the sample, so
    that the other documents gather around them."""
    labelled = np.repeat(priors.document_rows > 0, sample.lengths)
    words, rows = np.unique(sample.words[labelled], return_inverse=True)
    counts = np.zeros((len(words), len(priors.alpha)), np.int32)
    count_words(rows.astype(np.int32), assignments[labelled], counts)
    copies = len(labelled) / max(counts.sum(), 1) - 1
    return words.astype(np.intp), (counts * copies).astype(np.float32)


@contextmanager
def _sample(state: State, least_share: float) -> Iterator[State]:
    """The state with only some of its tokens. The topics that they are given are kept."""
    inside = np.repeat(_chosen(state, least_share), state.corpus.lengths)
    corpus, assignments = state.corpus.where(inside), state.assignments[inside]
    try:
        yield replace(state, corpus=corpus, assignments=assignments)
    finally:
        state.assignments[inside] = assignments  # Even after Ctrl-C, these make a usable model.


def _chosen(state: State, least_share: float) -> NDArray[np.bool_]:
    """Random documents, and up to as many again of those with a label or a seed word."""
    corpus, priors, rng = state.corpus, state.priors, np.random.default_rng(state.seed)
    share = max(
        least_share,
        _LEAST_TOKENS / len(corpus.words),
        _LEAST_DOCUMENTS_A_TOPIC * len(state.ids) / len(corpus),
    )
    chosen, guided = rng.random(len(corpus)) < share, priors.document_rows > 0
    if (seeds := np.asarray((priors.word_table > 0).any(axis=1))[priors.word_rows]).any():
        guided |= corpus.where(seeds[corpus.words]).lengths > 0
    chosen[rng.permutation(np.flatnonzero(guided))[: chosen.sum()]] = True
    return np.asarray(chosen & (corpus.lengths > 0))
