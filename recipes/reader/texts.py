"""What the reader learns from. docs/check/model-card.md describes the sources."""

import random
import re
from itertools import compress
from pathlib import Path

import numpy as np

from askance.text.copies import copy_groups
from benchmarks.comment_data import HARD, cleaned, key_of, lot_of, made_up, real_splits
from benchmarks.common import read_rows

DATA = Path(__file__).parents[1] / "data"
_HARMLESS = DATA / "comments" / "harmless.tsv"
COMMENTS = (
    "trustpilot_reviews",
    "reviews_other_languages",
    "scamalert_sg_stories",
    "bbb_employment_reports",
    "dfpi_complaints",
    "cryptoscamdb_notes",
)
# How many texts of each source keep the encoder's knowledge general.
GENERAL = {
    "stackexchange_titles": 7_000,
    "reddit_posts": 4_000,
    "dmoz": 3_000,
    "texts": 1_200,
    "texts_vietnamese": 150,
    "mail_phishing": 1_200,
}
MESSAGES = 2_550  # The last of those, many of which are scams.


def comments():
    """The real comments that came with no labels, less near copies of those that did."""
    known = [cleaned(row["text"]) for rows in real_splits().values() for row in rows]
    rows = [
        {
            "text": cleaned(". ".join(filter(None, [row.get("title"), row.get("text")]))),
            "body": cleaned(row.get("text") or ""),
            "source": source,
            "stars": int(row.get("rating") or row.get("stars") or 0),
        }
        for source in COMMENTS
        for row in read_rows(source)
    ]
    groups = copy_groups([*known, *(row["text"] for row in rows)])[len(known) :]
    # A labelled comment may be the opening of a longer one, or lack its title.
    openings = {text[:60] for text in known}
    return [
        row
        for index, (row, group) in enumerate(zip(rows, groups, strict=True), len(known))
        if group == index
        and row["text"]
        and openings.isdisjoint([row["text"][:60], row["body"][:60]])
    ]


def labelled(pool):
    """Real comments for training: those that came with labels, and those of `labels.tsv`."""
    splits = real_splits()
    held = [cleaned(row["text"]) for name in splits if name != "train" for row in splits[name]]
    given = [row | {"text": cleaned(row["text"])} for row in splits["train"]]
    lines = (DATA / "labels.tsv").read_text("utf-8").splitlines()[1:]
    labels = dict(line.split("\t") for line in lines)
    return _unlike(held, given) + [
        row | {"concepts": labels[key].split()}
        for row in pool
        if (key := key_of(row["text"])) in labels
    ]


def invented():
    """The made-up comments: those for training, and those for development."""
    rows = [
        row | {"source": path.stem}
        for path in sorted(DATA.glob("comments/*.tsv"))
        if path != _HARMLESS
        for row in made_up(path)
    ]
    rows = _unlike([row["text"] for row in made_up(HARD)], rows)
    # Only the files named for a language are large enough to spare some.
    is_spare = [len(row["source"]) == 2 and lot_of(row["text"]) < 10 for row in rows]
    return [list(compress(rows, np.equal(is_spare, side))) for side in (False, True)]


def harmless():
    """Made-up comments that only sound like charges, for the last round."""
    rows = [row | {"source": "harmless"} for row in made_up(_HARMLESS)]
    return _unlike([row["text"] for row in made_up(HARD)], rows)


def general():
    """Titles, descriptions and the openings of messages. Their labels are never read."""
    found = []
    for source, count in GENERAL.items():
        rows = [row for row in read_rows(source) if row.get("split") != "test"]
        for row in random.Random(0).sample(rows, count):
            text = row.get("title") or f"{row.get('subject') or ''} {row.get('text') or ''}"
            found.append(" ".join(cleaned(text).split()[:40]))
    return [text for text in found if re.search(r"\w", text)]


def _unlike(held, rows):
    groups = copy_groups([*held, *(row["text"] for row in rows)])[len(held) :]
    return [row for row, group in zip(rows, groups, strict=True) if group >= len(held)]
