"""The real data, and tables of results."""

import os
import sys
from pathlib import Path

from askance.files.tables import open_table


def data_folder():
    if not os.environ.get("ASKANCE_DATA"):
        sys.exit("Set ASKANCE_DATA to the folder of real data: see docs/check/model-card.md.")
    return Path(os.environ["ASKANCE_DATA"])


def data_file(name):
    [path] = data_folder().glob(f"*/{name}.*")
    return path


def read_rows(name):
    with open_table(data_file(name)) as table:
        return [row.cells for row in table]


def texts(rows):
    return [f"{row.get('title', '')}\n{row.get('text', '')}".strip() for row in rows]


def reuters():
    """The texts and labels of the training and test stories, for the 90 topics found in both."""
    rows = [row for row in read_rows("reuters") if row.get("topics")]
    parts = [[row for row in rows if row["split"] == split] for split in ("train", "test")]
    common = set.intersection(
        *({topic for row in part for topic in row["topics"]} for part in parts)
    )
    parts = [[row for row in part if common & set(row["topics"])] for part in parts]
    return [(texts(part), [sorted(common & set(row["topics"])) for row in part]) for part in parts]


def newsgroup_pairs():
    """The texts and labels of the thesis's two pairs."""
    news = [row for row in read_rows("20ng") if row["split"] == "train"]
    groups = {
        "Easy": ("comp.sys.ibm.pc.hardware", "rec.motorcycles"),
        "Hard": ("alt.atheism", "talk.religion.misc"),
    }
    pairs = {name: [row for row in news if row["label"] in groups[name]] for name in groups}
    return {name: (texts(rows), [row["label"] for row in rows]) for name, rows in pairs.items()}


def command(*arguments):
    return [sys.executable, "-m", "askance", *map(str, arguments)]


def run_parts(*parts):
    """Those named on the command line, or else all."""
    for part in parts:
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
