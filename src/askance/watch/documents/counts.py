"""Documents as counts of words, entities, topics and areas, and counts as vectors."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from askance.text import tokens
from askance.text.rules import TextRules
from askance.text.tfidf import idf_of
from askance.watch.events import Event
from askance.watch.knowledge import FrameReader
from askance.watch.knowledge.frames import Frame

_RULES = TextRules()
_MOST_RESULTS, _MOST_NAMES = 10, 5
_OPENING_WORDS, _OPENING_CHARACTERS, _OPENING_TERMS = 50, 600, 25
NO_WORDS = "It holds no words to judge."


class Reading(NamedTuple):
    words: Counter[str]  # Stems.
    entities: Counter[str]
    topics: Counter[str]
    areas: Counter[str]
    place_words: Counter[str]  # Those of the words that name an area.
    opening: str  # Its first words, less those.


def read_all(reader: FrameReader, texts: Sequence[str]) -> list[Reading]:
    readings = []
    for text in texts:
        frames = reader.read(text)
        places = [frame for frame in frames if frame.kind == "place" and frame.area]
        words, place_words = Counter(stems(text)), Counter(stems(" ".join(p.text for p in places)))
        readings.append(
            Reading(words, *reader.features(frames), place_words, _opening(text, places))
        )
    return readings


def _opening(text: str, places: Sequence[Frame]) -> str:
    starts, ends = [0, *(place.end for place in places)], [*(p.start for p in places), len(text)]
    rest = " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))
    return " ".join(rest.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])[:_OPENING_CHARACTERS]


def text_of(event: Event) -> str:
    """A search is judged together with the results that its log records."""
    return event.text or "\n".join([event.query, *event.result_texts[:_MOST_RESULTS]])


def listed(names: Iterable[str]) -> str:
    return ", ".join(islice(names, _MOST_NAMES))


def commonest(counts: Counter[str]) -> list[str]:
    return [name for name, _ in counts.most_common()]


def stems(text: str) -> list[str]:
    return list(filter(None, _RULES.stems(tokens.split(text))))


def spellings(texts: Iterable[str]) -> dict[str, str]:
    """Each stem's commonest spelling."""
    uses = Counter(word for text in texts for word in tokens.split(text))
    words = [word for word, _ in reversed(uses.most_common())]
    return {stem: word for stem, word in zip(_RULES.stems(words), words, strict=True) if stem}


@dataclass
class Space:
    """Damped counts times a weight for each term, as rows of unit length."""

    terms: list[str]
    weights: NDArray[np.float64]
    unseen_weight: float = 0.0
    """Terms outside the space add this to a row's length, so that a foreign text stays far off."""
    opening_weight: float = 0.0
    """A bag's first term weighs this much more, and those after it less and less."""

    @classmethod
    def of(cls, bags: Sequence[Mapping[str, int]]) -> Self:
        """Weighted by inverse document frequency."""
        spread = Counter(term for bag in bags for term in bag)
        terms = sorted(spread)
        return cls(terms, idf_of(np.array([spread[term] for term in terms]), len(bags)))

    @cached_property
    def places(self) -> dict[str, int]:
        return {term: at for at, term in enumerate(self.terms)}

    def rows(self, bags: Sequence[Mapping[str, int]]) -> csr_matrix:
        columns = np.array([self.places.get(term, -1) for bag in bags for term in bag], np.int32)
        rows = np.repeat(np.arange(len(bags), dtype=np.int32), [len(bag) for bag in bags])
        values = 1 + np.log([count for bag in bags for count in bag.values()])
        ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
        values *= 1 + self.opening_weight * np.exp(-ranks / _OPENING_TERMS)
        known = columns >= 0
        values[known] *= self.weights[columns[known]]
        values[~known] *= self.unseen_weight
        values /= np.maximum(np.sqrt(np.bincount(rows, values**2)), 1e-12)[rows]
        cells = values[known], (rows[known], columns[known])
        return csr_matrix(cells, shape=(len(bags), len(self.terms)))
