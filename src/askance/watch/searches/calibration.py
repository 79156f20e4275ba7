"""Opinions made into one probability, by weights learned on searches that training never saw."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

Floats = NDArray[np.float64]

_FOLDS, _ENOUGH = 10, 3_000  # Held-out documents.
_SHORT_DOCUMENT, _LONGEST_QUERY = 30, 10  # Words.
_LONGEST = 100  # Distinct words. No more confidence is claimed for a longer text.
_PULL, _PULL_ON_BIAS = 1.0, 10.0


class Blend(NamedTuple):
    """A softmax of weighted opinions. The weights slide between a long text's and one word's."""

    weights: Floats  # By opinion; for a long text, and for one word.
    bias: Floats

    @classmethod
    def fit(
        cls, opinions: Floats, lengths: NDArray[Any], labels: NDArray[Any], usual: Sequence[float]
    ) -> Self:
        """With few examples, the weights stay near the `usual` ones."""
        from scipy.optimize import minimize

        count, categories, _ = opinions.shape
        opinions = opinions - opinions.mean(axis=1, keepdims=True)
        features = (opinions[..., None] * _slide(lengths)[:, None, None]).reshape(
            count, categories, 2 * len(usual)
        )
        # In units of the usual weights, one pull suits opinions of any scale.
        scale = np.repeat(usual, 2)
        features *= scale
        size, rows = len(scale), np.arange(count)
        start = np.r_[np.ones(size), np.zeros(categories)]
        pull = np.r_[np.full(size, _PULL), np.full(categories, _PULL_ON_BIAS)]

        def loss(values: Floats) -> tuple[float, Floats]:
            errors = softmax(features @ values[:size] + values[size:], axis=1)
            surprise = -np.log(errors[rows, labels] + 1e-300).sum()
            errors[rows, labels] -= 1
            slope = np.r_[errors.ravel() @ features.reshape(-1, size), errors.sum(axis=0)]
            return surprise + pull @ (values - start) ** 2 / 2, slope + pull * (values - start)

        # No opinion may count against itself, which would not hold beyond these examples.
        bounds = [(0, None)] * size + [(None, None)] * categories
        best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7).x
        return cls((best[:size] * scale).reshape(-1, 2), best[size:])

    def __call__(self, opinions: Floats, lengths: NDArray[Any]) -> Floats:
        weights = (self.weights * _slide(lengths)[:, None]).sum(axis=2)
        return np.asarray(softmax((opinions * weights[:, None]).sum(axis=2) + self.bias, axis=1))


def checksums(texts: Sequence[str]) -> NDArray[Any]:
    """A number for each text, which its copies share."""
    return np.array([crc32(text.lower().encode(errors="replace")) for text in texts])


def folds(texts: Sequence[str], labels: NDArray[Any]) -> Iterator[tuple[NDArray[Any], ...]]:
    """Rows to train on and rows to hold out, until enough have been. Copies stay together."""
    count = max(_FOLDS, len(texts) // _ENOUGH)
    fold = checksums(texts) % count
    seen = 0
    for number in range(count):
        kept, held = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
        held = held[np.isin(labels[held], labels[kept])]
        if len(held) and seen < 0.6 * _ENOUGH:
            seen += len(held)
            yield kept, held


def as_searches(text: str, random: np.random.Generator) -> list[str]:
    """Searches that might be made for a document: a short one itself, or runs of a long one."""
    words = text.split()
    if len(words) <= _SHORT_DOCUMENT:
        whole, sizes = [text], random.integers(1, 4, int(random.random() < 0.25))
    else:
        whole, sizes = [], random.integers(1, _LONGEST_QUERY + 1, 2)
    starts = random.integers(0, np.maximum(len(words) - sizes, 0) + 1)
    return whole + [" ".join(words[at : at + size]) for at, size in zip(starts, sizes, strict=True)]


def _slide(lengths: NDArray[Any]) -> Floats:
    shortness = 1 / np.sqrt(np.clip(lengths, 1, _LONGEST))
    return np.column_stack([1 - shortness, shortness])
