"""Rebuilds the lists of words that `watch` ships. Give the folder of data, and one to write to."""

import json
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from math import log10
from pathlib import Path

import numpy as np

from askance.files.tables import open_table
from askance.text.tokens import split
from askance.watch.documents.topic import EVERYDAY_FILE
from askance.watch.knowledge.wording import FAMILIAR_FILE, FUNCTION_WORDS, ORDINARY_FILE

EVERYDAY_SOURCES = ("reddit_posts", "stackexchange_posts", "dmoz")  # Newswire is measured.
SOURCES = (*EVERYDAY_SOURCES, "20ng", "reuters")
MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]{2,}(?=[ ,]|\. )")
ORDINARY, FAMILIAR = 5, 3  # The fewest documents.
RAREST = 4.5  # On the Zipf scale. Any rarer word gets the full weight.
HEADER = (
    f"# Words that {ORDINARY} or more documents write in lower case. See docs/watch/frames.md.\n"
)


def texts(data: Path, sources: Iterable[str]) -> Iterator[str]:
    for source in sources:
        [path] = data.glob(f"*/{source}.*")
        with open_table(path) as table:
            for cells in (row.cells for row in table):
                # Security's jargon, such as "rootkit", should go on naming things.
                if cells.get("split") != "test" and cells.get("side") not in ("in", "near"):
                    yield cells.get("text", "")


def ordinary_and_familiar(data: Path) -> tuple[set[str], set[str]]:
    """The words by which "Reading" and "Play" are told from names."""
    lower, capital = Counter[str](), Counter[str]()
    for text in texts(data, SOURCES):
        words = set(MID_SENTENCE.findall(text.replace("\n", " ")))
        lower.update(word for word in words if word.islower())
        capital.update(word.lower() for word in words if not word.islower())
    ordinary = {word for word, n in lower.items() if n >= max(ORDINARY, capital[word] / 2)}
    return ordinary, {word for word, n in (lower + capital).items() if n >= FAMILIAR} - ordinary


def everyday(data: Path, ordinary: set[str]) -> dict[str, float]:
    """The frequencies by which an assignment discounts everyday words."""
    uses = Counter(word for text in texts(data, EVERYDAY_SOURCES) for word in split(text))
    total, known = uses.total(), sorted(uses.keys() & (ordinary | FUNCTION_WORDS))
    zipf = {word: round(9 + log10(uses[word] / total), 1) for word in known}
    return {word: value for word, value in zipf.items() if value > RAREST}


def main(data: Path, out: Path) -> None:
    ordinary, familiar = ordinary_and_familiar(data)
    (out / ORDINARY_FILE.name).write_text(HEADER + "\n".join(sorted(ordinary)) + "\n")
    # These include people's names, so only their checksums are kept.
    checksums = sorted(zlib.crc32(word.encode()) for word in familiar)
    np.save(out / FAMILIAR_FILE.name, np.array(checksums, "<u4"))
    (out / EVERYDAY_FILE.name).write_text(json.dumps(everyday(data, ordinary), indent=0) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
