"""The labelled comments, and which of them the reader's recipe may never learn from."""

import hashlib
import re
from pathlib import Path

from benchmarks.common import read_rows

# Made up and model-labelled, by a writer who never saw the examples for training.
HARD = Path(__file__).with_name("data") / "hard_comments.tsv"
_PLACEHOLDER = re.compile(r"\[(?:[A-Z ]{2,20}|email.protected)\]|</?\w{1,6} ?/?>")


def cleaned(text):
    """Only some sources have placeholders such as [NAME], which would give the source away."""
    return " ".join(_PLACEHOLDER.sub(" ", text).split())


def key_of(text):
    return hashlib.sha256(cleaned(text).encode()).hexdigest()[:12]


def lot_of(text):
    """A number below 100 that the text alone decides."""
    return int(key_of(text), 16) % 100


def real_splits():
    """`english` and `other` are for testing, and `development` for choosing settings."""
    splits = {"english": read_rows("concept_labelled"), "other": [], "development": [], "train": []}
    for row in read_rows("concept_labelled_more"):
        lot, is_english = lot_of(row["text"]), row["lang"] == "en"
        name = "development" if lot < 16 else "train" if is_english or lot >= 56 else "other"
        splits[name].append(row)
    return splits


def made_up(path: Path):
    """Rows with `concepts` as a list, and `fraud` as a truth value."""
    header, *lines = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    rows = [dict(zip(header, line, strict=True)) for line in lines]
    return [
        row | {"concepts": row["concepts"].split(), "fraud": row["fraud"] == "1"} for row in rows
    ]
