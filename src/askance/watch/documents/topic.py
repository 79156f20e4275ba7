"""Is a document on the assignment's topic, wherever in the world it is set?"""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit

from askance.encoder import default_encoder
from askance.errors import AskanceError
from askance.watch.documents.counts import Reading, Space
from askance.watch.knowledge.wording import DATA

EVERYDAY_FILE = DATA / "everyday.json"  # From recipes/word_lists.py.
TOPIC = "#"  # Marks an ontology's topic among the words.
_COPY = 0.95  # A cosine.
# These priors are rounded from assignments other than the benchmark's. Scores are scaled so that
# on-topic documents average 1.
_SPREAD, _SPREAD_EXAMPLES, _SHARPNESS = 0.25, 10, 0.7
_EVERYDAY = 5.5  # On the Zipf scale, one word in three thousand.
_INFERRED = 0.4  # Light, since one word brings a whole chain of superclasses.
_LIGHTEST, _HEAVIEST, _UNSEEN = 0.5, 1.5, 1.35
_LEAST_GAP, _LEAST_MEAN = 0.2, 0.02


class Method(NamedTuple):
    ridge: float
    even_at: float  # How far from the foreign mean towards 1 the chance is a half.
    foreign_mean: float
    foreign_examples: float  # How many that prior is worth.
    meaning: float = 0.0  # Its share of two documents' likeness. The rest is their words'.
    opening: float = 0.0  # See `Space`.
    emphasis: float = 0.0  # See `_contrast`.


BY_WORDS = Method(0.01, 0.35, 0.5, 3)
# This needs off-topic examples, and judges only documents: no search opens as one does.
BY_CONTRAST = Method(0.015, 0.45, 0.62, 1.5, meaning=0.25, opening=1.0, emphasis=12.0)


def terms_of(reading: Reading) -> Counter[str]:
    """Places are left to the area's score, or the right place would excuse the wrong topic."""
    topics = Counter({TOPIC + name: count for name, count in reading.topics.items()})
    return reading.words - reading.place_words + topics


class TopicScore(NamedTuple):
    """A ridge regression towards 1 for on-topic documents and 0 for the rest.

    It has no intercept, so unfamiliar words count for nothing, and no off-topic example is needed.
    """

    space: Space
    weights: NDArray[np.float64]
    even: float  # The score at which the chance is a half.
    slope: float
    meaning: NDArray[np.float64] | None = None  # Weights on the encoder's vector.

    @classmethod
    def fit(
        cls,
        space: Space,
        readings: Sequence[Reading],
        on_topic: NDArray[np.bool_],
        in_area: NDArray[np.float64],
        method: Method = BY_WORDS,
    ) -> Self:
        """An off-topic example counts as far as it is `in_area`, or its topic may be right."""
        rows = space.rows([terms_of(reading) for reading in readings])
        # A copy would vouch for its original when that is left out.
        copies = ((rows @ rows.T).toarray() > _COPY) & (on_topic[:, None] == on_topic)
        kept = ~np.tril(copies, -1).any(axis=1)
        readings, on = list(compress(readings, kept)), on_topic[kept]
        if on.sum() < 2:
            raise AskanceError("An assignment needs at least 2 different on-topic documents.")
        trust = np.maximum(in_area[kept], 0.01)
        emphasis = 1 + method.emphasis * _contrast(rows[kept] > 0, on, trust)
        space = replace(space, weights=space.weights * emphasis, opening_weight=method.opening)
        rows = space.rows([terms_of(reading) for reading in readings])
        vectors = _meanings(readings) if method.meaning else np.empty((len(on), 0))
        by_words, by_meaning = 1 - method.meaning, method.meaning
        cosines = by_words * (rows @ rows.T).toarray() + by_meaning * vectors @ vectors.T
        ridge = np.where(on, min(on.sum(), 100), min((~on).sum(), 100) / (2 * trust))
        inverse = np.linalg.inv(cosines + np.diag(method.ridge * ridge))
        shares = inverse @ on
        left_out = on - shares / np.diag(inverse)  # Each score as if the document were new.
        scale = max(left_out[on].mean(), _LEAST_MEAN)
        even, slope = _calibration(left_out[on] / scale, left_out[~on] / scale, trust[~on], method)
        meaning = by_meaning * vectors.T @ shares / scale if by_meaning else None
        return cls(space, by_words * rows.T @ shares / scale, even, slope, meaning)

    def chances(self, readings: Sequence[Reading]) -> NDArray[np.float64]:
        scores = self.space.rows([terms_of(reading) for reading in readings]) @ self.weights
        if self.meaning is not None:
            scores += _meanings(readings) @ self.meaning
        return np.asarray(expit(self.slope * (scores - self.even)))

    def weight(self, term: str) -> float:
        at = self.space.places.get(term)
        return 0.0 if at is None else float(self.weights[at])


def space_of(bags: Sequence[Counter[str]], spelled: Mapping[str, str]) -> Space:
    """Words weigh by their rarity in English: among the examples, the topic's own are common."""
    zipf = json.loads(EVERYDAY_FILE.read_text(encoding="utf-8"))
    terms = sorted({term for bag in bags for term in bag})
    rarity = np.clip(
        [_EVERYDAY - zipf.get(spelled.get(term, term), 0) for term in terms], _LIGHTEST, _HEAVIEST
    )
    weights = np.where([term.startswith(TOPIC) for term in terms], _INFERRED, rarity)
    return Space(terms, weights, _UNSEEN)


def _contrast(
    has_term: csr_matrix, on: NDArray[np.bool_], trust: NDArray[np.float64]
) -> NDArray[np.float64]:
    """A term that most on-topic examples have and most others lack probably names the topic.

    With few of either, it may as well be chance or boilerplate.
    """
    usual = has_term[on].T @ np.ones(on.sum()) / (on.sum() + 1)
    foreign = (has_term[~on].T @ trust[~on] + usual) / (trust[~on].sum() + 1)
    return np.asarray(np.maximum(usual - foreign, 0) ** 3)


def _meanings(readings: Sequence[Reading]) -> NDArray[np.float64]:
    return default_encoder().vectors([each.opening for each in readings]).astype(np.float64)


def _calibration(
    on: NDArray[np.float64], off: NDArray[np.float64], trust: NDArray[np.float64], method: Method
) -> tuple[float, float]:
    """The log-odds between two bell curves of one width, each drawn towards its prior."""
    pseudocount = method.foreign_examples
    foreign = (trust @ off + pseudocount * method.foreign_mean) / (trust.sum() + pseudocount)
    gap = max(1 - foreign, _LEAST_GAP)
    squares = ((on - 1) ** 2).sum() + _SPREAD_EXAMPLES * _SPREAD**2
    variance = squares / (len(on) + _SPREAD_EXAMPLES)
    return float(1 - (1 - method.even_at) * gap), float(_SHARPNESS * gap / variance)
