"""From a table of documents to a topic model."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from askance.errors import AskanceError, Warn, warn_user
from askance.files.documents import Document, is_table, labels_of, read_documents
from askance.topics.base import TopicModel
from askance.topics.guide_file import read_guide
from askance.topics.guided import AdaptiveLDA
from askance.topics.lda import LDA


def fit_topics(
    table: Any,
    n_topics: int | None = None,
    *,
    text: str = "text",
    label: str | None = None,
    guide: str | Path | None = None,
    **settings: Any,
) -> TopicModel:
    """`table` is a file, a pandas frame, or whatever a model's `fit` takes. `text` and `label` name
    columns, and `guide` a TOML file. `settings` are the model's."""
    model = new_model(n_topics, label, guide, **settings)
    if is_table(table):
        with read_labelled(table, text, label) as (documents, labels):
            model.fit(documents, labels)
    elif label:
        raise AskanceError("`label` names a column, so it needs a table's file or a pandas frame.")
    else:
        model.fit(table)
    return model


def new_model(
    n_topics: int | None,
    label: str | None,
    guide: str | Path | None,
    label_strength: float | None = None,
    **settings: Any,
) -> TopicModel:
    """The kind of model that this guidance needs, not yet fitted."""
    guidance = read_guide(Path(guide)) if guide else {}
    if not label and (label_strength or "label_topics" in guidance):
        raise AskanceError("--label-strength and a guide's label_topics need --label.")
    if label or guide:
        return AdaptiveLDA(n_topics, label_strength=label_strength, **guidance, **settings)
    return LDA(**settings) if n_topics is None else LDA(n_topics, **settings)


@contextmanager
def read_labelled(
    source: Any,
    text: str,
    label: str | None,
    known: Iterable[Any] = (),
    warn: Warn = warn_user,
) -> Iterator[tuple[Iterable[Document], list[list[Any]] | None]]:
    """Documents, and any labels. Those are spelled as the `known` ones are."""
    with read_documents(source, text, *filter(None, [label]), warn=warn) as (table, documents):
        if label:
            column, listed = table.require(label), list(documents)
            if not any(labels := labels_of(listed, column, known)):
                raise AskanceError(f"The column {label!r} of {table.name} holds no labels.")
            yield listed, labels
        else:
            yield documents, None
