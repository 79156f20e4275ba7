"""Whole commands beside those of 0.1.0, which is taken from git. Name parts to run only those."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.common import print_table, read_rows, run_parts, texts

RELEASE = "4dcdf18"
ROOT = Path(__file__).parents[1]
NAMES = ["legit_shops_2024", "scam_shops_2024", "scam_gaso", "phishing_polkadot", "tranco_top100k"]
LINKS = ["phishing_openphish", "phishing_jpcert", "honest"]
ROWS = []


def run(source, command, afresh=False):
    """Seconds, and what was printed. Each source has a home and compiled kernels of its own."""
    own = Path("release" if source.is_relative_to(Path.cwd()) else "today", "state").resolve()
    if afresh:
        shutil.rmtree(own, ignore_errors=True)
    settings = {"PYTHONPATH": source, "ASKANCE_HOME": own, "NUMBA_CACHE_DIR": own / "kernels"}
    Path("out.model").unlink(missing_ok=True)
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "askance", *command.split()],
        env=os.environ | {name: str(value) for name, value in settings.items()},
        stdout=subprocess.PIPE if command.startswith("topics") else subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - start, done.stdout


def compare(task, commands, *, afresh=False, note=lambda printed: ""):
    """The two take turns, so that a busy spell slows both."""
    once = partial(run, afresh=afresh)
    sources = Path("release/src").resolve(), ROOT / "src"
    turns = [[once(source, command) for source in sources] for command in commands]
    runs = [list(zip(*each, strict=True)) for each in zip(*turns, strict=True)]
    then, now = (statistics.median(seconds) for seconds, _ in runs)
    cells = [f"{statistics.median(seconds):.2f} s{note(printed)}" for seconds, printed in runs]
    ROWS.append([task, *cells, f"{then / now:.1f}×"])
    print(*ROWS[-1], sep="; ", file=sys.stderr)


def check():
    one = "check --offline shop.example"
    compare("`askance --help`", ["--help"] * 5)
    compare("The first check, which builds the index", [one] * 3, afresh=True)
    compare("One check after that", [one] * 7)
    links = [row["url"] for name in LINKS for row in read_rows(name) if " " not in row["url"]]
    names = [row["domain"] for name in NAMES for row in read_rows(name)]
    for kind, sites in [("full addresses", links), ("bare names", names)]:
        random.Random(0).shuffle(sites)
        for count in (20_000, 200_000):
            Path("sites.txt").write_text("\n".join(islice(cycle(sites), count)))
            compare(f"{count:,} {kind}, to JSON", ["check --offline --json --input sites.txt"] * 3)


def topics():
    shutil.copy(ROOT / "examples/posts.csv", ".")
    example = "topics fit posts.csv --out out.model"
    compare("`topics fit` of the example posts, the first time", [example] * 3, afresh=True)
    compare("The same after that", [example] * 5)
    news = (json.dumps({"text": text}) for text in texts(read_rows("20ng")))
    Path("news.jsonl").write_text("\n".join(news))

    def likelihood(printed):
        scores = [json.loads(line)["log_likelihood_per_token"] for line in printed]
        return f", {statistics.mean(scores):.3f}"

    fits = [f"topics fit news.jsonl --out out.model --json --seed {seed}" for seed in (5, 6, 7)]
    compare("`topics fit` of 20 Newsgroups; its log-likelihood", fits, note=likelihood)


if __name__ == "__main__":
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "src"])
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("release").mkdir()
        subprocess.run(["tar", "-x", "-C", "release"], input=archive, check=True)
        subprocess.run(
            [sys.executable, "-m", "compileall", "-q", "release", ROOT / "src"], check=True
        )
        run_parts(check, topics)
    print_table("Whole commands, offline", ["Task", "0.1.0", "Today", "As fast"], ROWS)
