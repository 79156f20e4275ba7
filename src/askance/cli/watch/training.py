"""`askance watch train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import ProgressBar, say, warnings
from askance.cli.watch import assignments, explaining, methods
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.watch.searches.methods import Method


@taking(method=methods.method_of)
def train(
    table: assignments.Examples,
    *,
    out: options.Out,
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="Learn these categories, to judge searches.")
    ] = None,
    taxonomy: Annotated[
        Path | None, Option(metavar="FILE", help="The categories' parents: JSON, YAML or a table.")
    ] = None,
    text: options.DocumentText = "text",
    embeddings: options.Embeddings = False,
    embedding_model: options.EmbeddingModel = None,
    offline: options.Offline = False,
    method: "Method",
    collection: methods.Collection = None,
    on_topic: assignments.OnTopic = None,
    off_topic: assignments.OffTopic = None,
    all_on_topic: assignments.AllOnTopic = False,
    area: assignments.Areas = None,
    ontology: explaining.Ontologies = None,
    area_level: explaining.Level = "country",
    names: explaining.Names = None,
    spacy: explaining.Spacy = None,
) -> None:
    """Learn categories with --label, or else one assignment from the documents expected of it."""
    from askance.concepts.embeddings import DEFAULT
    from askance.watch.searches.training import train_on_labels
    from askance.watch.storage import save_model

    for_assignment: dict[str, object]
    for_assignment = {"--on-topic": on_topic, "--off-topic": off_topic, "--area": area}
    for_assignment |= {"--ontology": ontology, "--names": names, "--spacy": spacy}
    for_assignment |= {"--all-on-topic": all_on_topic, "--area-level": area_level != "country"}
    for name, value in for_assignment.items():
        options.at_most_one({"--label": label, name: value})
    if not label:
        if any((taxonomy, embeddings, embedding_model, *method, collection)):
            raise AskanceError("Those options are for searches, and need --label COLUMN.")
        from askance.watch.knowledge import FrameReader

        reader = FrameReader(ontology or (), level=area_level, names=names, spacy=spacy)
        examples = assignments.examples_in(table, text, on_topic, off_topic, all_on_topic)
        save_model(assignments.train_on_examples(examples, reader, area), out)
        say(f"Saved {out}.")
        return
    source = str(embedding_model.resolve()) if embedding_model else DEFAULT if embeddings else None
    with warnings() as warn, ProgressBar("Training"):
        model = train_on_labels(
            table, label, text=text, taxonomy=taxonomy, embeddings=source, offline=offline,
            method=method, collection=collection, tell=say, warn=warn,
        )  # fmt: skip
    save_model(model, out)
    say(f"Saved {out}.")
