"""Yilmazel's comparison of words, entities, and topics and areas: Table 1 and Figure 2."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

from askance.errors import AskanceError
from askance.watch.documents.bisection import Similarity, bisect_repeatedly, similarity
from askance.watch.documents.counts import Reading, Space, read_all, spellings
from askance.watch.documents.examples import Example
from askance.watch.knowledge import FrameReader

FOLDS = 5
Bags = Sequence[Mapping[str, int]]
_Split = tuple[NDArray[np.intp], NDArray[np.intp]]  # Rows to train on, and to test on.


class Scores(NamedTuple):
    """On-topic is the positive class."""

    attributes: int
    accuracy: float
    precision: float
    recall: float
    f: float


class Cluster(NamedTuple):
    documents: int
    on_topic: int
    similarity: Similarity
    features: list[str]


class Result(NamedTuple):
    features: str
    scores: Scores | None  # None without off-topic examples.
    similarity: Similarity
    clusters: list[Cluster]
    rows: csr_matrix  # Of the expected documents.
    labels: NDArray[np.intp]


def compare(
    expected: Sequence[Example],
    observed: Sequence[Example] = (),
    *,
    reader: FrameReader | None = None,
    clusters: int = 2,
    seed: int = 0,
) -> list[Result]:
    """The SVM learns from `expected` and is tested on `observed`, or else is cross-validated."""
    if len(expected) < clusters:
        raise AskanceError(f"{clusters} clusters need at least {clusters} documents.")
    texts = [example.text for example in (*expected, *observed)]
    truth = np.array([example.on_topic for example in (*expected, *observed)])
    splits = _splits(truth, len(expected), seed)
    readings = read_all(reader or FrameReader(), texts)
    results = []
    for name, bags in _representations(readings).items():
        space = Space.of(bags[: len(expected)])
        rows = space.rows(bags[: len(expected)])
        labels = bisect_repeatedly(rows, clusters, seed)
        overall, each = similarity(rows, labels)
        shown = spellings(texts) if name == "words" else {}
        described = [
            Cluster(
                int((labels == at).sum()),
                int(truth[: len(expected)][labels == at].sum()),
                alike,
                [shown.get(term, term) for term in _typical(rows[labels == at], space)],
            )
            for at, alike in enumerate(each)
        ]
        scores = _scores(bags, truth, splits, len(space.terms)) if splits else None
        results.append(Result(name, scores, overall, described, rows, labels))
    return results


def _representations(readings: Sequence[Reading]) -> dict[str, Bags]:
    return {
        "words": [each.words for each in readings],
        "entities": [each.entities for each in readings],
        "topics and areas": [each.topics + each.areas for each in readings],
    }


def _splits(truth: NDArray[np.bool_], expected: int, seed: int) -> list[_Split]:
    fewest = int(np.bincount(truth[:expected], minlength=2).min())
    if expected < len(truth):
        if not fewest:
            raise AskanceError("To be tested, the SVM needs on-topic and off-topic examples.")
        return [(np.arange(expected), np.arange(expected, len(truth)))]
    if fewest < 2:
        return []
    folds = StratifiedKFold(min(FOLDS, fewest), shuffle=True, random_state=seed)
    return list(folds.split(truth, truth))


def _scores(bags: Bags, truth: NDArray[np.bool_], splits: list[_Split], attributes: int) -> Scores:
    said: list[bool] = []
    for train, test in splits:
        learned, tested = [bags[at] for at in train], [bags[at] for at in test]
        space = Space.of(learned)
        if space.terms:
            svm = LinearSVC(class_weight="balanced", random_state=0)
            said.extend(svm.fit(space.rows(learned), truth[train]).predict(space.rows(tested)))
        else:
            said.extend([truth[train].mean() >= 0.5] * len(test))
    right = np.concatenate([truth[test] for _, test in splits])
    rates = precision_recall_fscore_support(right, said, average="binary", zero_division=0)[:3]
    return Scores(attributes, float(accuracy_score(right, said)), *map(float, rates))


def _typical(rows: csr_matrix, space: Space) -> list[str]:
    weights = np.asarray(rows.sum(axis=0)).ravel()
    return [space.terms[at] for at in np.argsort(-weights, kind="stable")[:5] if weights[at]]
