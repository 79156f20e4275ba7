"""`askance watch train --label`"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from askance.cli.console import ProgressBar, say, warnings
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.watch.searches.examples import Examples
    from askance.watch.searches.model import SearchModel

_FEW = 10  # Documents in a category.


def train_on_labels(
    table: str, text: str, label: str, taxonomy: Path | None, embeddings: str | None, offline: bool
) -> "SearchModel":
    from askance.watch.searches.model import SearchModel
    from askance.watch.searches.taxonomy import read_taxonomy

    parents = read_taxonomy(taxonomy) if taxonomy else None
    examples = _in_folder(table, label) if Path(table).is_dir() else _in_table(table, text, label)
    with warnings() as warn:
        if examples.left_out:
            warn(f"Rows left out for lack of a text or a `{label}`: {examples.left_out:,}.")
        with ProgressBar("Training"):
            model = SearchModel(embeddings=embeddings, offline=offline).fit(
                examples.texts, examples.labels, taxonomy=parents, ids=examples.ids
            )
        if few := [name for name, count in Counter(examples.labels).items() if count < _FEW]:
            warn(f"Categories with under {_FEW} documents are hard to tell: {', '.join(few[:20])}.")
    say(f"Learned {len(model.categories_)} categories from {len(examples.texts):,} documents.")
    return model


def _in_table(table: str, text: str, label: str) -> "Examples":
    from askance.cli.documents import read_documents
    from askance.watch.searches.examples import examples_in

    with read_documents(table, text, label) as (source, documents):
        examples = examples_in(documents, source.require(label))
    if not examples.texts:
        raise AskanceError(f"No row of {source.name} has both a text and a `{label}`.")
    return examples


def _in_folder(folder: str, label: str) -> "Examples":
    from askance.watch.searches.examples import examples_under

    if label.lower() != "folder":
        raise AskanceError(
            f"{folder} is a folder, so it has no column {label!r}. "
            "To take its subfolders as the categories, give --label folder."
        )
    with warnings() as warn, ProgressBar("Reading"):
        examples = examples_under(Path(folder), warn)
    if not examples.texts:
        raise AskanceError(f"{folder} needs a subfolder of documents for each category.")
    return examples
