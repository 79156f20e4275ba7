"""Every sampler path and every kind of prior, against a posterior worked out in full."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import gammaln

from askance.text.corpus import Corpus
from askance.topics.likelihood import Likelihood
from askance.topics.priors import Priors
from askance.topics.sampling.counting import count_words
from askance.topics.sampling.sampler import Plan, Sampler

NAN = np.nan
WORDS, DOCUMENTS = np.array([0, 0, 1, 1, 2]), np.array([0, 0, 0, 1, 1])
TOLERANCE = 0.03
WORD_OPTIONS = {
    "plain": {},
    "asymmetric alpha": {"alpha": [0.2, 1.5, 0.6]},
    "seed word": {"words": [[3, NAN, NAN], [NAN] * 3, [NAN, NAN, 1]]},
    "forbidden word": {"words": [[NAN] * 3, [0, NAN, NAN], [NAN] * 3]},
    "pinned word": {"words": [[0, NAN, 0], [NAN] * 3, [NAN] * 3]},
}
DOCUMENT_OPTIONS = {
    "hard label": {"documents": [[NAN, NAN, 0], [0, NAN, NAN]]},
    "one label": {"documents": [[0, NAN, 0], [NAN] * 3]},
    "soft label": {"documents": [[4, NAN, NAN], [NAN] * 3]},
    "confidence": {"confidence": [[0.7, 0.3, 0.3], [1, 1, 1]]},
}
OPTIONS = WORD_OPTIONS | DOCUMENT_OPTIONS
CASES = [*product(["dense", "labelled"], OPTIONS), *product(["sparse"], WORD_OPTIONS)]


def build(alpha=(0.5,) * 3, documents=NAN, confidence=1, words=NAN, copies=1, ballast=None):
    """Copies share no word. A `ballast` prior on an unused word makes them independent."""
    topics = len(alpha)
    corpus = Corpus(
        (WORDS + 3 * np.arange(copies)[:, None]).ravel().astype(np.int32),
        np.cumsum([0, *[3, 2] * copies]),
    )
    priors = Priors.plain(np.array(alpha, float), 0.3, 2 * copies, 3 * copies + bool(ballast))
    tables = (np.full((2, topics), table, np.float32) for table in (documents, confidence))
    priors.set_documents(np.arange(2 * copies), *tables, np.tile([0, 1], copies))
    priors.set_words(np.arange(3 * copies), np.tile(np.full((3, topics), words), (copies, 1)))
    if ballast:
        priors.set_words(np.array([3 * copies]), np.array([ballast]))
    return corpus, priors


def log_joint(states, priors):
    """log p(words, topics) of each row of `states`, straight from the model's definition."""
    alpha, beta = priors.alphas()[priors.document_rows], priors.betas()[priors.word_rows]
    confidence, beta = priors.confidence[priors.document_rows], beta.astype(float)
    chosen = states[:, :, None] == np.arange(alpha.shape[1])

    def polya(counts, prior):
        cells = np.where(counts > 0, gammaln(counts + prior) - gammaln(prior), 0).sum(axis=1)
        return cells - gammaln(counts.sum(axis=1) + prior.sum()) + gammaln(prior.sum())

    with np.errstate(all="ignore"):
        total = np.log(confidence[DOCUMENTS, states].astype(float)).sum(axis=1)
        for document, prior in enumerate(alpha):
            total += polya(chosen[:, document == DOCUMENTS].sum(axis=1), prior)
        by_word = np.stack([chosen[:, word == WORDS].sum(axis=1) for word in range(len(beta))], 1)
        return total + sum(polya(by_word[:, :, k], prior) for k, prior in enumerate(beta.T))


def summary(states, topics, weights=None):
    """Each token's topic shares, and how often each two tokens agree."""
    agree = [states[:, a] == states[:, b] for a, b in combinations(range(5), 2)]
    holds = (states[:, :, None] == np.arange(topics)).reshape(len(states), -1)
    return np.average(np.column_stack([*agree, holds]), axis=0, weights=weights)


def exact(priors):
    open_topics = np.flatnonzero(priors.alpha)
    states = np.array(list(product(open_topics, repeat=5)))
    scores = log_joint(states, priors)
    return summary(states, len(priors.alpha), np.exp(scores - scores.max()))


def sampled(corpus, priors, plan, sweeps):
    assignments, states = np.full(len(corpus.words), -1, np.int16), []
    with Sampler(corpus, assignments, priors, 1, plan=plan, threads=2) as sampler:
        for sweep in range(1, sweeps + 20):
            sampler.sweep(sweep)
            states.append(assignments.reshape(-1, 5).copy())
    return summary(np.concatenate(states[20:]), len(priors.alpha))


@pytest.mark.parametrize(("kernel", "option"), CASES)
def test_exact_paths(kernel, option):
    corpus, priors = build(**OPTIONS[option])
    assert sampled(corpus, priors, Plan(kernel), 15_000) == pytest.approx(
        exact(priors), abs=TOLERANCE
    )


@pytest.mark.parametrize(("kernel", "option"), CASES)
def test_blocks_and_tokens_in_flight(kernel, option):
    options = OPTIONS[option] | {"ballast": [1e6, 2e6, 1e6]}
    found = sampled(*build(**options, copies=500), Plan(kernel, 4, 32), 60)
    assert found == pytest.approx(exact(build(**options)[1]), abs=TOLERANCE)


