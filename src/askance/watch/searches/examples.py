"""Labelled documents, from a table or from a folder of folders."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from askance.files.documents import Document, labels_of
from askance.files.office import read_folder
from askance.files.values import is_missing


class Examples(NamedTuple):
    texts: list[str]
    labels: list[str]
    ids: list[Any]
    left_out: int  # Rows with no text or no label.


def examples_in(documents: Iterable[Document], column: str) -> Examples:
    """A document with a list of labels is an example of each. "Food, drink" is one label."""
    documents = list(documents)
    texts, labels, ids, left_out = [], [], [], 0
    for document, names in zip(documents, labels_of(documents, column), strict=True):
        cell = document.row.cells.get(column)
        if isinstance(cell, str) and len(names) > 1 and not _is_list(cell):
            names = [] if is_missing(cell) else [cell.strip()]
        names = names if document.text.strip() else []
        left_out += not names
        texts += [document.text] * len(names)
        ids += [document.id] * len(names)
        labels += names
    return Examples(texts, labels, ids, left_out)


def examples_under(folder: Path, warn: Callable[[str], None]) -> Examples:
    """A file's label is the folder that it lies in, such as "Sports/Golf". Its id is its path."""
    texts, labels, ids = [], [], []
    for place, text in read_folder(folder, warn):
        if label := place.rpartition("/")[0]:
            texts.append(text)
            labels.append(label)
            ids.append(place)
        else:
            warn(f"{place} is left out: it is in no category's folder.")
    return Examples(texts, labels, ids, 0)


def _is_list(cell: str) -> bool:
    return cell.startswith("[") or ";" in cell or "|" in cell
