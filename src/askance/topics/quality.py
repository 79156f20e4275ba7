"""What a topic is about, and how well its words hang together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, sparray

from askance.text.association import pairwise_npmi
from askance.topics.inputs import CorpusReader
from askance.topics.state import State

COHERENCE_WORDS = 10
_TITLE_WORDS = 3
_DOUBT = 20  # Tokens added to a document's length, so that a short one is not typical by chance.


@dataclass(frozen=True)
class TypicalDocument:
    id: Any  # As given, or else its line in its file. A bare text goes by its number from 1.
    share: float
    excerpt: str


@dataclass(frozen=True)
class Topic:
    id: int
    name: str | None
    share: float  # Of all tokens.
    coherence: float | None
    words: list[str]
    weights: list[float]  # P(word | topic).
    documents: list[TypicalDocument]
    title: str = ""  # Its name, or else its first words.


def describe(state: State, reader: CorpusReader, words: int, documents: int) -> list[Topic]:
    counts, spelled = state.word_counts(), reader.words
    best = _top_words(state, counts, max(words, COHERENCE_WORDS))
    coherences = coherence(
        [numbers[:COHERENCE_WORDS] for numbers, _ in best], state.corpus.counts(state.word_count)
    )
    sizes, typical = counts.sum(axis=0), typical_documents(state, documents)
    return [
        Topic(
            id,
            state.names.get(id),
            float(sizes[column] / max(sizes.sum(), 1)),
            coherences[column],
            [spelled[number] for number in best[column][0][:words]],
            best[column][1][:words],
            [
                TypicalDocument(reader.ids[row], share, reader.excerpts[row])
                for row, share in typical[column]
            ],
            state.names.get(id) or ", ".join(spelled[n] for n in best[column][0][:_TITLE_WORDS]),
        )
        for column, id in enumerate(state.ids)
    ]


def coherence(word_lists: Sequence[Sequence[int]], reference: sparray) -> list[float | None]:
    """Each list's mean NPMI over its pairs of words, by the documents that hold them.

    A word that `reference` lacks is left out.
    """
    present, documents = csc_array(reference > 0), reference.shape[0]
    scores: list[float | None] = []
    for words in word_lists:
        columns = present[:, list(words)].astype(np.int64)
        together = (columns.T @ columns).toarray() / max(documents, 1)
        alone = together.diagonal()
        pairs = np.triu(np.outer(alone, alone) > 0, 1)
        scores.append(float(pairwise_npmi(together)[pairs].mean()) if pairs.any() else None)
    return scores


def _top_words(
    state: State, counts: NDArray[np.int32], count: int
) -> list[tuple[list[int], list[float]]]:
    """For each topic, its likeliest words among those that it holds, with their probabilities."""
    weights, result = state.word_weights(counts), []
    for column, held in enumerate(csc_array(counts).T):
        words = _best(held.indices, weights[held.indices, column], count)
        result.append((words.tolist(), weights[words, column].tolist()))
    return result


def typical_documents(state: State, count: int) -> list[list[tuple[int, float]]]:
    """For each topic, the documents that are most surely about it, with its share of each."""
    counts = state.corpus.counts(len(state.ids), state.assignments)
    lengths, result = counts.sum(axis=1), []
    for held in csc_array(counts).T:
        best = _best(np.arange(held.nnz), held.data / (lengths[held.indices] + _DOUBT), count)
        documents = held.indices[best]
        shares = held.data[best] / lengths[documents]
        result.append(list(zip(documents.tolist(), shares.tolist(), strict=True)))
    return result


def _best(items: NDArray[Any], scores: NDArray[Any], count: int) -> NDArray[Any]:
    return items[np.argsort(-scores, kind="stable")[:count]]
