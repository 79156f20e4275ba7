"""`askance concepts fit`"""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from askance.cli import options
from askance.cli.concepts import arguments
from askance.cli.console import ProgressBar, say
from askance.errors import AskanceError
from askance.files.output import open_writer
from askance.files.terminal import printable

if TYPE_CHECKING:
    from askance.concepts.learning import Fitted

_MOST_PROPOSALS = 5


def fit(
    table: options.Documents,
    out: options.Out,
    concept: arguments.Seeds = None,
    concepts: arguments.Files = None,
    label: arguments.Label = None,
    answers: Annotated[
        Path | None, Option(metavar="FILE", help="From `askance concepts label`.")
    ] = None,
    claims: Annotated[
        bool, Option("--claims", help="Count what is asserted, and not what is only asked about.")
    ] = False,
    embeddings: options.Embeddings = False,
    embedding_model: options.EmbeddingModel = None,
    offline: options.Offline = False,
    text: options.DocumentText = "text",
    threads: options.Threads = None,
    seed: options.Seed = 0,
    json: options.Json = False,
) -> None:
    """Learn concepts from a few seed phrases, from labelled documents, or from both."""
    from askance.concepts import save_model
    from askance.concepts.embeddings import DEFAULT, Embedder
    from askance.concepts.labelling import Journal, Legend
    from askance.concepts.labelling.inputs import answers_at, read_lexicons, renamed
    from askance.concepts.learning import ConceptLoop, fit_concepts

    if answers and not (answers := answers_at(answers)).exists():
        raise AskanceError(f"There is no file {answers}.")
    lexicons = read_lexicons(concepts, concept)
    embedder = None
    if embeddings or embedding_model:
        embedder = Embedder(str(embedding_model or DEFAULT), offline=offline)
    documents = arguments.read_labelled(table, text, label, lexicons)
    texts: Sequence[str] = documents[0]
    labels: Sequence[Sequence[str] | None] = documents[1]
    journal = answers and Journal(answers, Legend(texts))
    if journal:
        lexicons, labels = renamed(journal, lexicons, labels)
        journal.respell(
            [*(name for one in lexicons for name in one.concepts), *chain(*filter(None, labels))]
        )
        texts, labels = journal.apply(texts, labels)
    if not (lexicons or any(labels) or journal):
        raise AskanceError("Name the concepts with --concept, or their column with --label.")
    with ProgressBar("Training") as bar:
        loop = ConceptLoop(threads=threads, seed=seed)
        fitted = fit_concepts(
            texts, labels, lexicons,
            answers=journal.topic_answers() if journal else (),
            claims=claims, embedder=embedder, loop=loop,
            on_round=lambda _: bar.update(None, f"after round {len(loop.history)}"),
        )  # fmt: skip
    save_model(fitted.model, out)
    _print_concepts(fitted, json)
    rule = " Each label named one concept, so each text will get one." * fitted.model.exclusive
    say(f"Saved {out}.{rule}")


def _print_concepts(fitted: "Fitted", json: bool) -> None:
    records = fitted.summary()
    proposals = fitted.loop.proposals()[:_MOST_PROPOSALS]
    with open_writer(None, "jsonl" if json else "table", list(records[0])) as writer:
        writer.write(records)
        if json:
            writer.write({"proposal": topic.words, "share": topic.share} for topic in proposals)
    if proposals and not json:
        print("\nThese themes fit no concept. To add one, name it with --concept:")
        for topic in proposals:
            print(printable(f"  {topic.share:4.0%}  {', '.join(topic.words[:8])}"))
