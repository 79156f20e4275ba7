"""Sweeps over a corpus: the choice of kernel, the blocks of tokens, and the threads.

Documents and words are each cut into blocks. In one round, each block of documents is sampled
with a different block of words, so no two touch the same counts. Only the topics' totals are
shared, and each sees them as they were at the start of the round, plus its own changes. Blocks
and their random streams depend on the corpus and the seed alone, never on the threads.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from askance.parallel import core_count
from askance.text.corpus import Corpus
from askance.topics.priors import Priors
from askance.topics.sampling import counting, dense, labelled, sparse, starting
from askance.topics.sampling.simd import WIDTH
from askance.topics.sampling.tables import (
    Assignments,
    Ints,
    Tokens,
    TopicLists,
    aligned_zeros,
    weights_of,
    whole_vectors,
)

EXACT_BELOW = 50_000  # Tokens.
SPARSE_ABOVE = 320  # Topics.
# Tokens. More blocks can use more threads, but each must be worth the hand-over.
_BLOCKS_DOUBLE_AT = EXACT_BELOW, 400_000, 4_000_000
# Each has a `sample_block`, and a `new_scratch` that makes a thread's working space. That holds
# its random `stream`, and the `totals` of the topics as its block sees them.
_KERNELS = {"dense": dense, "sparse": sparse, "labelled": labelled}


class Plan(NamedTuple):
    kernel: Literal["dense", "sparse", "labelled"]
    blocks: int = 1
    in_flight: int = 1

    @classmethod
    def suited_to(cls, corpus: Corpus, priors: Priors) -> Self:
        tokens, topics = len(corpus.words), len(priors.alpha)
        blocks = 2 ** int(np.searchsorted(_BLOCKS_DOUBLE_AT, tokens, "right"))
        choices = (
            priors.allowed().sum(axis=1)[priors.document_rows] @ corpus.lengths / max(tokens, 1)
        )
        if choices < topics and choices <= 3 + topics / 16:
            return cls("labelled", blocks)
        if topics > SPARSE_ABOVE and not priors.document_rows.any():
            return cls("sparse", blocks)
        return cls("dense", blocks, 1 if tokens < EXACT_BELOW else dense.MOST_IN_FLIGHT)


class Sampler:
    """Resamples `assignments` in place. They are valid whenever no sweep is running.

    Unassigned tokens are drawn from the priors if `scatter`, and otherwise in the first sweep,
    each from the topics as they then are.
    """

    def __init__(
        self,
        corpus: Corpus,
        assignments: Assignments,
        priors: Priors,
        seed: int,
        *,
        threads: int | None = None,
        scatter: bool = False,
        plan: Plan | None = None,
    ) -> None:
        self._corpus, self._priors, self._seed = corpus, priors, seed
        self._plan = plan or Plan.suited_to(corpus, priors)
        self._width = whole_vectors(len(priors.alpha))
        self.refresh_priors()
        starting.release_tokens(corpus, assignments, priors)
        if scatter:
            starting.scatter_tokens(corpus, assignments, priors, self._streams(0)[:1])
        self._tokens = _in_blocks(corpus, assignments, len(priors.word_rows), self._plan.blocks)
        self.word_counts = aligned_zeros((len(priors.word_rows), self._width), np.int32)
        counting.count_words(corpus.words, assignments, self.word_counts)
        self._totals = self.word_counts.sum(axis=0, dtype=np.int32)
        self._document_counts = self._count_documents()
        threads = min(core_count(threads), self._plan.blocks)
        self._kernel = _KERNELS[self._plan.kernel]
        self._scratches = [
            self._kernel.new_scratch(self._tokens, self._width) for _ in range(threads)
        ]
        self._helpers = ThreadPoolExecutor(max(threads - 1, 1))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._helpers.shutdown()

    def refresh_priors(self) -> None:
        """Take up new shared values."""
        self._weights, self._guided = weights_of(self._priors), self._priors.is_guided() or None

    def sweep(self, number: int) -> None:
        """Redraw every token. Each `number` from 1 on has random streams of its own."""
        blocks = self._plan.blocks
        for turn, streams in enumerate(self._streams(number).reshape(blocks, blocks)):
            waiting = iter(range(blocks))
            own, *others = self._scratches
            helping = [self._helpers.submit(self._work, waiting, turn, streams, s) for s in others]
            change = self._work(waiting, turn, streams, own)
            self._totals += change + sum(helper.result() for helper in helping)

    def _work(self, waiting: Iterator[int], turn: int, streams: Any, scratch: Any) -> Ints:
        change = np.zeros_like(self._totals)
        _, blocks, in_flight = self._plan
        for block in waiting:
            scratch.stream[0], scratch.totals[:] = streams[block], self._totals
            rest = scratch, block, (block + turn) % blocks
            if isinstance(counts := self._document_counts, TopicLists):
                self._kernel.sample_block(
                    self._tokens, self._weights, self.word_counts, counts, *rest
                )
            else:
                flat = self.word_counts.ravel(), counts.ravel(), *rest
                vectors = (0,) * (self._width // WIDTH)
                dense.sample_block(
                    self._tokens, self._weights, *flat, in_flight, vectors, self._guided
                )
            change += scratch.totals - self._totals
        return np.asarray(change)

    def _streams(self, sweep: int) -> np.ndarray:
        sequence = np.random.SeedSequence([self._seed, sweep])
        return sequence.generate_state(self._plan.blocks**2, np.uint64)

    def _count_documents(self) -> Ints | TopicLists:
        corpus, topics = self._corpus, self._tokens.topics
        if self._plan.kernel == "dense":
            return counting.document_counts(corpus.offsets, topics, self._width)
        if self._plan.kernel == "sparse":
            room = np.minimum(corpus.lengths, len(self._priors.alpha)) + 4
            sizes, listed = np.zeros(len(corpus), np.int32), np.zeros(room.sum(), np.uint16)
        else:
            allowed = [np.flatnonzero(row).astype(np.uint16) for row in self._priors.allowed()]
            each = [allowed[row] for row in self._priors.document_rows.tolist()]
            room = sizes = np.fromiter(map(len, each), np.int32)
            listed = np.concatenate(each)
        starts = np.cumsum(room, dtype=np.int64) - room
        lists = TopicLists(starts, sizes, listed, np.zeros(len(listed), np.int32))
        counting.count_into_lists(corpus.offsets, topics, lists, self._width)
        return lists


def _in_blocks(corpus: Corpus, assignments: Assignments, words: int, blocks: int) -> Tokens:
    """Blocks with about the same number of tokens."""
    marks = np.linspace(0, len(corpus.words), blocks + 1)[1:-1]

    def firsts(starts: np.ndarray, count: int) -> Ints:
        return np.array([0, *np.searchsorted(starts, marks), count], np.int32)

    uses = corpus.frequencies(words)
    first_words = firsts(np.cumsum(uses) - uses, words)
    cuts = np.empty((blocks + 1, len(corpus)), np.int32)
    counting.cut_documents(corpus.words, corpus.offsets, first_words, cuts)
    return Tokens(
        corpus.words, assignments, cuts, firsts(corpus.offsets[:-1], len(corpus)), first_words
    )
