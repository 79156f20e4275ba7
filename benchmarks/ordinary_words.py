"""Rebuilds the list of ordinary words, by which `watch` tells "Reading" and "Play" from names."""

import re
from collections import Counter

from askance.watch.knowledge.wording import ORDINARY_FILE
from benchmarks.common import read_rows

SOURCES = ("20ng", "reddit_posts", "stackexchange_posts", "reuters", "dmoz")
MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]{2,}(?=[ ,]|\. )")
FEWEST_DOCUMENTS = 5
HEADER = (
    f"# Words that {FEWEST_DOCUMENTS} or more documents write in lower case. See docs/frames.md.\n"
)


def main():
    lower, capital = Counter(), Counter()
    for source in SOURCES:
        for row in read_rows(source):
            # Security's jargon, such as "rootkit", should go on naming things.
            if row.get("split") != "test" and row.get("side") not in ("in", "near"):
                words = set(MID_SENTENCE.findall(row.get("text", "").replace("\n", " ")))
                lower.update(word for word in words if word.islower())
                capital.update(word.lower() for word in words if not word.islower())
    kept = [word for word, n in lower.items() if n >= max(FEWEST_DOCUMENTS, capital[word] / 2)]
    ORDINARY_FILE.write_text(HEADER + "\n".join(sorted(kept)) + "\n")


if __name__ == "__main__":
    main()
