"""The concepts and documents that labelling and fitting start from."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from askance.concepts.labelling.journal import Journal
from askance.concepts.phrases.lexicon import Lexicon, read_lexicon, seeded
from askance.errors import AskanceError
from askance.files.documents import Document, labels_of
from askance.files.tables import Table
from askance.store.home import NOTE_ANSWERS, home


def read_lexicons(files: list[Path] | None, seeds: list[str] | None) -> list[Lexicon]:
    lexicons = [read_lexicon(path) for path in files or ()]
    for written in seeds or ():
        name, _, phrases = map(str.strip, written.partition(":"))
        if not name:
            raise AskanceError(f"Write a concept as 'name: seed, seed', and not {written!r}.")
        lexicons.append(
            seeded({name: [p.strip() for p in phrases.split(",") if p.strip()] or name})
        )
    return lexicons


def labelled(
    table: Table, documents: Iterable[Document], label: str | None, lexicons: list[Lexicon]
) -> tuple[list[str], list[list[str] | None]]:
    """An empty cell is unlabelled. `none`, or an empty list, says that no concept applies."""
    column, listed = table.require(label) if label else "concepts", list(documents)
    known = ["none", *(name for lexicon in lexicons for name in lexicon.concepts)]
    labels = [
        [name for name in names if name != "none"]
        if names or document.row.cells.get(column) in ([], "[]")
        else None
        for document, names in zip(listed, labels_of(listed, column, known), strict=True)
    ]
    if label and not any(labels):
        raise AskanceError(f"The column {label!r} of {table.name} holds no labels.")
    return [document.text for document in listed], labels


def answers_at(path: Path) -> Path:
    """The workbench's answers about notes go by their bare name, from any folder."""
    kept = home() / NOTE_ANSWERS
    return kept if path == Path(NOTE_ANSWERS) and not path.exists() and kept.exists() else path


def renamed(
    journal: Journal, lexicons: Sequence[Lexicon], labels: Sequence[Sequence[str] | None]
) -> tuple[list[Lexicon], list[Sequence[str] | None]]:
    """The given concepts, under the names that the answers now have for them."""
    named = [
        each._replace(concepts={journal.renamed(name): c for name, c in each.concepts.items()})
        for each in lexicons
    ]
    return named, [names and list(dict.fromkeys(map(journal.renamed, names))) for names in labels]
