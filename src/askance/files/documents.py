"""A table's rows as documents."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from askance.errors import AskanceWarning
from askance.files.tables import Row, Table, open_table
from askance.files.values import is_missing

_BETWEEN_LABELS = re.compile(r"[;|,]")
_NAMES = {"none", "unknown"}  # Elsewhere these mark a missing value.


class Document(NamedTuple):
    text: str  # The title, if any, and then the text.
    id: Any
    row: Row

    def record(self) -> dict[str, Any]:
        """The start of this document's line of results."""
        record = {} if self.id is None else {"id": self.id}
        if self.row.error:
            record["error"] = f"line {self.row.line}: {self.row.error}"
        return record


@contextmanager
def open_documents(
    source: str | Path, column: str = "text", *further: str
) -> Iterator[tuple[Table, Iterator[Document]]]:
    """A plain file has one document a line. A table of titles alone needs no `text`."""
    with open_table(source, expect=["title", "id", *further], plain=column, prose=True) as table:
        wanted, column = column, table.require(column, *["title"] * (column == "text"))
        if wanted == "text" != column and len(table.columns) > 1 + ("id" in table.columns):
            message = f"{table.name} has no `text`, so only titles are read. --text names another."
            warnings.warn(message, AskanceWarning, stacklevel=3)
        columns = dict.fromkeys(["title", column])
        yield table, (_document(row, columns) for row in table)


def labels_of(
    documents: Iterable[Document], column: str, known: Iterable[Any] = ()
) -> list[list[Any]]:
    """Each document's labels. Spelling follows a `known` label, or else the commonest use."""
    written = [_labels_in(document.row.cells.get(column)) for document in documents]
    uses = Counter(label for labels in written for label in labels)
    spelling = {label_key(label): label for label, _ in reversed(uses.most_common())}
    spelling |= {label_key(str(label)): label for label in known}
    return [list({spelling[label_key(label)]: 0 for label in labels}) for labels in written]


def label_key(label: str) -> str:
    """What is the same in all ways of typing one label."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().rstrip(".").split())


def _document(row: Row, columns: Iterable[str]) -> Document:
    parts = [] if row.error else [str(row.cells[name]) for name in columns if name in row.cells]
    return Document("\n".join(parts), row.cells.get("id"), row)


def _labels_in(cell: Any) -> list[str]:
    if isinstance(cell, str):
        # pandas saves a list as ['a', 'b'].
        is_list = cell.startswith("[") and cell.endswith("]")
        parts = _BETWEEN_LABELS.split(cell[1:-1] if is_list else cell)
        cell = [part.strip(" '\"") for part in parts] if is_list else parts
    items = cell if isinstance(cell, list | dict) else [cell]
    spelled = (f"{item:.15g}" if isinstance(item, float) else item for item in items)
    labels = [str(item).strip() for item in spelled if item is not None]
    return [label for label in labels if not is_missing(label) or label.lower() in _NAMES]
