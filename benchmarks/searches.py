"""Unseen Stack Exchange titles as searches, against Platt's profiles (4.3); and speed.

    python -m benchmarks.searches [default] [embeddings] [speed] [calibration]

Embedding is slow, so that part trains on ASKANCE_TITLES titles (20,000; 0 for all).
"""

import os
import random
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from askance.concepts.embeddings import DEFAULT
from askance.watch.events import Event, Profile
from askance.watch.judgement import BANDS
from askance.watch.searches.model import SearchModel
from askance.watch.searches.voting import Voting, likeliest, vote
from askance.watch.storage import load_model, save_model
from benchmarks.common import print_table, read_rows, run_parts, texts
from benchmarks.platt_data import profiles

LENGTHS = {"short (1-5 words)": range(1, 6), "long (6-10 words)": range(6, 11)}
HEADER = ["Searches", "Method", "Recall", "False alarms", "Of the vote's", "Precision"]
HEADER += ["Platt's recall", "Platt's precision", "Platt's false alarms"]


@cache
def titles(split):
    rows = [row for row in read_rows("stackexchange_titles") if row["split"] == split]
    random.Random(0).shuffle(rows)
    return [(row["text"], row["forum"]) for row in rows]


def unseen(count=None):
    seen = {text.lower() for text, _ in titles("train")}
    return [pair for pair in titles("dev")[:count] if pair[0].lower() not in seen]


