"""What `fit` and `label` both start from."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from askance.cli.console import warnings

if TYPE_CHECKING:
    from askance.concepts.phrases.lexicon import Lexicon

Seeds = Annotated[
    list[str] | None,
    Option("--concept", "-c", metavar="'NAME: SEED, SEED'", help="A concept with a few phrases."),
]
Files = Annotated[
    list[Path] | None, Option("--concepts", metavar="FILE", help="Concepts in a TOML file.")
]
Label = Annotated[
    str | None,
    Option(metavar="COLUMN", help="The documents' concepts. By default, `concepts` if it exists."),
]


def read_labelled(
    source: str, text: str, label: str | None, lexicons: list["Lexicon"]
) -> tuple[list[str], list[list[str] | None]]:
    from askance.concepts.labelling.inputs import labelled
    from askance.files.documents import read_documents

    with (
        warnings() as warn,
        read_documents(source, text, label or "concepts", warn=warn) as (table, documents),
    ):
        return labelled(table, documents, label, lexicons)
