"""The comment reader, beside the fast one and release 0.1.0's. Name parts to run only those.

The recipe never sees the comments that are scored here.
"""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.comment_data import HARD, made_up, real_splits
from benchmarks.common import print_table, read_rows, run_parts, texts

RELEASE = "4dcdf18"
READERS = {"Askance": {}, "`--fast`": {"fast": True}, "Release 0.1.0": {}}
_SCRATCH = tempfile.TemporaryDirectory()


@cache
def released_source():
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"])
    subprocess.run(["tar", "-x", "-C", _SCRATCH.name], input=archive, check=True)
    return {"PYTHONPATH": f"{_SCRATCH.name}/src", "ASKANCE_HOME": f"{_SCRATCH.name}/home"}


def ask(reader, job, said):
    """One of `comment_jobs`, done by that reader in a process of its own."""
    environment = os.environ | (released_source() if reader.startswith("Release") else {})
    command = [sys.executable, "-P", Path(__file__).with_name("comment_jobs.py"), job]
    given = json.dumps([said, READERS[reader]]).encode()
    return json.loads(subprocess.check_output(command, input=given, env=environment))


def scores(rows, found):
    pairs = [(set(row["concepts"]), set(each)) for row, each in zip(rows, found, strict=True)]
    right = sum(len(truth & each) for truth, each in pairs)
    wanted, given = (sum(map(len, side)) for side in zip(*pairs, strict=True))
    return [f"{x:.3f}" for x in (right / given, right / wanted, 2 * right / (wanted + given))]


def concepts():
    splits, table = real_splits(), []
    sets = {
        "real, English": splits["english"],
        "real, French, Portuguese and Dutch": splits["other"],
        "made up and hard, seven languages": made_up(HARD),
    }
    for name, rows in sets.items():
        for reader in READERS:
            found = ask(reader, "concepts", [row["text"] for row in rows])
            table.append(
                [f"{len(rows)} {name}" * (reader == "Askance"), reader, *scores(rows, found)]
            )
    print_table("Concepts", ["Comments", "Reader", "Precision", "Recall", "Micro-F1"], table)


def reports():
    rows, table = made_up(HARD), []
    for reader in READERS:
        heard, cells = ask(reader, "reports", [row["text"] for row in rows]), [reader]
        for is_english in (True, False):
            for fraud in (True, False):
                marks = [
                    mark
                    for row, mark in zip(rows, heard, strict=True)
                    if (row["language"] == "en", row["fraud"]) == (is_english, fraud)
                ]
                cells.append(f"{sum(marks) / len(marks):.0%} of {len(marks)}")
        table.append(cells)
    header = ["Reader", "English: heard", "Wrongly", "Six other languages: heard", "Wrongly"]
    print_table("Reports of fraud among made-up hard comments", header, table)


def speed():
    reviews = texts(read_rows("trustpilot_reviews"))[::8]
    table = [[reader, *ask(reader, "speed", reviews)] for reader in READERS]
    header = ["Reader", "Reviews a second", "For each second of processor", "Peak MB"]
    print_table(f"Reading {len(reviews):,} real reviews, with loading", header, table)


if __name__ == "__main__":
    run_parts(concepts, reports, speed)
