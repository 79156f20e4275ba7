"""The whole of `askance sift run`: its throughput, and its memory at one and ten times the input.

The input is the Reddit posts, repeated. Memory is the most that the command and its workers held
together, sampled twenty times a second.
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from askance.parallel import core_count
from askance.sift import Detector, save_model
from benchmarks.common import print_table, read_rows, texts

COPIES = 4  # Enough that the smaller input starts the workers too.


def measure(folder, *arguments):
    command = [sys.executable, "-m", "askance", "sift", "run", "model", *arguments]
    before, started, peak = psutil.Process().cpu_times(), time.perf_counter(), 0
    process = psutil.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children()]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.05)
    assert process.returncode == 0, command
    seconds, after = time.perf_counter() - started, psutil.Process().cpu_times()
    return seconds, sum(after[2:4]) - sum(before[2:4]), peak


def main():
    rows = read_rows("reddit_posts")
    labels = {"subject": np.array([int(row["side"] == "in") for row in rows])}
    lines = "".join(json.dumps({"text": ""} | row) + "\n" for row in rows).encode()
    cores = core_count()
    runs = [(1, ["--out", "out.jsonl"]), (cores, ["--out", "out.jsonl"])]
    runs += [(cores, ["--all", "--out", "out.parquet"])]

    def results(folder):
        for times in (1, 10):
            with (folder / "posts.jsonl").open("wb") as file:
                file.writelines([lines] * COPIES * times)
            posts = len(rows) * COPIES * times
            for threads, options in runs:
                seconds, cpu, peak = measure(
                    folder, "posts.jsonl", f"--threads={threads}", *options
                )
                figures = [f"{seconds:.1f}", f"{cpu:.1f}", f"{posts / seconds:,.0f}", peak >> 20]
                yield f"{posts:,}", threads, f"`{' '.join(options)}`", *figures

    with TemporaryDirectory() as scratch:
        save_model(Detector().fit(texts(rows), labels), Path(scratch) / "model")
        header = ["Posts", "Workers", "Options", "Seconds", "CPU seconds", "Posts/s", "Peak MiB"]
        print_table("sift run", header, list(results(Path(scratch))))


if __name__ == "__main__":
    main()
