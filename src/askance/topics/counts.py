"""Documents whose words are already counted, as scikit-learn, pandas and gensim hold them."""

import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from askance.errors import AskanceError

MOST_WORDS = 2**26


def matrix_of_bags(bags: Iterable[Any]) -> csr_array:
    """From a corpus of gensim, in which a document is pairs of a word's number and its count."""
    words, counts, ends = array("i"), array("d"), array("q", [0])
    try:
        for bag in bags:
            for word, count in bag:
                words.append(word)
                counts.append(count)
            ends.append(len(words))
    except (TypeError, ValueError, OverflowError):
        raise AskanceError(
            f"Document {len(ends):,} is not a list of pairs, each a word's number and its count."
        ) from None
    numbers = np.asarray(words)
    if ((numbers < 0) | (numbers >= MOST_WORDS)).any():
        raise AskanceError(f"Words must be numbered from 0 to {MOST_WORDS - 1:,}.")
    shape = len(ends) - 1, int(numbers.max(initial=0)) + 1
    return csr_array((np.asarray(counts), numbers, np.asarray(ends)), shape)


def words_in_order(id2word: Any) -> list[str]:
    """From a list, or a mapping either way round. A number that has no word stands for itself."""
    if not isinstance(id2word, Mapping):
        return list(map(str, id2word))
    pairs = (pair[::-1] if isinstance(pair[0], str) else pair for pair in id2word.items())
    words = dict(pairs)
    if not all(isinstance(n, int | np.integer) and 0 <= n < MOST_WORDS for n in words):
        raise AskanceError(f"id2word must pair words with numbers from 0 to {MOST_WORDS - 1:,}.")
    return [str(words.get(number, number)) for number in range(max(words, default=-1) + 1)]


def own_words(X: Any) -> list[str]:
    """A frame's headings, or the dictionary that a corpus carries."""
    if hasattr(X, "columns"):
        return list(X.columns) if all(isinstance(name, str) for name in X.columns) else []
    carried = getattr(X, "dictionary", None) or getattr(X, "id2word", None)
    return words_in_order(carried) if isinstance(carried, Mapping) else []


def words_of_pipeline(step: object) -> list[str]:
    """The names of the columns that this step is being given, if a Pipeline is fitting it.

    A Pipeline hands on a sparse matrix and nothing else, and a step has no link to it. So it is
    sought among the callers.
    """
    for pipeline in _calling_pipelines():
        steps = [each for _, each in pipeline.steps]
        # A Pipeline that caches fits a copy of the step.
        places = [at for at, each in enumerate(steps) if each is step]
        places = places or [at for at, each in enumerate(steps) if type(each) is type(step)]
        for end in places[:1]:
            for start in range(end):  # A step that cleans texts may not name its output.
                with suppress(AttributeError, ValueError):
                    return list(map(str, pipeline[start:end].get_feature_names_out()))
    return []


def _calling_pipelines() -> Iterator[Any]:
    frame = sys._getframe().f_back
    while frame:
        if frame.f_globals.get("__name__") == "sklearn.pipeline" and isinstance(
            caller := frame.f_locals.get("self"), frame.f_globals["Pipeline"]
        ):
            yield caller
        frame = frame.f_back
