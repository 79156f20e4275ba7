"""Fits the model of a message's words: python -m recipes.message_model DATA MODEL"""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag
from scipy.sparse import csr_array
from scipy.special import expit

from askance.encoder import default_encoder
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.ownership import Ownership
from askance.sites.messages.words import (
    BUCKETS,
    DETECTORS,
    Floats,
    WordModel,
    combined,
    grams_of,
    meaning_of,
    passages,
    runs,
)
from recipes.message_data import Example, made_up_messages, real_messages

LABELS = [f"asks:{ask}" for ask in ("pay", "sign-in", "call", "reply", "install", "keep-quiet")]
LABELS += [f"pressure:{kind}" for kind in ("deadline", "threat", "reward", "emotion")]
# Each stratum's share of the loss, and the most rows that it gives. The old ones teach the year.
STRATA = {
    "scam texts": (3.0, 9999),
    "honest texts": (2.0, 9999),
    "scam mail": (3.0, 2000),
    "honest mail": (1.0, 9999),
    "twins scam": (4.0, 9999),
    "twins honest": (4.0, 9999),
    "everyday honest": (2.0, 9999),
    "old scam texts": (0.4, 9999),
    "old chat": (1.0, 1500),
    "old mail": (1.0, 500),
    "Vietnamese scam": (0.4, 9999),
    "Vietnamese honest": (0.7, 600),
}
MOST_OF_A_CAMPAIGN = 12


class Settings(NamedTuple):
    units: int = 64
    steps: int = 2200
    batch: int = 48
    rate: float = 0.002
    gram_rate: float = 0.2
    meaning: float = 0.35  # Below one, the encoder's part learns more slowly than the spelling's.
    decay: float = 1.0
    dropout: float = 0.3
    seed: int = 0


FOR_LABELS = Settings(steps=900, rate=0.004, gram_rate=0.12, meaning=1.0)


class Encoded(NamedTuple):
    example: Example
    meanings: Floats  # By sentence.
    grams: list[NDArray[np.int64]]


def sample(examples: Sequence[Example]) -> list[Example]:
    """So that no campaign, and no large source, outweighs the rest."""
    taken: Counter[Any] = Counter()
    kept = []
    for place in np.random.default_rng(0).permutation(len(examples)):
        stratum, _, _, campaign, _ = example = examples[place]
        if taken[stratum, campaign] < MOST_OF_A_CAMPAIGN and taken[stratum] < STRATA[stratum][1]:
            taken.update([stratum, (stratum, campaign)])
            kept.append(example)
    return kept


def encode(
    examples: Sequence[Example], ownership: Ownership, meaning: Callable[[str], Floats]
) -> list[Encoded]:
    return [
        Encoded(
            example,
            np.array([*map(meaning, sentences)]),
            [np.array(grams_of(s)) for s in sentences],
        )
        for example in examples
        for sentences in passages(example.text, ownership)[:1]
    ]


def fit(rows: Sequence[Encoded]) -> WordModel:
    """Scams and labels are fitted apart, since the labels would distract from the scams."""
    targets, weights = _targets(rows)
    scams = _fit(rows, targets[:, :1], weights, Settings())
    labels = _fit(rows, targets[:, 1:], np.isfinite(targets[:, 1]) * 1.0, FOR_LABELS)
    grams = np.round(np.hstack([scams.grams, labels.grams]) * 16) / 16  # So that it packs well.
    hidden, bias = np.hstack([scams.hidden, labels.hidden]), np.hstack([scams.bias, labels.bias])
    output = block_diag(scams.output, labels.output)
    return WordModel(LABELS, hidden, output, grams.astype(np.float16), bias)


