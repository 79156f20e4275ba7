"""Choosing the number of topics."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from askance.errors import AskanceError
from askance.files.documents import is_table, read_documents
from askance.text.rules import TextRules
from askance.topics.base import check_count
from askance.topics.inputs import CorpusReader
from askance.topics.lda import LDA
from askance.topics.state import check_shape

if TYPE_CHECKING:
    from askance.files.plots import Figure

USUAL_COUNTS = (5, 10, 15, 20, 30, 50)
_MEASURES = {
    "coherence": "Coherence (mean NPMI)",
    "held_out_log_likelihood": "Held-out log-likelihood for each token",
}


class TopicCountScores(list[dict[str, Any]]):
    """A row for each number of topics, `k`. `pandas.DataFrame` takes it."""

    def best(self, measure: str = "coherence") -> int:
        """The `k` with the highest `coherence`, or `held_out_log_likelihood`."""
        return int(max(self, key=lambda row: row[measure])["k"])

    def plot(self) -> "Figure":
        from askance.files import plots

        counts, title = [row["k"] for row in self], "Number of topics: higher is better"
        with plots.panels(title, 2, 2, (4.5, 3)) as (figure, grid):
            for (measure, heading), axes in zip(_MEASURES.items(), grid, strict=True):
                axes.plot(counts, [row[measure] for row in self], color=plots.BLUE, marker="o")
                axes.axvline(self.best(measure), color=plots.GREY, linestyle=":")
                axes.set(title=heading, xlabel=f"Topics (highest at {self.best(measure)})")
                axes.locator_params("x", integer=True)
                axes.grid(axis="y", alpha=0.3)
        return figure


def sweep(
    X: Any,
    n_topics: Iterable[int] = USUAL_COUNTS,
    *,
    text: str = "text",
    held_out: float = 0.2,
    on_fit: Callable[[int], None] = lambda k: None,
    **settings: Any,
) -> TopicCountScores:
    """Fit LDA with each number of topics, on the same documents, and test on the share `held_out`.

    `X` is a table's file, a pandas frame, or whatever `LDA.fit` takes. `settings` are LDA's.
    """
    counts = list(n_topics) if isinstance(n_topics, Iterable) else [n_topics]
    for k in counts:
        check_count("A number of topics", k)
        check_shape(0, k)
    if not (counts and 0 < held_out < 1):
        raise AskanceError("A sweep needs numbers of topics, and a held-out share between 0 and 1.")
    model = LDA(**settings).set_params(id2word=None)
    reader = CorpusReader(model.text_rules or TextRules())
    if is_table(X):
        with read_documents(X, text) as (_, documents):
            corpus = reader.extend(documents)
    else:
        corpus = reader.extend(X)
    rows = np.random.default_rng(model.random_state).permutation(np.flatnonzero(corpus.lengths))
    if len(rows) < 2:
        raise AskanceError("A sweep needs at least two documents with words.")
    tested = np.clip(round(held_out * len(rows)), 1, len(rows) - 1)
    matrix = corpus.counts(len(reader.words))
    test, train = (matrix[np.sort(part)] for part in np.split(rows, [tested]))
    seen = np.flatnonzero(train.sum(axis=0))  # Any other word would only measure the smoothing.
    test, train, scores = test[:, seen], train[:, seen], TopicCountScores()
    for k in sorted(set(map(int, counts))):
        on_fit(k)
        model.set_params(n_topics=k).fit(train)
        coherences = [t.coherence for t in model.topics(0, 0) if t.coherence is not None]
        if np.isnan(perplexity := model.perplexity(test)) or not coherences:
            raise AskanceError("The documents share too few words for a sweep.")
        scores.append(
            {"k": k, "coherence": float(np.mean(coherences))}
            | {"held_out_log_likelihood": -float(np.log(perplexity)), "perplexity": perplexity}
        )
    return scores
