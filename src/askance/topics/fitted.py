"""What a fitted topic model can tell: of documents, of its topics, and of its own training."""

from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from askance.estimators import Transformer
from askance.files.periods import Period
from askance.files.values import DateOrder
from askance.text.corpus import Corpus
from askance.topics import quality, training
from askance.topics.inference import Inference
from askance.topics.inputs import CorpusReader
from askance.topics.quality import Topic
from askance.topics.state import State
from askance.topics.summaries import TopicsByGroup, TopicsOverTime, TopicSummary


class FittedModel(Transformer):
    """The half of `TopicModel` that changes nothing."""

    threads: int | None
    state_: State
    reader_: CorpusReader
    _inference: Inference | None = None

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Each document's topic shares. One with no evidence gets the prior's."""
        shares = self._inferring().shares(self.encode(X), self.threads)
        return cast(NDArray[np.float64], self._as_asked(shares, X))

    def encode(self, X: Any) -> Corpus:
        """The tokens that count as evidence. A document of length 0 has none."""
        return self._inferring().evidence(self.reader_.encode(X))

    def perplexity(self, X: Any) -> float:
        """Of half of each document's known words, given the other half. Lower is better."""
        return self._inferring().perplexity(self.encode(X), self.threads)

    def score(self, X: Any, y: Any = None) -> float:
        return -float(np.log(self.perplexity(X)))

    def topics(self, words: int = 10, documents: int = 3) -> list[Topic]:
        return quality.describe(self._fitted(), self.reader_, words, documents)

    def summary(self, words: int = 10) -> TopicSummary:
        """A flat row for each topic. One that has no name is named by its first words."""
        return TopicSummary(self.topics(words, 0))

    def over_time(
        self,
        dates: Iterable[Any],
        X: Any = None,
        *,
        period: Period | None = None,
        date_order: DateOrder | None = None,
    ) -> TopicsOverTime:
        """Each topic's share in each period, from a date for each document of `X`: by default,
        for each training document."""
        return TopicsOverTime(self.topics(0, 0), self._evident_shares(X), dates, period, date_order)

    def by_group(self, groups: Iterable[Any], X: Any = None) -> TopicsByGroup:
        """As `over_time`, from each document's group or list of groups."""
        return TopicsByGroup(self.topics(0, 0), self._evident_shares(X), groups)

    def topic_distances(self) -> NDArray[np.float64]:
        """The Hellinger distance between each two topics' words, from 0 to 1."""
        return self._fitted().topic_distances()

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        state = self._fitted()
        return np.array([state.names.get(id, f"topic {id}") for id in state.ids], object)

    @property
    def topic_ids_(self) -> list[int]:
        return list(self._fitted().ids)

    @property
    def topic_names_(self) -> dict[int, str]:
        """By id, for the topics that have one."""
        return dict(self._fitted().names)

    @property
    def vocabulary_(self) -> list[str]:
        self._fitted()
        return self.reader_.words

    @property
    def components_(self) -> NDArray[np.float64]:
        """P(word | topic), as topics by words."""
        weights = self._fitted().word_weights().T.astype(np.float64)
        weights[~weights.any(axis=1)] = 1  # A topic that rules out every word prefers none.
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    @property
    def alpha_(self) -> NDArray[np.float64]:
        return self._fitted().priors.alpha

    @property
    def beta_(self) -> float:
        return self._fitted().priors.beta

    @property
    def n_iter_(self) -> int:
        return self._fitted().sweeps

    @property
    def settled_(self) -> bool:
        return self._fitted().settled

    @property
    def log_likelihood_(self) -> float:
        """log p(words, topics) for each training token."""
        return training.log_likelihood(self._fitted())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.string = tags.input_tags.positive_only = True
        return tags

    def _fitted(self) -> State:
        if not hasattr(self, "state_"):
            from askance.topics.unfitted import NotFitted

            raise NotFitted(f"This {type(self).__name__} has not been fitted. Call fit first.")
        return self.state_

    def _evident_shares(self, X: Any) -> NDArray[np.float64]:
        corpus = self.encode(self._fitted().corpus if X is None else X)
        shares = self._inferring().shares(corpus, self.threads)
        shares[corpus.lengths == 0] = 0
        return shares

    def _inferring(self) -> Inference:
        self._inference = self._inference or Inference(self._fitted())
        return self._inference
