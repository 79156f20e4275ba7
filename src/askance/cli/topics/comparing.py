"""`askance topics over-time`, `by-group` and `sweep`"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import ProgressBar, say, warnings
from askance.cli.printing import print_table, say_written, write_picture
from askance.cli.topics.arguments import Model, text_rules
from askance.errors import AskanceError
from askance.files.output import Format, open_writer

if TYPE_CHECKING:
    from askance.text.corpus import Corpus
    from askance.topics import TextRules, TopicModel
    from askance.topics.selection import TopicCountScores
    from askance.topics.summaries import TopicsByGroup, TopicsOverTime

    _Results = TopicsOverTime | TopicsByGroup | TopicCountScores

_LEADING, _WORTH_SHOWING = 3, 0.05
_COUNTS = re.compile(r"(\d{1,5})(?:[-:](\d{1,5})(?::([1-9]\d{0,4}))?)?")


class _Output(NamedTuple):
    format: Format
    out: Path | None
    chart: Path | None


def _output(
    chart: options.Picture = None,
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
) -> _Output:
    options.check_picture(chart)
    return _Output(options.output_format(json, csv, out), out, chart)


@taking(output=_output)
def over_time(
    model: Model,
    table: options.Documents,
    *,
    date: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column of dates. By default, `date` or its like."),
    ] = None,
    period: options.Period = None,
    date_order: options.DateOrder = None,
    text: options.DocumentText = "text",
    output: _Output,
    threads: options.Threads = None,
) -> None:
    """Give each topic's share in each period."""
    from askance.files.posts.layouts import DATES

    fitted, corpus, dates = _read(model, threads, table, text, [date] if date else DATES, "--date")
    _write(fitted.over_time(dates, corpus, period=period, date_order=date_order), "period", output)


@taking(output=_output)
def by_group(
    model: Model,
    table: options.Documents,
    *,
    group: Annotated[str, Option(metavar="COLUMN", help="The column that names the groups.")],
    text: options.DocumentText = "text",
    output: _Output,
    threads: options.Threads = None,
) -> None:
    """Give each topic's share in each group of documents."""
    fitted, corpus, groups = _read(model, threads, table, text, [group], "--group")
    _write(fitted.by_group(groups, corpus), "group", output)


@taking(rules=text_rules, output=_output)
def sweep(
    table: options.Documents,
    *,
    topics: Annotated[
        list[str] | None,
        Option("-k", metavar="N,...", help="Numbers of topics, as 5,10,20 or FIRST:LAST:STEP."),
    ] = None,
    held_out: Annotated[
        float, Option(metavar="SHARE", help="The share of the documents to test on.")
    ] = 0.2,
    text: options.DocumentText = "text",
    rules: "TextRules",
    output: _Output,
    threads: options.Threads = None,
    seed: options.Seed = 0,
) -> None:
    """Compare numbers of topics, by coherence and held-out likelihood."""
    from askance.files.documents import read_documents
    from askance.topics import selection

    counts = sorted(set(_counts(topics))) if topics else selection.USUAL_COUNTS
    with (
        ProgressBar("Fitting") as bar,
        warnings() as warn,
        read_documents(table, text, warn=warn) as (_, documents),
    ):
        scores = selection.sweep(
            documents, counts, held_out=held_out, text_rules=rules, threads=threads,
            random_state=seed,
            on_fit=lambda k: bar.update(counts.index(k) / len(counts), f"{k:,} topics"),
        )  # fmt: skip
    if output.format == "table" and not output.out:
        print_table(scores, places=3)
        write_picture(output.chart, scores.plot)
    else:
        _write(scores, "k", output)
    likeliest = scores.best("held_out_log_likelihood")
    say(f"Coherence is highest with -k {scores.best()}, and held-out likelihood with {likeliest}.")


def _counts(given: list[str]) -> Iterator[int]:
    for entry in options.names_in(given):
        found = _COUNTS.fullmatch(entry)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise AskanceError(f"-k takes numbers, as 5,10,20 or 10:50:10, and not {entry!r}.")
        yield from range(int(found[1]), int(found[2] or found[1]) + 1, int(found[3] or 1))


def _read(
    path: Path, threads: int | None, source: str, text: str, names: Sequence[str], option: str
) -> tuple["TopicModel", "Corpus", list[Any]]:
    """The model, the documents, and their cells in the first of these columns that they have."""
    from askance.files.documents import Document, read_documents
    from askance.topics import load_model

    model = load_model(path).set_params(threads=threads)
    cells: list[Any] = []
    with warnings() as warn, read_documents(source, text, *names, warn=warn) as (table, documents):
        found = next((name for name in names if name in table.columns), names[0])
        try:
            column = table.require(found)
        except AskanceError as error:
            raise AskanceError(f"{error} Or name another with {option}.") from None

        def noted(document: Document) -> Document:
            cells.append(None if document.row.error else document.row.cells.get(column))
            return document

        corpus = model.encode(map(noted, documents))
    if missing := cells.count(None):
        say(f"Left out {missing:,} of {len(cells):,} documents, which have no {column!r}.")
    return model, corpus, cells


def _write(results: "_Results", key: str, output: _Output) -> None:
    is_wide = output.format == "table" and "topic" in results[0]
    rows = list(_leading_topics(results, key)) if is_wide else results
    with open_writer(output.out, output.format, list(rows[0])) as writer:
        writer.write(rows)
    say_written(len(rows), output.out)
    write_picture(output.chart, results.plot)


def _leading_topics(rows: Sequence[dict[str, Any]], key: str) -> Iterator[dict[str, Any]]:
    """One line for each period or group, since a terminal has no room for every topic."""
    for value, own in groupby(rows, itemgetter(key)):
        first, *rest = sorted(own, key=lambda row: -(row["share"] or 0))[:_LEADING]
        shown = [first, *(row for row in rest if (row["share"] or 0) >= _WORTH_SHOWING)]
        topics = [f"{r['topic']} {r['name']} ({r['share']:.0%})" for r in shown if r["documents"]]
        yield {key: str(value), "documents": first["documents"], "topics": topics}
