"""All that is learned from the training documents, and each part's opinion of a search."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askance.watch.searches.calibration import Blend, Floats, as_searches, folds
from askance.watch.searches.classifier import TextClassifier
from askance.watch.searches.meaning import Embed, Network
from askance.watch.searches.retrieval import EmbeddedIndex, Hit
from askance.watch.searches.terms import Terms, content_words

# Each opinion's weight where examples are too few to learn it from.
_USUAL_WORDS, _USUAL_MEANING, _USUAL_RESULTS = (1.5, 0.15, 0.1), (0.4,), (0.1, 0.1)
_SHARPNESS = 4  # The power of its score by which a hit counts.
_UNSEEN = 0.05  # What a category without a hit counts for.
_WORDS_SHOWN = 5


class Experts(NamedTuple):
    classifier: TextClassifier
    network: Network | None
    retriever: EmbeddedIndex
    labels: NDArray[Any]  # Of the index's rows.

    def of_texts(self, texts: Sequence[str], embed: Embed | None) -> tuple[Floats, NDArray[Any]]:
        """The opinions, and how many known words each text has."""
        opinions = self.classifier.opinions(Terms.of(texts))
        if self.network and embed and texts:
            opinions = np.dstack([opinions, self.network.opinion(embed(texts))])
        return opinions, np.array([len(words) for words in self.known_words(texts)], int)

    def known_words(self, texts: Sequence[str]) -> list[list[str]]:
        words = [content_words(text) for text in texts]
        distinct = list({word for each in words for word in each})
        known = dict(zip(distinct, self.classifier.knows(distinct).tolist(), strict=True))
        return [[word for word in each if known[word]] for each in words]

    def telling_words(self, texts: Sequence[str], chances: Floats) -> list[list[str]]:
        words = self.known_words(texts)
        likeliest = np.repeat(chances.argmax(axis=1), [len(each) for each in words])
        flat = [word for each in words for word in each]
        support = iter(self.classifier.support(flat, likeliest).tolist())
        ranked = (sorted(zip(islice(support, len(each)), each, strict=True)) for each in words)
        return [[word for by, word in each[::-1][:_WORDS_SHOWN] if by > 0] for each in ranked]

    def tally(self, results: Sequence[Sequence[Hit]], read: dict[str, Floats]) -> Floats:
        """Hits by search and category: counted, weighed by rank, and weighed by score.

        An indexed document has its label, and any other the probabilities `read` in its text.
        """
        size = len(self.classifier.intercepts_)
        tallies, certain = np.zeros((len(results), size, 3)), np.eye(size)
        for tally, hits in zip(tallies, results, strict=True):
            if not hits:
                continue
            rows, _, texts, scores = zip(*hits, strict=True)
            if None in rows:
                shares = np.array([
                    read[text] if row is None else certain[self.labels[row]]
                    for row, text in zip(rows, texts, strict=True)
                ])  # fmt: skip
            else:
                shares = certain[self.labels[list(rows)]]
            weights = np.ones((len(hits), 3))
            weights[:, 1] = 3 / np.arange(3, len(hits) + 3)
            weights[:, 2] = (np.array(scores) / max(*scores, 1e-9)) ** _SHARPNESS
            tally[:] = shares.T @ weights
        return tallies


class Blends(NamedTuple):
    """One for each kind of evidence that there can be."""

    search: Blend  # A query, with its hits among the training documents.
    query: Blend
    results: Blend  # Without their scores, which differ from engine to engine.
    document: Blend
    hit: Blend  # A document by its words alone, since a search has a hundred.

    @classmethod
    def usual(cls, categories: int, *, embedded: bool) -> Self:
        text = _USUAL_WORDS + _USUAL_MEANING * embedded
        return cls(*(
            Blend(np.column_stack([weights, weights]), np.zeros(categories))
            for weights in (text + _USUAL_RESULTS, text, (1.0,), text, _USUAL_WORDS)
        ))  # fmt: skip


def opinions_of(tallies: Floats) -> Floats:
    return np.log(tallies[..., 1:] + _UNSEEN)


def learn(
    texts: Sequence[str], labels: NDArray[Any], ids: Sequence[object], embed: Embed | None
) -> tuple[Experts, Blends]:
    """Calibrate on documents held out, and on searches cut from them; then learn from all."""
    size, terms = int(labels.max()) + 1, Terms.of(texts)
    vectors = embed(texts) if embed else None

    def trained(rows: NDArray[Any]) -> Experts:
        return Experts(
            TextClassifier().fit(terms.rows(rows), labels[rows], size),
            None if vectors is None else Network.fit(vectors[rows], labels[rows], size),
            EmbeddedIndex([texts[row] for row in rows], [ids[row] for row in rows]),
            labels[rows],
        )

    random, searches, documents = np.random.default_rng(0), [], []
    for kept, held in folds(texts, labels):
        experts = trained(kept)
        made = [(query, row) for row in held for query in as_searches(texts[row], random)]
        queries, sources = [query for query, _ in made], [row for _, row in made]
        opinions, lengths = experts.of_texts(queries, embed)
        results = opinions_of(experts.tally(experts.retriever.search(queries), {}))
        searches.append((np.dstack([opinions, results]), lengths, labels[sources]))
        opinions, lengths = experts.of_texts([texts[row] for row in held], None)
        if experts.network and vectors is not None:
            opinions = np.dstack([opinions, experts.network.opinion(vectors[held])])
        documents.append((opinions, lengths, labels[held]))

    blends = Blends.usual(size, embedded=embed is not None)
    if searches:
        blends = Blends(
            _refitted(blends.search, searches, slice(None)),
            _refitted(blends.query, searches, slice(-2)),
            _refitted(blends.results, searches, slice(-2, -1)),
            _refitted(blends.document, documents, slice(None)),
            _refitted(blends.hit, documents, slice(TextClassifier.OPINIONS)),
        )
    return trained(np.arange(len(texts))), blends


def _refitted(usual: Blend, parts: Sequence[tuple[NDArray[Any], ...]], which: slice) -> Blend:
    opinions, lengths, labels = map(np.concatenate, zip(*parts, strict=True))
    known = lengths > 0
    weights = usual.weights[:, 0].tolist()
    return Blend.fit(opinions[known][..., which], lengths[known], labels[known], weights)
