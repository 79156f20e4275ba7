"""`askance watch train`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from askance.cli import options
from askance.cli.console import say
from askance.cli.watch.labelled import train_on_labels
from askance.errors import AskanceError


def train(
    table: options.Documents,
    out: options.Out,
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="Learn these categories, to judge searches.")
    ] = None,
    taxonomy: Annotated[
        Path | None, Option(metavar="FILE", help="The categories' parents: JSON, YAML or a table.")
    ] = None,
    text: options.DocumentText = "text",
    embeddings: Annotated[
        bool, Option("--embeddings", help="Add sentence embeddings: better, but far slower.")
    ] = False,
    embedding_model: Annotated[
        Path | None, Option(metavar="FOLDER", help="Add them from this ONNX model.")
    ] = None,
    offline: Annotated[
        bool, Option("--offline", help="Never download the embedding model.")
    ] = False,
) -> None:
    """Learn categories from labelled documents."""
    from askance.concepts.embeddings import DEFAULT
    from askance.watch.storage import save_model

    options.protect_inputs(out, table, taxonomy)
    if not label:
        raise AskanceError("Name the column of categories with --label COLUMN.")
    source = str(embedding_model.resolve()) if embedding_model else DEFAULT if embeddings else None
    save_model(train_on_labels(table, text, label, taxonomy, source, offline), out)
    say(f"Saved {out}.")
