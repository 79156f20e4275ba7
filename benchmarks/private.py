"""Which searches are exempt: `python -m benchmarks.private`."""

import json
import random
import time
from pathlib import Path
from urllib.parse import quote_plus

import numpy as np

from askance.text.tokens import ENGLISH_STOP_WORDS
from askance.watch import Event
from askance.watch.profiles import Exempt
from askance.watch.profiles.private import _public_part, words_of
from benchmarks.common import print_table, read_rows
from benchmarks.private_word_list import is_listed

MADE_UP = Path(__file__).with_name("data") / "private_searches.jsonl"
PERSONAL_FORUMS = {"fitness", "parenting", "christianity", "hinduism"}
ADDED = ["union rep", "cancer", "whistleblower", "my diagnosis", "pregnant", "report fraud"]


def made_up():
    rows = [json.loads(line) for line in MADE_UP.read_text("utf-8").splitlines()]
    private = [row["text"] for row in rows if row["private"]]
    work = [row["text"] for row in rows if not row["private"]]
    rng, longer = random.Random(0), [search for search in work if " " in search]
    return {
        "Private": private,
        "Private, URL-encoded": list(map(quote_plus, private)),
        "Work": work,
        'Work, with -"union rep"': [f'{search} -"union rep"' for search in work],
        "Work of two words or more, with a private one added": [
            f"{search} {rng.choice(ADDED)}" for search in longer
        ],
    }


def real():
    """One to three keywords of titles that training never saw."""
    rng, found = random.Random(0), {False: [], True: []}
    rows = [row for row in read_rows("stackexchange_titles") if row["split"] != "train"]
    for row in rng.sample(rows, 10_000):
        words = [word for word in words_of(row["text"]) if word not in ENGLISH_STOP_WORDS]
        size = min(rng.randint(1, 3), len(words))
        start = rng.randint(0, len(words) - size)
        found[row["forum"] in PERSONAL_FORUMS].append(" ".join(words[start : start + size]))
    return {"Titles": found[False], "Titles on faith, fitness and parenting": found[True]}


def main():
    exempt, rows = Exempt(), []
    exempt.covers([Event(query="loading")])
    for name, searches in (made_up() | real()).items():
        _public_part.cache_clear()
        start = time.process_time()
        covered = exempt.covers([Event(query=search) for search in searches])
        speed = len(searches) / (time.process_time() - start)
        shares = np.mean(covered), np.mean([*map(is_listed, searches)])
        rows.append([name, f"{len(searches):,}", *map("{:.1%}".format, shares), f"{speed:,.0f}"])
    header = ["Searches", "Count", "Exempt", "By a word list", "For each second of one core"]
    print_table("Private matters", header, rows)


if __name__ == "__main__":
    main()
