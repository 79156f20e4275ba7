"""One self-contained HTML page about a topic model."""

import numpy as np

from askance.files.pages import render_page
from askance.topics.base import TopicModel
from askance.topics.report.drawing import curve_of, map_of

_WORDS, _DOCUMENTS, _NEIGHBOURS = 12, 3, 3


def render_report(model: TopicModel, title: str = "Topic model") -> str:
    topics, distances = model.topics(_WORDS, _DOCUMENTS), model.topic_distances()
    nearest = np.argsort(distances + 2 * np.eye(len(topics)), kind="stable")[:, :-1]
    return render_page(
        __package__,
        title=title,
        model=model,
        corpus=model.state_.corpus,
        topics=topics,
        neighbours={
            topic.id: [topics[column] for column in columns[:_NEIGHBOURS]]
            for topic, columns in zip(topics, nearest, strict=True)
        },
        circles=map_of(topics, distances),
        curve=curve_of(model.state_.history),
    )
