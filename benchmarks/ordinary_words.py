"""Rebuilds the two lists of words by which `watch` tells "Reading" and "Play" from names."""

import re
import zlib
from collections import Counter

import numpy as np

from askance.watch.knowledge.wording import FAMILIAR_FILE, ORDINARY_FILE
from benchmarks.common import read_rows

SOURCES = ("20ng", "reddit_posts", "stackexchange_posts", "reuters", "dmoz")
MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]{2,}(?=[ ,]|\. )")
ORDINARY, FAMILIAR = 5, 3  # The fewest documents.
HEADER = f"# Words that {ORDINARY} or more documents write in lower case. See docs/watch/frames.md.\n"


def main():
    lower, capital = Counter(), Counter()
    for source in SOURCES:
        for row in read_rows(source):
            # Security's jargon, such as "rootkit", should go on naming things.
            if row.get("split") != "test" and row.get("side") not in ("in", "near"):
                words = set(MID_SENTENCE.findall(row.get("text", "").replace("\n", " ")))
                lower.update(word for word in words if word.islower())
                capital.update(word.lower() for word in words if not word.islower())
    kept = [word for word, n in lower.items() if n >= max(ORDINARY, capital[word] / 2)]
    ORDINARY_FILE.write_text(HEADER + "\n".join(sorted(kept)) + "\n")
    # These include people's names, so only their checksums are kept.
    others = {word for word, n in (lower + capital).items() if n >= FAMILIAR} - set(kept)
    np.save(FAMILIAR_FILE, np.array(sorted(zlib.crc32(w.encode()) for w in others), "<u4"))


if __name__ == "__main__":
    main()
