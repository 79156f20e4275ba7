"""`sift run` as a whole command on one worker, beside a script that does its job with fastText."""

import csv
import json
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from askance import sift
from benchmarks import sift_peers
from benchmarks.common import print_table, read_rows, run_parts, texts

COPIES = 10
SCRIPT = """
import csv, json, re, sys, fasttext
from itertools import islice
model, words = fasttext.load_model("fasttext"), re.compile(r"\\w+").findall
tokenised = sys.argv[2] == "tokenised"
with open(sys.argv[1], newline="") as file, open("theirs.jsonl", "w") as out:
    rows = csv.DictReader(file) if sys.argv[1].endswith(".csv") else map(json.loads, file)
    while batch := list(islice(rows, 1000)):
        lines = [f"{row['title']} {row['text']}" for row in batch]
        lines = [" ".join(words(s.lower())) if tokenised else s.replace("\\n", " ") for s in lines]
        for row, [label], [chance] in zip(batch, *model.predict(lines)):
            if label == "__label__1":
                print(json.dumps(row | {"score": float(chance)}), file=out)
"""


def seconds(folder, *arguments):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    return used() - start


def command():
    """Processor time, the best of two turns, start-up included."""
    rows = read_rows("stackexchange_posts")
    posts, labels = texts(rows), [int("passwords" in (row.get("tags") or ())) for row in rows]
    names = ["id", "forum", "title", "text"]
    rows = [{name: row.get(name, "") for name in names} for row in rows] * COPIES
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sift.save_model(sift.train(posts, "password passphrase"), folder / "ours")
        theirs = sift_peers.FastText().fit(posts, {"passwords": np.array(labels)})
        theirs.model.save_model(str(folder / "fasttext"))
        with (folder / "posts.jsonl").open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
        with (folder / "posts.csv").open("w", newline="") as file:
            csv.writer(file).writerows([names, *(row.values() for row in rows)])
        ours = "-m askance sift run ours FILE --threads 1 --out ours.jsonl".split()
        jobs = {
            "fastText, without tokenising": ["-c", SCRIPT, "FILE", "plain"],
            "fastText, tokenising": ["-c", SCRIPT, "FILE", "tokenised"],
            "Askance": ours,
        }

        def rate(job, name):
            arguments = [name if each == "FILE" else each for each in job]
            return f"{len(rows) / min(seconds(folder, *arguments) for _ in range(2)):,.0f}"

        table = [[n, rate(job, "posts.jsonl"), rate(job, "posts.csv")] for n, job in jobs.items()]
    print_table(f"Posts a second, of {len(rows):,}", ["", "JSON Lines", "CSV"], table)


if __name__ == "__main__":
    run_parts(command)
