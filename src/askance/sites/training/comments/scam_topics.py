"""The Scam Detection Topic Model: comments' topics and sites' labels, each shaping the other."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from askance.sites.scoring.custom import predictors
from askance.sites.scoring.custom.predictors import Matrix
from askance.sites.training import classifiers
from askance.sites.training.comments.sites import CommentedSites
from askance.sites.training.evaluation import Scores
from askance.sites.training.fitting import TUNING_FOLDS, folds_by_site
from askance.topics import AdaptiveLDA

_ALPHA, _BETA, _GAMMA = 0.1, 0.01, 1.0  # The priors on topics, on words and on labels.
_FIRST_SWEEPS, _ROUND_SWEEPS, _MOST_ROUNDS = 50, 20, 10
_SETTLED = 0.05  # The share of guessed labels that may still change in a round.
_ONE_SIDED = 0.6


@dataclass(frozen=True)
class SiteTopic:
    side: Literal["scam", "honest", "neither"]
    lean: float  # P(scam | topic), were both kinds of site equally common.
    share: float  # Of the mean site's comments.
    words: list[str]


@dataclass(frozen=True)
class ScamTopics:
    log_odds: Scores  # For every site, labelled or not.
    topics: list[SiteTopic]  # From the most like a scam's to the least.
    rounds: int


def plain_topics(sites: CommentedSites, seed: int) -> AdaptiveLDA:
    """Topics that no label has shaped. Few comments cannot fill many."""
    count = int(np.clip(np.sqrt(len(sites.owners)) / 2, 4, 100))
    model = AdaptiveLDA(count, alpha=_ALPHA, beta=_BETA, sweeps=_FIRST_SWEEPS, random_state=seed)
    return model.fit(sites.counts)


def fit_scam_topics(
    sites: CommentedSites,
    labelled: NDArray[np.intp] | None = None,
    features: Matrix | None = None,
    seed: int = 0,
) -> ScamTopics:
    """Only the `labelled` sites' labels are read, by default all. The others' are guessed.

    `features` has a row of reputation for each site, and is by default encoded here.
    """
    everyone = np.arange(len(sites.has_comments))
    labelled = everyone if labelled is None else labelled
    guessed, known = np.setdiff1d(everyone, labelled), sites.examples.take(labelled)
    features = sites.reputation(labelled, seed) if features is None else features
    folds, model = folds_by_site(known, TUNING_FOLDS, seed), plain_topics(sites, seed)

    def judge() -> tuple[Matrix, Scores]:
        # Inferred without the labels' priors, which would give the labels away to the regression.
        shares = sites.pooling @ model.transform(sites.counts)
        matrix = np.hstack([features, _standardised(shares, sites.has_comments)])
        tuned = classifiers.tune("l1", matrix[labelled], known.scam, folds)
        arrays = classifiers.fit(tuned, matrix[labelled], known.scam)
        return shares, predictors.log_odds("linear", arrays, matrix)

    shares, log_odds = judge()
    rounds, settled = 0, False
    while not settled and rounds < _MOST_ROUNDS:
        # A guess counts by its probability: labels drawn at random would never settle.
        scam = expit(log_odds)
        scam[labelled] = known.scam
        leans = _leans(shares, scam)
        agreement = np.outer(scam, leans) + np.outer(1 - scam, 1 - leans)
        model.set_priors(documents=2 * _ALPHA * agreement[sites.owners]).train(_ROUND_SWEEPS)
        before = log_odds
        shares, log_odds = judge()
        changed = ((before > 0) != (log_odds > 0))[guessed]
        rounds, settled = rounds + 1, changed.sum() < _SETTLED * max(len(guessed), 1)
    topics = _describe(model, sites.words, shares, _leans(shares, scam))
    return ScamTopics(log_odds, topics, rounds)


def _standardised(shares: Matrix, has_comments: NDArray[np.bool_]) -> Matrix:
    """A site with no comments gets typical shares, and a last column says that it has none."""
    real = shares[has_comments]
    scaled = (shares - real.mean(axis=0)) / real.std(axis=0).clip(1e-6)
    return np.column_stack([scaled * has_comments[:, None], ~has_comments])


def _leans(shares: Matrix, scam: Scores) -> Scores:
    """Sites count equally, however many comments they draw, and so do the two kinds."""
    sides = np.stack([scam, 1 - scam]) @ shares
    sides = sides * sides.sum() / 2 / sides.sum(axis=1, keepdims=True) + _GAMMA
    return np.asarray(sides[0] / sides.sum(axis=0))


def _describe(
    model: AdaptiveLDA, words: list[str], shares: Matrix, leans: Scores
) -> list[SiteTopic]:
    sizes = shares.sum(axis=0) / shares.sum()
    topics = [
        SiteTopic(
            "scam" if lean >= _ONE_SIDED else "honest" if lean <= 1 - _ONE_SIDED else "neither",
            round(lean, 4),
            round(size, 4),
            [words[int(number)] for number in topic.words],
        )
        for topic, lean, size in zip(model.topics(8), leans.tolist(), sizes.tolist(), strict=True)
    ]
    return sorted(topics, key=lambda topic: -topic.lean)
