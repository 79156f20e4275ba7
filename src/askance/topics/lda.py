"""Latent Dirichlet allocation."""

from dataclasses import dataclass
from typing import Any, Self

from askance.topics.base import OnSweep, TopicModel


@dataclass(eq=False, repr=False)
class LDA(TopicModel):
    """Finds `n_topics` topics, with no guidance. `TopicModel` describes the other parameters."""

    n_topics: int = 20

    def fit(self, X: Any, y: Any = None, *, on_sweep: OnSweep = None) -> Self:
        return self._train_anew(*self._begin(X, self.n_topics), on_sweep)
