"""Fitting, guiding and editing, as every topic model does them."""

import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from askance.errors import AskanceError, AskanceWarning
from askance.estimators import keeping_earlier_fit
from askance.text.rules import TextRules
from askance.topics import editing, training
from askance.topics.counts import words_of_pipeline
from askance.topics.fitted import FittedModel
from askance.topics.guidance import Seeds, Words, guide_words, set_priors
from askance.topics.inputs import CorpusReader
from askance.topics.priors import LARGEST, SMALLEST, Priors
from askance.topics.sampling.tables import UNASSIGNED
from askance.topics.state import State, TopicKey, check_shape
from askance.topics.training import Progress, Schedule

OnSweep = Callable[[Progress], None] | None


@dataclass(eq=False, repr=False, kw_only=True)
class TopicModel(FittedModel):
    """`X` is texts, a matrix of word counts, or a corpus of gensim's or ours. Results have a column
    for each topic, in the order of `topic_ids_`. Subclasses share these parameters:

    alpha: the prior on a document's topics, one number or one for each topic. None optimises it.
    beta: the prior on a topic's words. None optimises it.
    sweeps: None runs until the likelihood settles.
    text_rules: how texts become words.
    id2word: the words of counts, as a list or a dictionary. A Pipeline or a frame gives its own.
    threads: None uses every core. The result does not depend on it.
    random_state: the seed. None picks one.
    """

    alpha: float | Sequence[float] | None = None
    beta: float | None = None
    sweeps: int | None = None
    text_rules: TextRules | None = None
    id2word: Any = None
    threads: int | None = None
    random_state: int | None = 0

    def partial_fit(self, X: Any, y: Any = None, *, on_sweep: OnSweep = None) -> Self:
        """`add` documents and `train` on old and new together, or `fit` if they are the first."""
        if hasattr(self, "state_"):
            with keeping_earlier_fit(self, Exception):
                return self.add(X, y).train(on_sweep=on_sweep)
        fitted: Self = self.fit(X, y, on_sweep=on_sweep)
        return fitted

    def add(self, X: Any, y: Any = None) -> Self:
        """Take in documents and their new words, wholly or not at all. They await `train`."""
        old, reader = self._changing(), self.reader_.copy()
        state, added = old.copy(), reader.extend(X, id2word=self.id2word)
        check_shape(len(reader.words), len(state.ids))
        state.corpus = old.corpus.followed_by(added)
        state.assignments = np.pad(
            state.assignments, (0, len(added.words)), constant_values=UNASSIGNED
        )
        state.priors.grow(len(state.corpus), len(reader.words))
        if y is not None:
            self._label(state, y, np.arange(len(old.corpus), len(state.corpus)))
        self.state_, self.reader_ = state, reader
        return self

    def train(self, sweeps: int | None = None, *, on_sweep: OnSweep = None) -> Self:
        """Go on sampling: for `sweeps`, or else as in `fit`. Ctrl-C leaves a usable model."""
        state, sweeps = self._changing(), self.sweeps if sweeps is None else sweeps
        check_count("sweeps", sweeps)
        if isinstance(self.alpha, int | float):
            state.priors.alpha = _prior("alpha", self.alpha, len(state.ids))
        if self.beta is not None:
            [state.priors.beta] = _prior("beta", self.beta, 1).tolist()

        def after_sweep(progress: Progress) -> None:
            try:
                if on_sweep:
                    on_sweep(progress)
            finally:
                self._changing()  # It may have scored documents with the topics as they were.

        # Beside labels, alpha would learn how topics mix under them, which misleads inference.
        optimised = self.alpha is None and not state.priors.document_rows.any()
        schedule = Schedule(sweeps, optimised, self.beta is None, self.threads, after_sweep)
        training.train(state, schedule)
        if sweeps is None and not state.settled:
            message = f"The model had not settled after {state.sweeps:,} sweeps. Train it further."
            warnings.warn(message, AskanceWarning, stacklevel=2)
        return self

    def rename(self, topic: TopicKey, name: str) -> Self:
        self._fitted().rename(topic, name)
        return self

    def split(self, topic: TopicKey) -> int:
        """Separate the two main themes in a topic, and give the new topic's id."""
        return editing.split(self._changing(), topic)

    def merge(self, into: TopicKey, *topics: TopicKey) -> Self:
        self.follow_plan(dict.fromkeys(topics, ("merge", into)))
        return self

    def follow_plan(
        self, plan: Mapping[TopicKey, editing.Step], at_random: bool = False
    ) -> list[int]:
        """Split and merge, as in `{3: "split", 5: ("merge", 2)}`, wholly or not at all."""
        state = self._changing().copy()
        new = editing.follow_plan(state, plan, at_random=at_random)
        self.state_ = state
        return new

    def guide(
        self,
        *,
        seeds: Seeds | None = None,
        forbidden: Words | None = None,
        pinned: Words | None = None,
        ignored: Collection[str] = (),
    ) -> Self:
        """Add guidance on words, as `AdaptiveLDA` describes it. Then `train` to let it work."""
        state = self._changing().copy()
        guide_words(state, self.reader_.find, seeds or {}, forbidden or {}, pinned or {}, ignored)
        self.state_ = state
        return self

    def set_priors(
        self, documents: ArrayLike | None = None, words: ArrayLike | None = None
    ) -> Self:
        """Replace the priors of all documents by topics, or of all topics by words.

        NaN leaves a cell to the shared prior, and 0 rules the topic out.
        """
        set_priors(self._changing(), documents, words)
        return self

    def _begin(self, X: Any, topics: int, keep: Iterable[str] = ()) -> tuple[State, CorpusReader]:
        """Read the documents, and leave every token without a topic. The model is untouched."""
        for name in ("sweeps", "threads"):
            check_count(name, getattr(self, name))
        check_count("n_topics", topics)
        check_shape(0, topics)
        reader = CorpusReader(self.text_rules or TextRules())
        corpus, words = reader.extend(X, keep, self.id2word), len(reader.words)
        is_unnamed = reader.vocabulary is None and not reader.names
        if is_unnamed and len(names := words_of_pipeline(self)) == words:
            reader.names = names
        if not len(corpus.words):
            raise AskanceError(f"No words are left to model in the {len(corpus):,} documents.")
        check_shape(words, topics)
        alpha = _prior("alpha", min(0.1, 10 / topics) if self.alpha is None else self.alpha, topics)
        [beta] = _prior("beta", 0.01 if self.beta is None else self.beta, 1).tolist()
        seed = self.random_state
        if isinstance(seed, Integral) and int(seed) < 0:
            raise AskanceError(f"random_state cannot be negative, as {seed} is.")
        if not isinstance(seed, Integral):
            from sklearn.utils import check_random_state

            seed = int(check_random_state(seed).randint(2**31))
        state = State(
            corpus,
            np.full(len(corpus.words), UNASSIGNED, np.int16),
            Priors.plain(alpha, beta, len(corpus), words),
            int(seed),
            list(range(topics)),
            topics,
        )
        return state, reader

    def _train_anew(self, state: State, reader: CorpusReader, on_sweep: OnSweep) -> Self:
        """An error brings back the earlier fit, if there was one. Ctrl-C keeps the new."""
        with keeping_earlier_fit(self, Exception):
            self.state_, self.reader_ = state, reader
            return self.train(on_sweep=on_sweep)

    def _label(self, state: State, y: Any, documents: NDArray[np.intp]) -> None:
        """A model with no labels ignores them, as a Pipeline expects."""

    def _changing(self) -> State:
        self._inference = None
        return self._fitted()


def check_count(name: str, value: Any) -> None:
    if value is not None and not (isinstance(value, Integral) and int(value) >= 1):
        raise AskanceError(f"{name} must be a whole number from 1 up, not {value!r}.")


def _prior(name: str, value: ArrayLike, length: int) -> NDArray[np.float64]:
    values = np.asarray(value, np.float64).ravel()
    if len(values) not in (1, length) or not ((values >= SMALLEST) & (values <= LARGEST)).all():
        each = f", or {length} such numbers" * (length > 1)
        raise AskanceError(f"{name} must be a number from {SMALLEST:g} to {LARGEST:g}{each}.")
    return np.resize(values, length)