def _fit(
    rows: Sequence[Encoded], targets: Floats, weights: NDArray[np.float64], settings: Settings
) -> WordModel:
    """Gradient descent. Each output learns from the run of sentences that gives it most."""
    rng, is_for_scams = np.random.default_rng(settings.seed), targets.shape[1] == 1
    width = DETECTORS if is_for_scams else targets.shape[1]
    every = np.concatenate([row.meanings for row in rows])
    mean, spread = every.mean(axis=0), every.std(axis=0)
    hidden = (rng.normal(size=(len(mean) + 1, settings.units)) / 40).astype(np.float32)
    output = (rng.normal(size=(settings.units, width)) / 20).astype(np.float32)
    bias = np.full(width, -1.0, np.float32)
    grams, seen = np.zeros((BUCKETS, width), np.float32), np.full((BUCKETS, width), 1e-5)
    optimiser, keep = _Adam([hidden, output, bias]), partial(_dropout, rng, settings.dropout)
    batches = rng.choice(len(rows), (settings.steps, settings.batch), p=weights / weights.sum())
    rarities = targets[weights > 0].mean(axis=0) ** -0.8  # Or a rare label would never be given.

    for step, batch in enumerate(batches):
        chosen = [rows[place] for place in batch]
        inputs = _with_ones(keep((np.concatenate([r.meanings for r in chosen]) - mean) / spread))
        buckets, present = _present([each for row in chosen for each in row.grams])
        sizes = [len(row.grams) for row in chosen]
        present.data = keep(present.data)
        units = keep(np.maximum(inputs @ hidden, 0))
        outputs = settings.meaning * units @ output + present @ grams[buckets]
        parts = np.split(outputs, np.cumsum(sizes)[:-1])
        shares = [runs(len(part))[(runs(len(part)) @ part).argmax(axis=0)].T for part in parts]
        highest = [(share * part).sum(axis=0) for share, part in zip(shares, parts, strict=True)]

        values = highest + bias
        if is_for_scams:
            errors = (expit(combined(values))[:, None] - targets[batch]) * expit(values)
        else:
            errors = (expit(values) - targets[batch]) * np.where(targets[batch], rarities, 1)
        errors /= settings.batch
        to_outputs = np.repeat(errors, sizes, axis=0) * np.concatenate(shares)
        to_units = to_outputs @ output.T * (units > 0)
        rate = settings.rate * (1 - step / settings.steps)
        optimiser.step([inputs.T @ to_units, units.T @ to_outputs, errors.sum(axis=0)], rate)
        hidden[:-1] *= 1 - rate * settings.decay
        output *= 1 - rate * settings.decay
        to_grams = present.T @ to_outputs
        seen[buckets] += to_grams**2
        grams[buckets] -= settings.gram_rate * to_grams / np.sqrt(seen[buckets])

    hidden[:-1] /= spread[:, None]
    hidden[-1] -= mean @ hidden[:-1]
    return WordModel((), hidden, settings.meaning * output, grams.astype(np.float16), bias)


def _targets(rows: Sequence[Encoded]) -> tuple[Floats, NDArray[np.float64]]:
    """Only made-up messages have labels. The others' are not known, and are NaN."""
    examples = [row.example for row in rows]
    targets = np.full((len(rows), 1 + len(LABELS)), np.nan, np.float32)
    for target, (_, is_scam, _, _, row) in zip(targets, examples, strict=True):
        target[0] = 0.98 if is_scam else 0.01
        if "asks" in row:
            said = {f"{kind}:{n}" for kind in ("asks", "pressure") for n in row[kind].split()}
            target[1:] = [label in said for label in LABELS]
    campaigns = Counter((each.stratum, each.campaign) for each in examples)
    weights = np.array([campaigns[each.stratum, each.campaign] ** -0.5 for each in examples])
    strata = np.array([each.stratum for each in examples])
    for stratum in set(strata):
        weights[strata == stratum] *= STRATA[stratum][0] / weights[strata == stratum].sum()
    return targets, weights


def _present(grams: list[NDArray[np.int64]]) -> tuple[NDArray[np.int64], Any]:
    """The buckets that occur, and a matrix of which sentence has which."""
    buckets, columns = np.unique(np.concatenate(grams), return_inverse=True)
    sizes = np.array([*map(len, grams)])
    shares = np.repeat(sizes**-0.5, sizes).astype(np.float32)
    return buckets, csr_array((shares, columns, np.cumsum([0, *sizes])))


def _dropout(rng: np.random.Generator, share: float, values: Floats) -> Floats:
    return values * (rng.random(values.shape, np.float32) >= share) / np.float32(1 - share)


def _with_ones(matrix: Floats) -> Floats:
    return np.hstack([matrix, np.ones((len(matrix), 1), np.float32)])


class _Adam:
    def __init__(self, parameters: list[Floats]) -> None:
        self._state = [(each, np.zeros_like(each), np.zeros_like(each)) for each in parameters]
        self._steps = 0

    def step(self, gradients: list[Floats], rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (parameter, mean, square), gradient in zip(self._state, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-7)


def train(real: Sequence[Example], ownership: Ownership) -> WordModel:
    meaning = cache(lambda sentence: meaning_of(default_encoder().encode(sentence)))
    return fit(encode([*sample(real), *made_up_messages()], ownership, meaning))


def main(data: Path, model: Path) -> None:
    ownership = Knowledge().ownership
    train(real_messages(data, ownership), ownership).save(model, default_encoder())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
