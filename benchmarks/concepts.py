"""How well, and how fast, concepts are learned and found. Name parts to run only those."""

import tempfile
import warnings
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_score, recall_score
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from askance.concepts import load_model
from askance.concepts.embeddings import Embedder
from askance.concepts.labelling import Journal, Session, learning_curve
from askance.concepts.learning import fit_concepts, seeded, selection
from askance.concepts.learning.knowledge import marks_of
from askance.concepts.learning.round import Round
from askance.concepts.model import Reading
from askance.concepts.phrases.reader import PhraseReader
from askance.topics import LabeledLDA
from benchmarks.common import (
    data_folder,
    print_table,
    read_rows,
    reuters,
    run_parts,
    texts,
)
from recipes.concept_model import fit_default, unlabelled_comments


def f1(truth, found):
    seen = np.flatnonzero(truth.any(axis=0))
    micro = f1_score(truth, found, average="micro")
    return [f"{micro:.3f}", f"{f1_score(truth, found, average='macro', labels=seen):.3f}"]


def svm_scores(train, marks, test, unlabelled=()):
    """The baseline. Balanced classes help its macro-F1 a great deal."""
    words = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit([*train, *unlabelled])
    svm = OneVsRestClassifier(LinearSVC(class_weight="balanced", random_state=0))
    return svm.fit(words.transform(train), marks).decision_function(words.transform(test))


def comments():
    """The phrases were written with the even ids in view, so only the odd ids are scored."""
    rows, model = read_rows("concept_labelled"), load_model()
    said, labels = np.array(texts(rows), object), np.array([r["concepts"] for r in rows], object)
    concepts, unlabelled = list(model.concepts), unlabelled_comments(data_folder())
    truth, embedder = marks_of(labels, concepts), _Remembering()
    names = ["The fast model", "`concepts fit`", "With `--embeddings`", "Character tf-idf"]
    found = {name: np.zeros_like(truth) for name in names}
    for train, test in KFold(5, shuffle=True, random_state=0).split(said):
        pool = [*said[train], *unlabelled], [*labels[train], *[None] * len(unlabelled)]
        models = [fit_default(said[train], labels[train], unlabelled)]
        models += [fit_concepts(*pool, embedder=each).model for each in (None, embedder)]
        for name, each in zip(names, models, strict=False):
            found[name][test] = marks_of(each.predict(said[test]), concepts)
        grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True)
        logistic = LogisticRegression(class_weight="balanced", solver="liblinear")
        seen = np.flatnonzero(truth[train].any(axis=0))
        baseline = OneVsRestClassifier(logistic)
        baseline.fit(grams.fit_transform(said[train]), truth[np.ix_(train, seen)])
        found[names[-1]][np.ix_(test, seen)] = baseline.predict(grams.transform(said[test]))
    found["Phrases alone"] = Reading(said, model.phrases, claims=True).hints
    odd, table = np.array([row["id"] % 2 == 1 for row in rows]), []
    for name, marks in found.items():
        pair = truth[odd], marks[odd]
        sides = [f"{m(*pair, average='micro'):.3f}" for m in (precision_score, recall_score)]
        target = dict(zip(names, ["0.72", "0.72", "0.76"], strict=False)).get(name, "")
        table.append([name, *sides, *f1(*pair), target])
    header = ["Reader", "Precision", "Recall", "Micro-F1", "Macro-F1", "Target micro-F1"]
    print_table(f"Concepts in {odd.sum()} comments", header, table)


class _Remembering(Embedder):
    def __init__(self):
        super().__init__()
        self._known = {}

    def __call__(self, said):
        if new := list(set(said) - set(self._known)):
            self._known.update(zip(new, super().__call__(new), strict=True))
        return np.array([self._known[text] for text in said])


def many_labels():
    table = []
    posts = [row for row in read_rows("stackexchange_posts") if row["forum"] == "crypto"]
    tagged = [(texts(part), [row["tags"] for row in part]) for part in (posts[::2], posts[1::2])]
    for name, ((train, labels), (test, truth)) in {"Reuters": reuters(), "Tags": tagged}.items():
        concepts = sorted(set().union(*labels) & set().union(*truth))
        marks, truth = marks_of(labels, concepts), marks_of(truth, concepts)
        model, loop, _ = fit_concepts(train, labels)
        steered = np.array(loop.last.known.concepts)
        found = {
            "Askance": marks_of(model.predict(test), concepts),
            "Its topics alone": marks_of(
                [steered[row].tolist() for row in loop.predict(test)], concepts
            ),
            "Labeled LDA": marks_of(LabeledLDA().fit(train, labels).predict(test), concepts),
            "Linear SVM": svm_scores(train, marks, test) > 0,
        }
        rare = marks.sum(axis=0) < 20
        for method, each in found.items():
            task = f"{name}: {len(concepts)} labels, {rare.sum()} rare" * (method == "Askance")
            table.append([task, method, *f1(truth, each), f1(truth[:, rare], each[:, rare])[1]])
    print_table("Many labels", ["Task", "Method", "Micro-F1", "Macro-F1", "Rare labels"], table)


