"""Example documents, from a table or from folders."""

from pathlib import Path
from typing import NamedTuple

from askance.errors import AskanceError, Warn
from askance.files.answers import answer_in
from askance.files.documents import open_documents
from askance.files.office import read_folder
from askance.files.values import is_missing

MOST_EXAMPLES = 20_000
_MARKS = {"on_topic", "ontopic", "off_topic", "relevant", "label", "labels", "category", "class"}


class Example(NamedTuple):
    name: str
    text: str
    on_topic: bool


def read_examples(
    source: str,
    warn: Warn,
    *,
    on_topic: str | None = None,
    off_topic: str | None = None,
    text: str = "text",
    all_on: bool = False,
) -> list[Example]:
    """`on_topic` is a column of the table; without it, all of `source` is on-topic.

    A table that seems to have labels, none of them named, is refused unless it is `all_on`.
    `off_topic` is a further table or folder. Where it lies within `source`, it is only off-topic.
    """
    if not off_topic:
        return _read(source, warn, text, on_topic, True, doubt=not all_on)
    if Path(source).resolve() == Path(off_topic).resolve():
        raise AskanceError(f"{source} cannot be both on-topic and off-topic.")

    def outside(examples: list[Example], folder: str, other: str) -> list[Example]:
        outer, inner = Path(folder).resolve(), Path(other).resolve()
        nested = inner.is_relative_to(outer)
        return [e for e in examples if not (nested and (outer / e.name).is_relative_to(inner))]

    return [
        *outside(_read(source, warn, text, on_topic, True), source, off_topic),
        *outside(_read(off_topic, warn, text, None, False), off_topic, source),
    ]


def _read(
    source: str, warn: Warn, text: str, column: str | None, side: bool, *, doubt: bool = False
) -> list[Example]:
    examples: list[Example] = []

    def add(name: str, text: str, on_topic: bool) -> None:
        if len(examples) == MOST_EXAMPLES:
            raise AskanceError(f"{source} has more than {MOST_EXAMPLES:,} documents. Use a sample.")
        examples.append(Example(name, text, on_topic))

    if Path(source).is_dir():
        if column:
            raise AskanceError(
                f"{source} is a folder, so it has no column {column!r}. "
                "Put off-topic documents in a second folder, and name it with --off-topic."
            )
        for name, content in read_folder(Path(source), warn):
            add(name, content, side)
    else:
        with open_documents(source, text, *filter(None, [column])) as (table, documents):
            column = column and table.require(column)
            if doubt and not column and (marks := _MARKS.intersection(table.columns)):
                raise AskanceError(
                    f"{table.name} has the column {min(marks)!r}. Name it with --on-topic if it "
                    "says yes or no, or train with --label if it holds categories. "
                    "To ignore it, add --all-on-topic."
                )
            for document in documents:
                place = f"{document.row.place}"
                cell = document.row.cells.get(column) if column else side
                answer = answer_in(cell)
                if document.row.error or not document.text.strip():
                    warn(f"{table.name}, {place} is left out: {document.row.error or 'no text'}.")
                elif answer is not None:
                    add(place if document.id is None else str(document.id), document.text, answer)
                elif is_missing(cell):
                    warn(f"{table.name}, {place} is left out: {column!r} is blank.")
                else:
                    raise AskanceError(
                        f"{table.name}, {place}: {str(cell)[:40]!r} in {column!r} is neither yes "
                        "nor no. Write yes or no, true or false, 1 or 0, or on or off."
                    )
    if not examples:
        raise AskanceError(f"{source} has no document that can be used.")
    return examples
