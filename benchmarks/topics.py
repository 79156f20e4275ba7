"""The topic engine beside tomotopy and MALLET, on two threads. Name parts to run only those."""

import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
import tomotopy
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from askance.text.vocabulary import Vocabulary
from askance.topics import LDA, LabeledLDA
from askance.topics.likelihood import Likelihood
from askance.topics.priors import Priors
from askance.topics.sampling.counting import count_words
from benchmarks.common import newsgroup_pairs, print_table, read_rows, reuters, run_parts, texts
from benchmarks.topic_peers import (
    ALPHA,
    BETA,
    THREADS,
    as_words,
    run_mallet,
    run_tomotopy,
    timed,
    tomotopy_model,
)

FIXED = {"alpha": ALPHA, "beta": BETA, "threads": THREADS}
SEEDS = (1, 2, 3)
CORPORA = {"Reddit": "reddit_posts", "Stack Exchange": "stackexchange_posts", "Reuters": "reuters"}


def log_likelihood(corpus, assignments, topics):
    """One measure for every tool, from its tokens' topics."""
    words, assignments = corpus.words.max() + 1, assignments.astype(np.int16)
    counts = np.zeros((words, topics), np.int32)
    count_words(corpus.words, assignments, counts)
    priors = Priors.plain(np.full(topics, ALPHA), BETA, len(corpus), words)
    return Likelihood(corpus, assignments, counts, priors).per_token()


def race(peer, run, corpora):
    rows = []
    for name, data in corpora.items():
        corpus = Vocabulary().extend(texts(read_rows(data)))
        for topics, sweeps, seeds in [(20, 100, SEEDS), (100, 100, SEEDS), (1000, 50, SEEDS[:1])]:
            LDA(topics, sweeps=1, **FIXED).fit(corpus)  # This loads the kernels.
            whole, probe = timed(LDA(topics, sweeps=sweeps, **FIXED).fit, corpus)
            checked, curve = np.transpose(probe.state_.history)
            runs = [run(corpus, topics, sweeps, seed) for seed in seeds]
            theirs = np.mean([seconds for seconds, _ in runs])
            goal = np.mean([log_likelihood(corpus, assigned, topics) for _, assigned in runs])
            for needed in count(int(np.interp(goal, curve, checked)) + 2, 4):
                models = [LDA(topics, sweeps=needed, random_state=s, **FIXED) for s in seeds]
                ours = np.mean([timed(model.fit, corpus)[0] for model in models])
                if np.mean([model.log_likelihood_ for model in models]) >= goal:
                    break
            rows.append(
                [
                    f"{name}, {len(corpus.words):,} tokens",
                    f"{topics:,}",
                    f"{theirs:.1f} s, {sweeps} sweeps, {goal:.3f}",
                    f"{ours:.2f} s, {needed} sweeps",
                    f"{theirs / ours:.1f}×",
                    f"{theirs / whole:.1f}×",
                ]
            )
    header = ["Corpus", "Topics", peer, "Askance, to that likelihood", "As fast", "Sweep for sweep"]
    print_table(f"Time to {peer}'s log-likelihood a token", header, rows)


def sampling():
    race("tomotopy", run_tomotopy, CORPORA)


def mallet():
    race("MALLET", run_mallet, {"Reuters": "reuters"})


