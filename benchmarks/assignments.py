"""Documents against an assignment: `python -m benchmarks.assignments [DRAW] [PART...]`.

By default it runs on the ten measured assignments. `assignment_data` describes the other draws.
"""

import csv
import json
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, precision_score, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from typer.testing import CliRunner

from askance.cli.watch import app
from askance.watch import AssignmentModel, Event, Profile
from askance.watch.documents import Declared
from askance.watch.documents.comparison import compare
from askance.watch.documents.examples import Example
from askance.watch.judgement import LEVELS
from askance.watch.knowledge import FrameReader
from benchmarks import assignment_data
from benchmarks.common import data_file, print_table, run_parts

DRAWS = {
    "design": assignment_data.for_design,
    "unseen": assignment_data.unseen,
    "redrawn": assignment_data.redrawn,
}
# Reuters' codes as a person would declare them. Other codes are taken as they are.
TOPICS = {
    "acq": ["acquisition", "merger", "takeover"],
    "crude": ["crude oil", "petroleum"],
    "dlr": ["dollar"],
    "earn": ["earnings", "profit", "net loss", "dividend"],
    "grain": ["grain", "wheat", "corn"],
    "interest": ["interest rates"],
    "money-fx": ["currency", "money market", "exchange rate"],
    "nat-gas": ["natural gas"],
    "ship": ["shipping"],
    "veg-oil": ["vegetable oil"],
}
assignments = cache(next((DRAWS[w] for w in sys.argv if w in DRAWS), assignment_data.measured))


@cache
def iptc():
    return FrameReader([data_file("iptc-mediatopic-en-GB")])


def default():
    """Through the commands themselves."""
    rows, levels, truth = [], [], []
    for each in assignments():
        words = make_pipeline(
            TfidfVectorizer(stop_words="english", sublinear_tf=True),
            LinearSVC(class_weight="balanced"),
        ).fit(*each.expected)
        found = _scanned(each)
        levels += found
        truth += each.observed.on_topic
        baseline = f1_score(each.observed.on_topic, words.predict(each.observed.texts))
        rows.append([baseline, *_rates(each, [level < 4 for level in found])])
    names = [f"{each.topic}, {each.place}" for each in assignments()] + ["Mean"]
    print_table(
        "By default, with no ontology",
        ["Assignment", "Words and an SVM, F1", "Precision", "Recall", "F1"],
        [[n, *_shown(row)] for n, row in zip(names, [*rows, np.mean(rows, 0)], strict=True)],
    )
    levels, off = np.array(levels), ~np.array(truth)
    print_table(
        "Calibration",
        ["Level", "Documents", "Really off-topic"],
        [[n, (levels == n).sum(), f"{off[levels == n].mean():.2f}"] for n in LEVELS],
    )


def variants():
    rows = []
    for ontology, reader in [("none", FrameReader()), ("IPTC", iptc())]:
        for name, way in [
            ("With off-topic examples", _learned),
            ("Without them", _from_on_topic_alone),
            ("Declared", _declared),
        ]:
            rates = [_rates(each, way(each, reader)) for each in assignments()]
            rows.append([name, ontology, *_shown(np.mean(rates, 0))])
    print_table(
        "Ways to give an assignment", ["Way", "Ontology", "Precision", "Recall", "F1"], rows
    )


def paper():
    runs = [
        compare(_examples(each.expected), _examples(each.observed), reader=iptc())
        for each in assignments()
    ]
    rows = []
    for results in zip(*runs, strict=True):
        attributes, *rates = np.mean([[*r.scores, *r.similarity] for r in results], 0)
        wins = sum(r.scores.f > run[0].scores.f for r, run in zip(results, runs, strict=True))
        rows.append([results[0].features, f"{attributes:,.0f}", *_shown(rates), wins])
    header = "Features,Attributes,Accuracy,Precision,Recall,F,Within,Between,Wins over words"
    print_table("Table 1 and Figure 2, with IPTC", header.split(","), rows)


def _scanned(assignment):
    def askance(*arguments):
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    def write(name, header, rows):
        with Path(name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])

    with TemporaryDirectory() as folder, chdir(folder):
        write("expected.csv", ["text", "on_topic"], zip(*assignment.expected, strict=True))
        events = [("ann", "2026-01-05 09:00", text) for text in assignment.observed.texts]
        write("log.csv", ["user", "time", "text"], events)
        askance("train", "expected.csv", "--on-topic", "on_topic", "--out", "model")
        lines = askance("scan", "log.csv", "--model", "model", "--json").splitlines()
    return [json.loads(line)["level"] for line in lines]


def _learned(each, reader):
    return AssignmentModel(reader).fit(*each.expected).predict(each.observed.texts)


def _from_on_topic_alone(each, reader):
    texts = [text for text, is_on in zip(*each.expected, strict=True) if is_on]
    return AssignmentModel(reader).fit(texts).predict(each.observed.texts)


def _declared(each, reader):
    topics = TOPICS.get(each.topic, [each.topic.replace("-", " ")])
    profile = Profile(topics=topics, areas=[each.place.replace("-", " ")])
    events = [Event(text=text) for text in each.observed.texts]
    return [not found.is_off for found in Declared(reader).judge(events, [profile] * len(events))]


def _examples(sample):
    return [Example("", text, is_on) for text, is_on in zip(*sample, strict=True)]


def _rates(assignment, said):
    measures = (precision_score, recall_score, f1_score)
    return [measure(assignment.observed.on_topic, said, zero_division=0) for measure in measures]


def _shown(rates):
    return [f"{rate:.3f}" for rate in rates]


if __name__ == "__main__":
    sys.argv = [word for word in sys.argv if word not in DRAWS]
    run_parts(default, variants, paper)
