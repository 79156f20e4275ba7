"""`askance topics show`, `report`, `apply` and `perplexity`"""

from collections.abc import Iterable
from functools import partial
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from askance.cli import options
from askance.cli.console import warnings
from askance.cli.printing import print_json, print_table, say_written, write_page, write_picture
from askance.cli.topics.arguments import Model
from askance.errors import AskanceError
from askance.files.output import SHEETS, open_writer
from askance.files.terminal import printable

if TYPE_CHECKING:
    from askance.topics import Topic

_WORTH_SHOWING = 0.05


def show(
    model: Model,
    topics: Annotated[
        list[str] | None, Argument(metavar="[TOPIC]...", help="Ids or names; by default, all.")
    ] = None,
    words: Annotated[int, Option(min=1, metavar="N", help="Words for each topic.")] = 10,
    documents: Annotated[int, Option(min=0, metavar="N", help="Documents for each topic.")] = 2,
    chart: options.Picture = None,
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
) -> None:
    """List topics with their words, coherence and typical documents."""
    from askance.topics import load_model
    from askance.topics.guide_file import topic_key
    from askance.topics.summaries import TopicSummary

    options.check_picture(chart)
    format, fitted = options.output_format(json, csv, out), load_model(model)
    found = fitted.topics(words, documents)
    found = [found[fitted.state_.column(topic_key(topic))] for topic in topics or ()] or found
    write_picture(chart, TopicSummary(found).plot)
    if format == "table" and not out:
        print_topics(found)
        return
    records = [vars(topic) for topic in found]
    if format != "jsonl":
        records = [{**each, "documents": [d.id for d in each["documents"]]} for each in records]
    columns = ["id", "name", "share", "coherence", "words", "documents"]
    with open_writer(out, format, columns) as writer:
        writer.write(records)
    say_written(len(records), out)


def print_topics(topics: Iterable["Topic"]) -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    console = Console(highlight=False)
    for topic in topics:
        title = printable(f"{topic.id} {topic.name or ''}".strip())
        coherence = "" if topic.coherence is None else f", coherence {topic.coherence:.2f}"
        console.print(Text.assemble((f"Topic {title}", "bold"), f"  {topic.share:.1%}{coherence}"))
        words = Text(printable(", ".join(topic.words)) or "(empty)")
        console.print(Padding(words, (0, 0, 0, 2), expand=False))
        for document in topic.documents:
            line = Text(printable(f"  [{document.id}] {document.excerpt}"), "dim")
            console.print(line, no_wrap=True, overflow="ellipsis")
        console.line()


def report(
    model: Model,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="By default, the model's name with .html.")
    ] = None,
) -> None:
    """Write one HTML page with a topic map, words, documents and the convergence curve."""
    from askance.topics import load_model
    from askance.topics.report import render_report

    fitted, out = load_model(model), out or model.with_suffix(".html")
    write_page(out, render_report(fitted, f"Topics of {model.name}"))


def apply(
    model: Model,
    table: options.Documents,
    text: options.DocumentText = "text",
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    threads: options.Threads = None,
) -> None:
    """Give each document's topic shares."""
    from askance.cli.documents import write_results
    from askance.topics import load_model
    from askance.topics.results import describe

    format = options.output_format(json, csv, out)
    fitted = load_model(model).set_params(threads=threads)
    names, labels = fitted.topic_names_, ["labels"] * bool(fitted.state_.label_topics)
    headings = [f"topic {id} {names.get(id, '')}".strip() for id in fitted.topic_ids_]
    # Describing the topics reads the whole training corpus, and only the table shows their words.
    described = fitted.topics(2, 0) if format == "table" else []
    captions = [f"{topic.id} {topic.name or ' '.join(topic.words)}" for topic in described]

    def flat(record: dict[str, Any]) -> dict[str, Any]:
        if "error" in record or record["no_evidence"]:
            return record | {"topics": record.get("error", "no evidence: it has no known words")}
        shares = record["topics"].tolist()
        if format in SHEETS:
            return record | dict(zip(headings, shares, strict=True))
        first, *rest = sorted(zip(shares, captions, strict=True), reverse=True)[:3]
        shown = [first, *(each for each in rest if each[0] >= _WORTH_SHOWING)]
        return record | {"topics": [f"{caption} ({share:.0%})" for share, caption in shown]}

    columns = [*labels, "topics"]
    if format in SHEETS:
        columns = ["tokens", "no_evidence", "topic", "name", *labels, *headings, "error"]
    write_results(table, text, out, format, columns, partial(map, partial(describe, fitted)), flat)


def perplexity(
    model: Model,
    table: options.Documents,
    text: options.DocumentText = "text",
    json: options.Json = False,
    threads: options.Threads = None,
) -> None:
    """Measure how well a model predicts unseen documents. Lower is better."""
    from askance.files.documents import read_documents
    from askance.topics import load_model

    fitted = load_model(model).set_params(threads=threads)
    with warnings() as warn, read_documents(table, text, warn=warn) as (_, documents):
        corpus = fitted.encode(documents)
    if isnan(value := fitted.perplexity(corpus)):
        raise AskanceError("These documents have too few words that the model knows.")
    record = {"documents": len(corpus), "tokens": len(corpus.words), "perplexity": value}
    (print_json if json else print_table)([record])
