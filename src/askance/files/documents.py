"""A table's rows as documents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from askance.errors import AskanceError, Warn, warn_user
from askance.files.frames import table_of
from askance.files.rows import column_name
from askance.files.tables import Row, Table, open_table
from askance.files.values import is_missing

TEXTS = ("text", "body", "selftext")  # Where a document's text is sought, best first.
_LIKE_TEXT = re.compile(
    r"(.*[ _.-])?(text|body|content|description|abstract|summary|message|comment|review)"
)
# Chinese, Japanese and Thai have no spaces, so there two characters count as a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?<!\S)[^\W\d_]{2}")
_PROSE_WORDS, _ROWS_SEEN = 5, 200
_BETWEEN_LABELS = re.compile(r"[;|,]")
_NAMES = {"none", "unknown"}  # Elsewhere these mark a missing value.


class Document(NamedTuple):
    text: str  # The title, if any, and then the text.
    id: Any
    row: Row

    @property
    def line(self) -> int | str:
        return self.row.reference

    def record(self) -> dict[str, Any]:
        """The start of this document's line of results."""
        record = {} if self.id is None else {"id": self.id}
        if self.row.error:
            record["error"] = f"{self.row.place}: {self.row.error}"
        return record


@contextmanager
def open_documents(
    source: Any, column: str = "text", *further: str
) -> Iterator[tuple[Table, Iterator[Document]]]:
    """`source` is a pandas frame, or anything that holds posts. A plain file has one document a
    line, and a table of titles alone needs no `text`."""
    from askance.files.posts.layouts import OTHER_TEXTS, Columns, Layout  # It imports this module.

    with _open(source, column, further) as table:
        texts, title, id = [*TEXTS, "title"] if column == "text" else [column], "title", "id"
        if column == "text" and not {*TEXTS} & {*table.columns}:  # Such as an export of tickets.
            layout = Layout.of(free := {*table.columns} - {*map(column_name, further)}, Columns())
            title, id = layout.title[0], layout.id[0]
            texts = [*TEXTS, *(name for name in OTHER_TEXTS if name in free), title]
        found = table.require(*texts)
        if found == title and column == "text":
            check_titles_alone(table, [title, *further])
        columns = dict.fromkeys([title, found])
        yield table, (_document(row, columns, id) for row in table)


def _open(source: Any, column: str, further: Sequence[str]) -> AbstractContextManager[Table]:
    from askance.files.posts.exports import is_export, open_export
    from askance.files.posts.layouts import HEADINGS

    if not isinstance(source, str | PathLike):
        return nullcontext(table_of(source))
    if str(source) != "-" and is_export(Path(source), column):
        return open_export(Path(source), column, further)
    return open_table(str(source), expect=[*HEADINGS, *further], plain=column, prose=True)


@contextmanager
def read_documents(
    source: Any, text: str, *further: str, warn: Warn = warn_user
) -> Iterator[tuple[Table, Iterator[Document]]]:
    """A damaged row draws a warning, and stays as an empty document."""

    def checked(document: Document) -> Document:
        if problem := document.record().get("error"):
            warn(f"{table.name}, {problem}.")
        return document

    with open_documents(source, text, *further) as (table, documents):
        yield table, map(checked, documents)


def is_table(source: Any) -> bool:
    """Whether this is a file's name or a pandas frame, and not documents or counts of words."""
    if hasattr(source, "itertuples"):
        return any(dtype.kind not in "biuf" for dtype in source.dtypes)
    return isinstance(source, str | PathLike)


def check_titles_alone(table: Table, used: Collection[str]) -> None:
    """Refuse a table with no `text`, if a column not yet `used` seems to hold it."""
    first = table.opening[:_ROWS_SEEN]
    known = {"id", "title", *map(column_name, used)}
    others = (name for name in table.columns if name not in known)
    refuse_unread_text(table, (name for name in others if _holds_prose(name, first)))


def refuse_unread_text(table: Table, likely_columns: Iterator[str]) -> None:
    if name := next(likely_columns, None):
        raise AskanceError(
            f"{table.name} has no column `text`, and {name!r} seems to hold the text. "
            "Name it with --text, or read only the titles with --text title."
        )


def is_name_of_text(column: str) -> bool:
    return bool(_LIKE_TEXT.fullmatch(column))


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


def _document(row: Row, columns: Iterable[str], id: str) -> Document:
    parts = [] if row.error else [str(row.cells[name]) for name in columns if name in row.cells]
    return Document("\n".join(parts), row.cells.get(id), row)


def _holds_prose(name: str, rows: Sequence[Row]) -> bool:
    cells = (row.cells.get(name) for row in rows)
    words = [len(_WORD.findall(cell[:1000])) for cell in cells if isinstance(cell, str)]
    if is_name_of_text(name):
        return any(words)
    return sum(words) >= _PROSE_WORDS * max(len(words), 1)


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
