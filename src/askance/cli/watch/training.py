"""`askance watch train`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from askance.cli import options
from askance.cli.console import say
from askance.cli.watch import assignments, explaining, methods
from askance.cli.watch.labelled import train_on_labels
from askance.errors import AskanceError


def train(
    table: assignments.Examples,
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
    method: methods.Method = None,
    select: methods.Select = None,
    depth: methods.Depth = None,
    siblings: methods.Siblings = None,
    relations: methods.Relations = None,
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
    from askance.watch.storage import save_model

    for_assignment: dict[str, object]
    for_assignment = {"--on-topic": on_topic, "--off-topic": off_topic, "--area": area}
    for_assignment |= {"--ontology": ontology, "--names": names, "--spacy": spacy}
    for_assignment |= {"--all-on-topic": all_on_topic, "--area-level": area_level != "country"}
    for name, value in for_assignment.items():
        options.at_most_one({"--label": label, name: value})
    if not label:
        for_searches = (taxonomy, embeddings, embedding_model, method, select, depth, collection)
        if any(for_searches) or siblings or relations:
            raise AskanceError("Those options are for searches, and need --label COLUMN.")
        from askance.watch.knowledge import FrameReader

        reader = FrameReader(ontology or (), level=area_level, names=names, spacy=spacy)
        examples = assignments.examples_in(table, text, on_topic, off_topic, all_on_topic)
        save_model(assignments.train_on_examples(examples, reader, area), out)
        say(f"Saved {out}.")
        return
    source = str(embedding_model.resolve()) if embedding_model else DEFAULT if embeddings else None
    model = train_on_labels(table, text, label, taxonomy, source, offline)
    methods.choose(
        model, method, selection=select, depth=depth, siblings=siblings, relations=relations
    )
    methods.index_collection(model, collection, text)
    save_model(model, out)
    say(f"Saved {out}.")
