"""Joining what words, topics, phrases and embeddings say into one linear scorer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from askance.concepts.embeddings import Embedder
from askance.concepts.learning.knowledge import FEW, Marks
from askance.concepts.learning.mapping import Matrix
from askance.concepts.learning.round import Round
from askance.concepts.learning.stacking import stack
from askance.concepts.learning.thresholds import f1_scores, thresholds_for
from askance.concepts.learning.views import Examples, dense_view, topic_view, word_view
from askance.concepts.scoring import Scorer
from askance.concepts.terms import Terms, TermTable

_MOST_WEIGHTS, _MOST_TERMS = 2**24, 100_000
_PHRASE_SCALE = 0.3  # Beside the words of a text, whose vector has length 1.
_GUESS_IMPORTANCE, _ALL_GUESSES = 0.1, 40  # Beside a person's label: each, and all together.
_MOST_TO_EMBED = 2_000  # Of the documents that only the loop has labelled.
_USUAL = {"words": 2.0, "topics": 1.0, "embeddings": 0.5, "phrases": 1.5}


class _Features(NamedTuple):
    words: csr_array
    hints: Marks
    vectors: Matrix  # Of the examples only.


class _Part(NamedTuple):
    term_weights: Matrix
    phrase_weights: Matrix
    embedding_weights: Matrix
    bias: Matrix
    thresholds: Matrix
    f1: Matrix


def fit_scorer(
    texts: Sequence[str], terms: Terms, round: Round, embedder: Embedder | None, seed: int
) -> tuple[Scorer, dict[str, float]]:
    """Also gives the cross-validated F1 of each concept that has enough labels.

    Those learn from people's labels alone. The others learn from the loop's labels too.
    """
    known = round.known
    most = min(_MOST_TERMS, _MOST_WEIGHTS // len(known.concepts))
    table = TermTable.fit(terms, most, int(np.searchsorted([0, 300, 15_000], len(terms))))
    words = table.weigh(terms)

    # With no document to count against it, a concept would be found everywhere.
    is_unopposed = known.truth.sum(axis=0) == known.labelled.sum()
    guessed = is_unopposed | (known.is_thin & (known.labelled.mean() < 0.5))
    guessed |= known.exclusive and guessed.any()
    most_guesses = _MOST_TO_EMBED if embedder else len(texts)
    sampled = np.random.default_rng(seed).permutation(len(texts)) < most_guesses
    guess = _GUESS_IMPORTANCE
    if known.labelled.sum() > _ALL_GUESSES:  # Enough to stand on, and not to be drowned out.
        guess = min(guess, _ALL_GUESSES / sampled.sum())
    hints, parts = np.asarray(known.hints), []
    # Guesses come from hints, which would explain them all and leave the words nothing to learn.
    for columns, others, seen in (~guessed, 0, hints), (guessed, guess, hints & False):
        if columns.any():
            importance = np.where(known.labelled, 1.0, others * sampled)
            rows = np.flatnonzero(importance)
            marks = (known.truth | round.kept_guesses)[np.ix_(rows, columns)]
            chosen = [texts[row] for row in rows.tolist()]
            vectors = embedder(chosen) if embedder else np.zeros((len(rows), 0))
            features = _Features(words, seen, vectors.astype(np.float64))
            parts.append(
                _fit(features, Examples(rows, marks, importance[rows]), columns, round, seed)
            )
    order = np.argsort(np.argsort(guessed, kind="stable"))
    whole = _Part(*(np.hstack(each)[..., order] for each in zip(*parts, strict=True)))
    whole.thresholds[round.is_held] = np.inf
    measured = np.flatnonzero(~guessed & (known.truth.sum(axis=0) >= FEW))
    scorer = Scorer(table, *(array.astype(np.float32) for array in whole[:-1]))
    return scorer, {known.concepts[column]: float(whole.f1[column]) for column in measured}


def _fit(
    features: _Features, examples: Examples, columns: NDArray[np.bool_], round: Round, seed: int
) -> _Part:
    words, hints, vectors = features
    both = hstack([words, csr_array(hints * np.float32(_PHRASE_SCALE))], format="csr")
    views = [
        word_view(both, examples, seed),
        topic_view(words, round.shares, examples),
        dense_view(vectors, examples),
    ]
    scores = [*(view.unseen for view in views), hints[examples.rows][:, columns].astype(np.float64)]
    factors, bias, chances = stack(
        scores, list(_USUAL.values()), examples.marks, examples.importance
    )
    weighed = list(zip(views, factors, strict=False))
    by_words, by_topics, by_embeddings = (view.weights * factor for view, factor in weighed)
    by_terms, by_phrases = np.split(by_words, [words.shape[1]])
    thresholds = thresholds_for(chances, examples.marks)
    bar = chances.max(axis=1, keepdims=True) if round.known.exclusive else thresholds
    return _Part(
        by_terms + by_topics,
        by_phrases * _PHRASE_SCALE + np.eye(len(columns))[:, columns] * factors[-1],
        by_embeddings,
        bias + sum(view.bias * factor for view, factor in weighed),
        thresholds,
        f1_scores(chances >= bar, examples.marks),
    )
