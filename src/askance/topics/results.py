"""What a model says of each document, as records for the writer."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from askance.topics.base import TopicModel
from askance.topics.guided import LabelledModel


def describe(model: TopicModel, texts: Sequence[str]) -> Iterator[dict[str, Any]]:
    """`topics` holds the shares, in the order of `topic_ids`. `topic` is the largest."""
    corpus, ids, names = model.encode(texts), model.topic_ids_, model.topic_names_
    shares = np.asarray(model.transform(corpus))
    labels = None
    if isinstance(model, LabelledModel) and len(model.classes_):
        labels = model.likely_labels(model.label_shares(shares))
    for row, tokens in enumerate(corpus.lengths.tolist()):
        topic = ids[shares[row].argmax()] if tokens else None
        record: dict[str, Any] = {"tokens": tokens, "no_evidence": not tokens, "topic": topic}
        record["name"] = None if topic is None else names.get(topic)
        if labels:
            record["labels"] = labels[row] if tokens else []
        yield record | {"topics": shares[row], "topic_ids": ids}
