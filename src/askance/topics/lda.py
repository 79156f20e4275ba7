"""Latent Dirichlet allocation."""

from collections.abc import Sequence
from typing import Any, Self

from askance.text.rules import TextRules
from askance.topics.base import OnSweep, TopicModel


class LDA(TopicModel):
    """Finds `n_topics` topics, with no guidance. `TopicModel` describes the other parameters."""

    def __init__(
        self,
        n_topics: int = 20,
        *,
        alpha: float | Sequence[float] | None = None,
        beta: float | None = None,
        sweeps: int | None = None,
        text_rules: TextRules | None = None,
        threads: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.n_topics = n_topics
        self.alpha, self.beta, self.sweeps = alpha, beta, sweeps
        self.text_rules, self.threads, self.random_state = text_rules, threads, random_state

    def fit(self, X: Any, y: Any = None, *, on_sweep: OnSweep = None) -> Self:
        return self._train_anew(*self._begin(X, self.n_topics), on_sweep)
