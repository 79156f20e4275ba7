"""Rebuilds the frequencies by which an assignment discounts everyday words."""

import json
from collections import Counter
from math import log10

from askance.text.tokens import split
from askance.watch.documents.topic import EVERYDAY_FILE
from askance.watch.knowledge.wording import ordinary_words
from benchmarks.common import read_rows

SOURCES = ("reddit_posts", "stackexchange_posts", "dmoz")  # Not newswire, which is measured.
RAREST = 4.5  # On the Zipf scale. Any rarer word gets the full weight.


def main():
    uses = Counter()
    for source in SOURCES:
        for row in read_rows(source):
            if row.get("split") != "test" and row.get("side") not in ("in", "near"):
                uses.update(split(row.get("text", "")))
    total = uses.total()
    zipf = {
        word: round(9 + log10(uses[word] / total), 1) for word in uses.keys() & ordinary_words()
    }
    kept = {word: zipf[word] for word in sorted(zipf) if zipf[word] > RAREST}
    EVERYDAY_FILE.write_text(json.dumps(kept, indent=0) + "\n")


if __name__ == "__main__":
    main()
