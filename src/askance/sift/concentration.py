"""How far each forum is given to a subject."""

import warnings
from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError, AskanceWarning
from askance.sift.exploration import Exploration

Values = NDArray[np.float64]  # One for each forum.
_SECOND_HOME = 0.4  # A word belongs to each topic that has this much of its main topic's count.
_LIFT = 5  # How many times commoner inside than outside a word must be to tell of a subject.
_RARE = 1e-4  # A word with a smaller share of a forum's posts tells little.


class Unconcentrated(AskanceError):
    """The subject does not divide the forums."""


def find_words(exploration: Exploration, about: str) -> list[int]:
    """Their numbers in the vocabulary. Some may be missing, but not all."""
    found = exploration.vocabulary.find(about.replace(",", " ").split())
    if not found:
        raise Unconcentrated("Give a few words that the subject's posts would use.")
    if missing := [word for word, numbers in found.items() if not numbers]:
        known = exploration.vocabulary.words
        near = [like for word in missing for like in get_close_matches(word.lower(), known, 1, 0.8)]
        message = f"The posts lack {', '.join(map(repr, missing))}, or it is too rare or too common"
        message += f" to use. Did you mean {', '.join(near)}?" if near else " to use."
        if len(missing) == len(found):
            raise Unconcentrated(f"{message} `askance sift explore` shows their words.")
        warnings.warn(f"{message} The other words are used.", AskanceWarning, stacklevel=2)
    return sorted({number for numbers in found.values() for number in numbers})


def topics_of_words(exploration: Exploration, words: Sequence[int]) -> list[int]:
    counts = exploration.word_counts[words]
    homes = counts >= _SECOND_HOME * counts.max(axis=1, keepdims=True)
    return [int(id) for id in np.flatnonzero(homes.any(axis=0))]


def topics_of_forums(exploration: Exploration, inside: NDArray[np.bool_]) -> list[int]:
    if inside.all() or not inside.any():
        return []
    own, others = (exploration.concentration[rows].mean(axis=0) for rows in (inside, ~inside))
    return [int(id) for id in np.flatnonzero((own > _LIFT * others) & (own > own.max() / 10))]


def use_of_words(exploration: Exploration, words: Sequence[int]) -> Values:
    """Each word counts the same, however common it is."""
    usage = exploration.usage[:, words].toarray()
    most = usage[exploration.well_sampled].max(axis=0)
    return np.asarray((usage / np.where(most, most, np.inf)).mean(axis=1))


def likeness(exploration: Exploration, inside: NDArray[np.bool_]) -> Values:
    """How much each forum uses the words that set the `inside` forums apart from the rest: 0 as an
    unrelated forum does, and 1 as a typical one inside. No forum's own words vouch for it."""
    if inside.all() or not inside.any():
        return inside.astype(np.float64)
    cells = exploration.usage.tocoo()
    alone = inside.sum() == 1

    def mean_of_others(side: NDArray[np.bool_], keep_own: bool = False) -> Values:
        own = side[cells.row] & (not keep_own)
        totals = (side @ exploration.usage)[cells.col] - own * cells.data
        return np.asarray(np.maximum(totals, 0) / np.maximum(side.sum() - own, 1))

    within, beyond = mean_of_others(inside, alone), mean_of_others(~inside)
    telling = (within / (within + _LIFT * beyond + _RARE)) ** 2
    values = np.bincount(cells.row, cells.data * telling, len(inside))
    # A lone forum has to vouch for itself, which about doubles its value.
    typical = np.median(values[inside]) / (2 if alone else 1)
    unrelated = np.quantile(values[~inside], 0.5, method="lower")
    if typical <= 1.5 * unrelated:  # They have nothing in common that the rest lack.
        return inside.astype(np.float64)
    return np.asarray((values - unrelated) / (typical - unrelated))