def off_topic(model, queries, allowed):
    """By profile and search, as `judge` gives it, which is checked for one profile."""
    readings = model.read([Event(query=query) for query in queries])
    outside = (~allowed @ np.array([one.probabilities for one in readings]).T).round(4)
    outside[:, [bool(one.doubt) for one in readings]] = 0.5
    profile = Profile(np.array(model.categories_)[allowed[len(allowed) // 2]].tolist())
    judged = model.judge_readings(readings, [profile] * len(readings))
    assert np.allclose([one.off_topic for one in judged], outside[len(allowed) // 2], atol=2e-4)
    return outside, np.array([not one.doubt for one in readings])


def winners(model, classes, queries):
    """The top-100 vote's category for each search, or -1."""
    found = (model.experts_.retriever.search([query])[0] for query in queries)
    rows = ([hit.row for hit in hits] for hits in found)
    return np.array([vote(classes[r], None, Voting()).winner if r else -1 for r in rows])


def measures(flags, is_off, most_alarms):
    """The ordinary ones pool all decisions. Platt's are means over the profiles."""
    cells = (flags & is_off, flags & ~is_off, ~flags & is_off, ~flags & ~is_off)
    tp, fp, fn, tn = (cell.sum(axis=1) for cell in cells)
    return [
        f"{tp.sum() / (tp + fn).sum():.3f}",
        f"{fp.sum() / (fp + tn).sum():.1%}",
        f"{fp.sum() / most_alarms:.2f}",
        f"{tp.sum() / (tp + fp).sum():.3f}",
        f"{np.mean((tp + tn) / (tp + fn + tn)):.3f}",
        f"{np.mean((tp + tn) / (tp + fp + tn)):.3f}",
        f"{np.mean(fp / (tp + fp + tn)):.1%}",
    ]


def calibration_error(outside, is_off):
    """Expected calibration error, over ten bins of equal width."""
    bins = (outside * 10).astype(int).clip(max=9).ravel()
    return abs(np.bincount(bins, (outside - is_off).ravel())).sum() / outside.size


def compare(title, models, training, searches):
    first = next(iter(models.values()))
    allowed = profiles(len(first.categories_))
    classes = likeliest(first.predict_proba([text for text, _ in training]))
    rows, calibrated = [], []
    for length, sizes in LENGTHS.items():
        queries, labels = zip(*(s for s in searches if len(s[0].split()) in sizes), strict=True)
        is_off = ~allowed[:, [first.categories_.index(label) for label in labels]]
        chosen = winners(first, classes, queries)
        flags = {"top-100 vote": (voted := ~allowed[:, chosen] & (chosen >= 0))}
        for name, model in models.items():
            outside, has_evidence = off_topic(model, queries, allowed)
            matched = np.sort(outside[is_off])[-voted[is_off].sum()]
            flags[f"{name}, levels 4 and 5"] = outside >= BANDS[2]
            flags[f"{name}, at the vote's recall"] = outside >= matched
            outside, truth = outside[:, has_evidence], is_off[:, has_evidence]
            levels = np.digitize(outside, BANDS)
            calibrated.append([
                length, name, f"{1 - has_evidence.mean():.1%}",
                f"{calibration_error(outside, truth):.3f}",
                *(f"{truth[levels == level].mean():.1%}" for level in range(5)),
            ])  # fmt: skip
        alarms = (voted & ~is_off).sum()
        searched = f"{len(queries):,} {length}"
        rows += [[searched, name, *measures(flags[name], is_off, alarms)] for name in flags]
    print_table(title, HEADER, rows)
    header = ["Searches", "Method", "No evidence", "Calibration error"]
    header += [f"Truly off at level {level}" for level in range(1, 6)]
    print_table(f"{title}: calibration", header, calibrated)


def fitted(pairs, **options):
    return SearchModel(**options).fit(*zip(*pairs, strict=True))


def timed(work, *arguments):
    """The result, and seconds by the clock and of the processor."""
    start = np.array([time.perf_counter(), time.process_time()])
    return work(*arguments), np.array([time.perf_counter(), time.process_time()]) - start


def default():
    training = titles("train")
    model, (clock, processor) = timed(fitted, training)
    compare(f"Trained on {len(training):,} titles", {"default": model}, training, unseen())
    print(f"\nTraining took {clock:.0f} s, and {processor:.0f} s of processor time.")


def embeddings():
    training = titles("train")[: int(os.environ.get("ASKANCE_TITLES", "20000")) or None]
    models = {"default": fitted(training), "embeddings": fitted(training, embeddings=DEFAULT)}
    compare(f"Trained on {len(training):,} titles", models, training, unseen(len(training) // 4))


def calibration():
    """Long documents for training, and short searches: the subject lines of unseen threads."""
    news = read_rows("20ng")
    training = [row for row in news if row["split"] == "train"]

    def subject(row):
        return " ".join(row.get("title", "").lower().replace("re:", " ").split())

    searches = {subject(row): row["label"] for row in news if row["split"] == "test"}
    searches = [(text, searches[text]) for text in searches.keys() - set(map(subject, training))]
    pairs = list(zip(texts(training), (row["label"] for row in training), strict=True))
    compare("20 Newsgroups' posts and subjects", {"default": fitted(pairs)}, pairs, searches)


def speed():
    training, queries = titles("train")[:100_000], [text for text, _ in unseen(5_000)]
    with TemporaryDirectory() as folder:
        save_model(fitted(training), path := Path(folder, "model"))
        size, (model, loading) = path.stat().st_size, timed(load_model, path)
    events = [Event(query=query) for query in queries]
    assigned = [Profile(model.categories_[:5])] * len(events)
    classes = likeliest(model.predict_proba([text for text, _ in training]))
    svm = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(*zip(*training, strict=True))
    runs = {
        "default, with retrieval and reasons": timed(model.judge, events, assigned),
        "top-100 vote, with retrieval": timed(winners, model, classes, queries),
        "tf-idf and an SVM, on the query alone": timed(svm.predict, queries),
    }
    print_table(
        f"Searches a second, against {len(training):,} documents",
        ["Method", "By the clock", "By processor time"],
        [[name, *(f"{len(queries) / s:,.0f}" for s in runs[name][1])] for name in runs],
    )
    print(f"\nThe model is {size / 1e6:.0f} MB, and loads in {loading[0]:.1f} s.")


if __name__ == "__main__":
    run_parts(default, embeddings, calibration, speed)
