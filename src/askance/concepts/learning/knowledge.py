"""What people have said: of concepts, of documents and of topics."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askance.concepts.phrases.notation import exact_seed

Marks = NDArray[np.bool_]  # Documents by concepts.
RELEVANCE = {"low": 0.25, "medium": 0.5, "high": 0.75}
FEW, ENOUGH = 3, 20  # Examples.


class TopicAnswer(NamedTuple):
    """A topic goes by its leading words, so that the answer outlives the model asked about."""

    words: Sequence[str]
    concept: str | None  # None: the topic is not useful.
    relevance: str = "medium"  # A key of RELEVANCE.
    misfits: Sequence[str] = ()


@dataclass
class Knowledge:
    concepts: list[str]
    labels: Sequence[Collection[str] | None]  # None for an unlabelled document.
    seeds: Mapping[str, Collection[str]] = field(default_factory=dict)
    answers: Sequence[TopicAnswer] = ()
    hints: Marks | None = None  # Where a concept's seeds or phrases are asserted.
    claims: bool = False  # Whether concepts are things asserted, and not only subjects.

    @cached_property
    def labelled(self) -> NDArray[np.bool_]:
        return np.array([labels is not None for labels in self.labels], bool)

    def topic_seeds(self) -> dict[str, list[str]]:
        """Topics keep no signs or numbers, so a seed that has them steers only by its hints."""
        return {
            concept: [seed for seed in seeds if not exact_seed(seed)]
            for concept, seeds in self.seeds.items()
        }

    @cached_property
    def truth(self) -> Marks:
        return marks_of(self.labels, self.concepts)

    @cached_property
    def exclusive(self) -> bool:
        """Whether every document has exactly one concept, as far as the labels show."""
        one_each = (self.truth[self.labelled].sum(axis=1) == 1).all()
        all_seen = len(self.concepts) > 1 and self.truth.any(axis=0).all()
        # Whoever seeds a concept is looking for it among other things, and has only begun to label.
        has_begun = any(self.seeds.get(c) for c in compress(self.concepts, self.is_thin))
        return bool(one_each and all_seen and not (self.claims or has_begun))

    @cached_property
    def is_taught(self) -> NDArray[np.bool_]:
        """For each concept, whether there is enough to learn from. A stray hint or two is not."""
        has_hints = self.examples.sum(axis=0) >= FEW
        return np.asarray(self.truth.any(axis=0) | self._is_answered | has_hints)

    @cached_property
    def rests_on_hints(self) -> NDArray[np.bool_]:
        """For each concept, whether people have said too little else to keep it on its subject."""
        labels = self.truth.sum(axis=0)
        is_hinted = self.examples.sum(axis=0) > labels
        return np.asarray(is_hinted & (labels < FEW) & ~self._is_answered & (not self.exclusive))

    @property
    def _is_answered(self) -> NDArray[np.bool_]:
        return np.isin(self.concepts, [answer.concept or "" for answer in self.answers])

    @cached_property
    def is_thin(self) -> NDArray[np.bool_]:
        """For each concept, whether its labels are too few to do without its hints."""
        needed = [ENOUGH if self.seeds.get(concept) else FEW for concept in self.concepts]
        return np.asarray(self.truth.sum(axis=0) < needed)

    @cached_property
    def examples(self) -> Marks:
        """People's labels and, for a concept with few of those, its hints."""
        if self.hints is None:
            return self.truth
        needed = ~self.labelled[:, None] & self.is_thin
        return np.asarray(self.truth | (self.hints & needed))


def marks_of(labels: Sequence[Collection[str] | None], concepts: Sequence[str]) -> Marks:
    columns = {concept: column for column, concept in enumerate(concepts)}
    marks = np.zeros((len(labels), len(concepts)), bool)
    for row, names in enumerate(labels):
        marks[row, [columns[name] for name in names or () if name in columns]] = True
    return marks