def labelled():
    (train, labels), (test, truth) = reuters()
    vocabulary = Vocabulary()
    corpus, unseen = vocabulary.extend(train), vocabulary.encode(test)

    peer = tomotopy.LLDAModel(alpha=ALPHA, eta=BETA, seed=1)
    peer.optim_interval = 0
    for words, names in zip(as_words(corpus.words, corpus.offsets), labels, strict=True):
        peer.add_doc(words, labels=names)
    theirs, _ = timed(peer.train, 100, workers=THREADS)
    model = LabeledLDA(sweeps=100, **FIXED).fit(corpus, labels)  # This first run loads the kernels.
    ours, _ = timed(model.fit, corpus, labels)
    table = [
        _versus(
            f"Labeled LDA, {len(model.classes_)} Reuters labels, 100 sweeps", theirs, ours, "5×"
        )
    ]

    # Both sides' shares become labels by one rule.
    documents = [peer.make_doc(words) for words in as_words(unseen.words, unseen.offsets)]
    order = [list(peer.topic_label_dict).index(label) for label in model.classes_]
    binarizer = MultiLabelBinarizer(classes=model.classes_).fit([])
    scores = []
    for shares in np.array(peer.infer(documents)[0])[:, order], model.predict_proba(unseen):
        pair = binarizer.transform(truth), binarizer.transform(model.likely_labels(shares))
        scores.append("/".join(f"{f1_score(*pair, average=a):.2f}" for a in ("micro", "macro")))
    table.append(["Its micro/macro-F1 on the test split", *scores, "", ""])

    vocabulary, news = Vocabulary(), read_rows("20ng")
    corpus = vocabulary.extend(texts(row for row in news if row["split"] == "train"))
    unseen = vocabulary.encode(texts(row for row in news if row["split"] == "test"))
    for topics in (20, 100):
        peer = tomotopy_model(corpus.words, corpus.offsets, topics, 1)
        peer.train(100, workers=THREADS)
        documents = [
            peer.make_doc(words) for words in as_words(unseen.words, unseen.offsets) if words
        ]
        theirs, _ = timed(peer.infer, documents, workers=THREADS)
        model = LDA(topics, sweeps=100, **FIXED).fit(corpus)
        model.transform(corpus)
        ours, _ = timed(model.transform, unseen)
        table.append(
            _versus(f"Inference, {len(unseen):,} new posts, {topics} topics", theirs, ours, "3×")
        )
    print_table("Labels and inference", ["Task", "tomotopy", "Askance", "As fast", "Target"], table)


def _versus(task, theirs, ours, target):
    return [task, f"{theirs:.2f} s", f"{ours:.2f} s", f"{theirs / ours:.1f}×", target]


# Each runs in a process of its own, which starts from the same arrays.
_LOAD = "import sys, numpy as np; words, offsets = np.load(sys.argv[1]).values()\n"
_FITS = {
    "tomotopy": """
from benchmarks.topic_peers import *
model = tomotopy_model(words, offsets, 100, 1)
del words
seconds, _ = timed(model.train, 30, workers=2)
""",
    "Askance": """
import time
from askance.text.corpus import Corpus
from askance.topics import LDA
model = LDA(100, alpha=0.1, beta=0.01, sweeps=30, threads=2).fit([[1, 2]])
start = time.perf_counter()
model.fit(Corpus(words, offsets))
seconds = time.perf_counter() - start
""",
}
_REPORT = "print(seconds, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def scaling():
    rows, once = [], {}
    with tempfile.TemporaryDirectory() as folder:
        corpus = single = Vocabulary().extend(texts(read_rows("20ng")))
        for times in (1, 10):
            while len(corpus) < times * len(single):
                corpus = corpus.followed_by(single)
            np.savez(path := Path(folder, "corpus.npz"), corpus.words, corpus.offsets)
            rows.append([f"{len(corpus.words):,}"])
            for tool, fit in _FITS.items():
                command = [sys.executable, "-c", _LOAD + fit + _REPORT, path]
                seconds, kilobytes = map(float, subprocess.check_output(command).split())
                growth = f" ({seconds / once[tool]:.1f}×)" if tool in once else ""
                once[tool] = seconds
                rows[-1].append(f"{seconds:.1f} s{growth}, {kilobytes / 1024:.0f} MB")
    print_table("30 sweeps of 100 topics, with peak memory", ["Tokens", *_FITS], rows)


def pairs():
    table = []
    for name, (posts, labels) in newsgroup_pairs().items():
        truth, corpus = np.array(labels) == labels[0], Vocabulary().extend(posts)
        results = {"tomotopy": [], "Askance": []}
        for seed in range(5):
            peer = tomotopy_model(corpus.words, corpus.offsets, 2, seed)
            peer.train(500, workers=1)
            theirs = np.array([document.get_topic_dist() for document in peer.docs])
            results["tomotopy"].append(_accuracy(theirs, truth[corpus.lengths > 0]))
            ours = LDA(2, random_state=seed).fit_transform(posts)
            results["Askance"].append(_accuracy(ours, truth))
        table.append([name, *(f"{min(each):.3f} to {max(each):.3f}" for each in results.values())])
    print_table("Accuracy of two topics, over five seeds", ["Pair", *results], table)


def _accuracy(shares, truth):
    agreement = np.mean(shares.argmax(axis=1) == truth)
    return max(agreement, 1 - agreement)


if __name__ == "__main__":
    run_parts(sampling, mallet, labelled, scaling, pairs)