def few_labels():
    news = read_rows("20ng")
    train, test = ([row for row in news if row["split"] == split] for split in ("train", "test"))
    pool, unseen, truth = texts(train), texts(test), np.array([row["label"] for row in test])
    groups, accuracies = sorted(set(truth)), {"Askance": [], "Linear SVM": []}
    for seed in range(1, 4):
        labels, counts = [None] * len(train), Counter()
        for row in np.random.default_rng(seed).permutation(len(train)):
            counts[group := train[row]["label"]] += 1
            labels[row] = [group] if counts[group] <= 5 else None
        found = fit_concepts(pool, labels).model.predict(unseen)
        accuracies["Askance"].append(np.mean([f == [t] for f, t in zip(found, truth, strict=True)]))
        few = [(text, each) for text, each in zip(pool, labels, strict=True) if each]
        marks = marks_of([each for _, each in few], groups)
        best = svm_scores([text for text, _ in few], marks, unseen, pool).argmax(axis=1)
        accuracies["Linear SVM"].append(np.mean(np.array(groups)[best] == truth))
    table = [[name, ", ".join(f"{a:.3f}" for a in each)] for name, each in accuracies.items()]
    print_table("20 Newsgroups from five labels a class", ["Method", "Accuracy, by draw"], table)


_SEEDS = {
    "rec.sport.hockey": ["hockey", "NHL"],
    "sci.space": ["orbit", "NASA"],
    "sci.med": ["doctor", "disease"],
    "rec.motorcycles": ["motorcycle", "helmet"],
}


def from_seeds():
    """Four of the twenty groups are wanted, and a stand-in for a person answers from the labels."""
    news = read_rows("20ng")
    train, test = ([r for r in news if r["split"] == split][::2] for split in ("train", "test"))
    pool, unseen, lexicons = texts(train), texts(test), [seeded(_SEEDS)]
    truth = marks_of([[row["label"]] for row in test], list(_SEEDS))
    answers = {text: {*_SEEDS} & {row["label"]} for text, row in zip(pool, train, strict=True)}

    def scored(labels):
        model = fit_concepts(pool, labels, lexicons).model
        return f1(truth, marks_of(model.predict(unseen), list(_SEEDS)))[0], model

    score, model = scored(None)
    table = [
        ["Searching for the seeds", f1(truth, Reading(unseen, model.phrases, False).hints)[0], ""]
    ]
    table.append(["Seeds alone", score, ""])
    for strategy in selection.DOCUMENTS:
        with tempfile.TemporaryDirectory() as folder:
            journal = Journal(Path(folder, "answers"))
            session = Session(pool, journal, lexicons, documents=strategy, topics=None)
            for _ in range(150):
                question = session.next_question()
                journal.add(question.answered(sorted(answers[question.text])))
        score, _ = scored(journal.apply(pool, [None] * len(pool))[1])
        table.append(
            [f"150 answers, by {strategy}", score, f"{learning_curve(journal)[-1].f1:.2f}"]
        )
    print_table("From two seeds a concept", ["Given", "Micro-F1", "The curve's estimate"], table)


def rare_seeds():
    """A tag's name is its seed, where 3 to 19 of the training posts have it."""
    rows = [row for row in read_rows("stackexchange_posts") if row["forum"] == "robotics"]
    pool, unseen = texts(rows[::2]), texts(rows[1::2])
    uses = Counter(tag for row in rows for tag in row["tags"])
    seeds = {tag: [tag.replace("-", " ")] for tag, count in sorted(uses.items()) if count >= 10}
    hits = Reading(pool, PhraseReader([seeded(seeds)]), False).hints.sum(axis=0)
    scores = {"Held to its seeds": [], "If it were not held": []}
    for tag in [tag for tag, count in zip(seeds, hits, strict=True) if 3 <= count < 20][:12]:
        truth = np.array([tag in row["tags"] for row in rows[1::2]])
        free = mock.patch.object(Round, "is_held", np.zeros(1, bool))
        for each, holding in zip(scores.values(), [nullcontext(), free], strict=True):
            with holding, warnings.catch_warnings(action="ignore"):
                model = fit_concepts(pool, lexicons=[seeded({tag: seeds[tag]})]).model
            found = list(map(bool, model.predict(unseen)))
            each.append(
                [score(truth, found) for score in (precision_score, recall_score, f1_score)]
            )
    table = [[name, *map("{:.3f}".format, np.mean(each, axis=0))] for name, each in scores.items()]
    print_table("Twelve tags with rare seeds", ["Concept", "Precision", "Recall", "F1"], table)


if __name__ == "__main__":
    run_parts(comments, many_labels, few_labels, from_seeds, rare_seeds)
