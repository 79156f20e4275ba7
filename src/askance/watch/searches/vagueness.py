"""Chance alone puts a search outside a narrow profile, and that is no evidence."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr, rel_entr

from askance.text.tokens import ENGLISH_STOP_WORDS, split
from askance.watch.searches.calibration import Floats
from askance.watch.searches.terms import keys_of

_TELLING = 0.07  # Chosen on held-out training titles, where recall stays above the vote's.
# Some category always uses these most, but that is its writers' manner and not its subject.
_ASKING = """advice answer ask bad basic beginner best better difference easiest easy example
    explain explanation faq find general good guide hello help helpful hi hint i idea important info
    information introduction issue know latest learn look need new overview please possible problem
    query question quick recommend recommendation search simple solution solve start stuff suggest
    suggestion thank thing tip today try tutorial understand urgent use useful want way work
    wrong"""
_ASKING_KEYS = frozenset(keys_of(_ASKING.split()).tolist())


def only_asks(text: str, unread: Collection[str]) -> bool:
    """Whether all its words, but the `unread`, would suit a question on any subject."""
    words = (word for word in split(text) if word not in ENGLISH_STOP_WORDS and word not in unread)
    return _ASKING_KEYS.issuperset(keys_of(words).tolist())


def is_diffuse(chances: Floats, labels: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each row holds too little of the information that naming a category would give."""
    prior = np.bincount(labels) / len(labels)
    return np.asarray(rel_entr(chances, prior).sum(axis=1) < _TELLING * entr(prior).sum())
