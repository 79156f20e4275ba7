"""From a table or a folder of labelled documents to a search model."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from askance.errors import AskanceError, Warn, warn_user
from askance.files.documents import read_documents
from askance.watch.searches.examples import Examples, examples_in, examples_under
from askance.watch.searches.methods import Method
from askance.watch.searches.model import SearchModel
from askance.watch.searches.taxonomy import read_taxonomy

_FEW = 10  # Documents in a category.


def train_on_labels(
    source: str | Path,
    label: str,
    *,
    text: str = "text",
    taxonomy: Path | None = None,
    embeddings: str | None = None,
    offline: bool = False,
    method: Method | None = None,
    collection: Path | None = None,
    tell: Callable[[str], None] = lambda message: None,
    warn: Warn = warn_user,
) -> SearchModel:
    """`collection` is a table of documents to search, in place of the training ones."""
    parents = read_taxonomy(taxonomy) if taxonomy else None
    if Path(source).is_dir():
        examples = _in_folder(Path(source), label, warn)
    else:
        examples = _in_table(source, text, label, warn)
    if examples.left_out:
        warn(f"Rows left out for lack of a text or a `{label}`: {examples.left_out:,}.")
    model = SearchModel(embeddings=embeddings, offline=offline)
    model.fit(examples.texts, examples.labels, taxonomy=parents, ids=examples.ids)
    if few := [name for name, count in Counter(examples.labels).items() if count < _FEW]:
        warn(f"Categories with under {_FEW} documents are hard to tell: {', '.join(few[:20])}.")
    tell(f"Learned {len(model.categories_)} categories from {len(examples.texts):,} documents.")
    if method:
        method.apply(model)
    if collection:
        with read_documents(collection, text, warn=warn) as (_, documents):
            kept = [(each.text, each.id) for each in documents if each.text.strip()]
        model.index([text for text, _ in kept], ["" if id is None else id for _, id in kept])
    return model


def _in_table(source: str | Path, text: str, label: str, warn: Warn) -> Examples:
    with read_documents(source, text, label, warn=warn) as (table, documents):
        examples = examples_in(documents, table.require(label))
    if not examples.texts:
        raise AskanceError(f"No row of {table.name} has both a text and a `{label}`.")
    return examples


def _in_folder(folder: Path, label: str, warn: Warn) -> Examples:
    if label.lower() != "folder":
        raise AskanceError(
            f"{folder} is a folder, so it has no column {label!r}. "
            "To take its subfolders as the categories, give --label folder."
        )
    examples = examples_under(folder, warn)
    if not examples.texts:
        raise AskanceError(f"{folder} needs a subfolder of documents for each category.")
    return examples