@pytest.mark.parametrize("plan", [Plan("dense"), Plan("dense", 2, 16), Plan("sparse", 2)])
def test_topics_in_any_lane_and_row(plan):
    alpha = np.zeros(50)
    alpha[[0, 15, 16, 32, 49]] = 0.3, 0.9, 0.5, 0.1, 0.7
    options = {"alpha": alpha, "ballast": [1e6] * 50}
    found = sampled(*build(**options, copies=500), plan, 60)
    assert found == pytest.approx(exact(build(**options)[1]), abs=TOLERANCE)
    assert not found[10:].reshape(5, 50)[:, alpha == 0].any()


@pytest.mark.parametrize("option", [name for name in OPTIONS if name != "plain"])
def test_a_sampler_that_ignored_an_option_would_fail(option):
    change = exact(build(**OPTIONS[option])[1]) - exact(build()[1])
    assert abs(change).max() > 3 * TOLERANCE


@pytest.mark.parametrize("option", OPTIONS)
def test_likelihood_follows_the_definition(option):
    corpus, priors = build(**OPTIONS[option])
    state, counts = np.array([1, 1, 1, 2, 1], np.int16), np.zeros((3, 3), np.int32)
    count_words(corpus.words, state, counts)
    [expected] = log_joint(state[None], priors) / 5
    assert Likelihood(corpus, state, counts, priors).per_token() == pytest.approx(expected)


def test_likelihood_is_the_same_in_blocks_of_any_size(monkeypatch):
    rng = np.random.default_rng(0)
    corpus = Corpus.from_counts(rng.poisson(rng.exponential(4, (40, 1)), (40, 30)))
    priors = Priors.plain(rng.uniform(0.1, 1, 5), 0.01, 40, 30)
    priors.set_words(np.arange(20, 30), rng.choice([NAN, 2], (10, 5)))
    tables = rng.choice([NAN, 3], (9, 5)), rng.choice([0.5, 1], (9, 5))
    priors.set_documents(np.arange(10, 19), *tables, np.arange(9))
    state = rng.integers(-2, 5, len(corpus.words), np.int16)
    counts = np.zeros((30, 5), np.int32)
    count_words(corpus.words, state, counts)
    whole = Likelihood(corpus.where(state >= 0), state[state >= 0], counts, priors).per_token()
    monkeypatch.setattr("askance.topics.likelihood._CELLS", 35)
    assert Likelihood(corpus, state, counts, priors).per_token() == pytest.approx(whole)


@pytest.mark.parametrize("seed", range(12))
def test_counts_and_exclusions_hold_under_random_priors(seed):
    rng = np.random.default_rng(seed)
    kernel, topics = ["dense", "sparse", "labelled"][seed % 3], int(rng.integers(1, 40))
    corpus = Corpus.from_counts(rng.poisson(rng.exponential(0.5, (60, 1)), (60, 30)))
    priors = Priors.plain(10 ** rng.uniform(-8, 2, topics), 10 ** rng.uniform(-8, 2), 60, 30)
    cells = np.array([0, 0, NAN, 1e-8, 1e8], np.float32)
    priors.set_words(np.arange(30), rng.choice(cells, (30, topics)))
    if kernel != "sparse":
        tables = rng.choice(cells, (60, topics)), rng.choice([0, 0.01, 1], (60, topics))
        priors.set_documents(np.arange(60), *tables, np.arange(60))
    assignments = np.full(len(corpus.words), -1, np.int16)
    plan = Plan(kernel, int(rng.choice([1, 2, 8])), int(rng.choice([1, 16, 32])))
    with Sampler(corpus, assignments, priors, seed, plan=plan, scatter=bool(seed % 2)) as sampler:
        for sweep in range(1, 6):
            sampler.sweep(sweep)
    counts = np.zeros_like(sampler.word_counts)
    count_words(corpus.words, assignments, counts)
    assert (counts == sampler.word_counts).all()
    in_document = priors.allowed()[np.repeat(priors.document_rows, corpus.lengths)]
    allowed = in_document & (priors.betas()[priors.word_rows[corpus.words]] > 0)
    placed = assignments >= 0
    assert (placed == allowed.any(axis=1)).all()
    assert allowed[placed, assignments[placed]].all()


@pytest.mark.parametrize("in_flight", [1, 32])
def test_every_token_is_drawn_whatever_its_document_s_length(in_flight):
    lengths = [0, 1, 15, 16, 17, 5000, 0, 32, 2049, 3]
    corpus = Corpus.from_counts(np.random.default_rng(0).multinomial(lengths, np.full(30, 1 / 30)))
    priors = Priors.plain(np.full(3, 0.1), 0.01, len(lengths), 30)
    assignments = np.full(len(corpus.words), -1, np.int16)
    with Sampler(corpus, assignments, priors, 0, plan=Plan("dense", 2, in_flight)) as sampler:
        sampler.sweep(1)
    assert (assignments >= 0).all()
    assert (sampler.word_counts.sum(axis=1) == np.bincount(corpus.words)).all()
