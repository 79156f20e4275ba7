"""All that a fitted topic model is: its tokens, their topics, its priors and its names."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.text.corpus import Corpus
from askance.topics.priors import Priors
from askance.topics.sampling.counting import count_words
from askance.topics.sampling.starting import release_tokens

MAX_TOPICS = 10_000
MAX_CELLS = 2**30  # Words times topics.
TopicKey = int | str  # A topic's id or its name.


@dataclass
class State:
    """Arrays have a column for each topic. A topic's column may move, but never its id."""

    corpus: Corpus
    assignments: NDArray[np.int16]  # Each token's column; negative if it has none.
    priors: Priors
    seed: int
    ids: list[int]
    next_id: int
    names: dict[int, str] = field(default_factory=dict)
    label_topics: dict[Any, list[int]] = field(default_factory=dict)
    multi_label: bool = False
    sweeps: int = 0
    history: list[tuple[int, float]] = field(default_factory=list)  # Sweep, log-likelihood a token.
    settled: bool = False

    @property
    def word_count(self) -> int:
        return len(self.priors.word_rows)

    def copy(self) -> "State":
        return deepcopy(self, {id(self.corpus): self.corpus})  # A corpus never changes.

    def column(self, topic: TopicKey) -> int:
        by_name = {name: id for id, name in self.names.items()}
        id = by_name.get(topic) if isinstance(topic, str) else topic
        if id not in self.ids:
            known = ", ".join(map(str, [*self.names.values(), *self.ids][:40]))
            more = ", …" if len(self.names) + len(self.ids) > 40 else ""
            raise AskanceError(f"There is no topic {topic!r}. The topics: {known}{more}.")
        return self.ids.index(id)

    def id_of(self, topic: TopicKey) -> int:
        return self.ids[self.column(topic)]

    def rename(self, topic: TopicKey, name: str) -> None:
        id, name = self.id_of(topic), name.strip()
        if name.isdecimal():
            raise AskanceError(f"The name {name!r} would be taken for a topic's id.")
        if not name or any(name == other for key, other in self.names.items() if key != id):
            raise AskanceError(f"A topic needs a name of its own, which {name!r} is not.")
        self.names[id] = name

    def release_tokens(self) -> None:
        """After a change of priors, take tokens out of the topics now ruled out for them."""
        release_tokens(self.corpus, self.assignments, self.priors)

    def word_counts(self) -> NDArray[np.int32]:
        """Words by topics."""
        counts = np.zeros((self.word_count, len(self.ids)), np.int32)
        count_words(self.corpus.words, self.assignments, counts)
        return counts

    def word_weights(self, counts: NDArray[np.int32] | None = None) -> NDArray[np.float32]:
        """P(word | topic), as words by topics. Give the `word_counts` if they are at hand."""
        counts = self.word_counts() if counts is None else counts
        sizes = (counts.sum(axis=0) + self.priors.beta_sums()).clip(1e-30)
        weights = self.priors.betas()[self.priors.word_rows]
        weights += counts
        weights /= sizes.astype(np.float32)
        return weights

    def topic_distances(self) -> NDArray[np.float64]:
        roots = np.sqrt(self.word_weights(), dtype=np.float64)
        distances = np.sqrt((1 - roots.T @ roots).clip(0))
        np.fill_diagonal(distances, 0)
        return np.asarray(distances)


def check_shape(words: int, topics: int) -> None:
    if not 1 <= topics <= MAX_TOPICS:
        raise AskanceError(f"A model can have from 1 to {MAX_TOPICS:,} topics, not {topics:,}.")
    if words * topics > MAX_CELLS:
        raise AskanceError(
            f"{words:,} words by {topics:,} topics is more than {MAX_CELLS:,} counts. "
            "Use fewer topics, or keep only words that are in more documents."
        )
