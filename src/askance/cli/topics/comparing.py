"""`askance topics over-time`, `by-group` and `sweep`"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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

_LEADING, _WORTH_SHOWING = 3, 0.05
_COUNTS = re.compile(r"(\d{1,5})(?:[-:](\d{1,5})(?::([1-9]\d{0,4}))?)?")


def over_time(
    model: Model,
    table: options.Documents,
    date: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column of dates. By default, `date` or its like."),
    ] = None,
    period: options.Period = None,
    date_order: options.DateOrder = None,
    chart: options.Picture = None,
    text: options.DocumentText = "text",
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    threads: options.Threads = None,
) -> None:
    """Give each topic's share in each period."""
    from askance.files.posts.layouts import DATES
    from askance.topics import load_model

    options.check_picture(chart)
    format = options.output_format(json, csv, out)
    fitted = load_model(model).set_params(threads=threads)
    corpus, dates = _read(fitted, table, text, [date] if date else DATES, "--date")
    rows = fitted.over_time(dates, corpus, period=period, date_order=date_order)
    _write(rows, "period", format, out)
    write_picture(chart, rows.plot)


def by_group(
    model: Model,
    table: options.Documents,
    group: Annotated[str, Option(metavar="COLUMN", help="The column that names the groups.")],
    chart: options.Picture = None,
    text: options.DocumentText = "text",
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    threads: options.Threads = None,
) -> None:
    """Give each topic's share in each group of documents."""
    from askance.topics import load_model

    options.check_picture(chart)
    format = options.output_format(json, csv, out)
    fitted = load_model(model).set_params(threads=threads)
    corpus, groups = _read(fitted, table, text, [group], "--group")
    rows = fitted.by_group(groups, corpus)
    _write(rows, "group", format, out)
    write_picture(chart, rows.plot)


@taking(rules=text_rules)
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
    chart: options.Picture = None,
    text: options.DocumentText = "text",
    rules: "TextRules",
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    threads: options.Threads = None,
    seed: options.Seed = 0,
) -> None:
    """Compare numbers of topics, by coherence and held-out likelihood."""
    from askance.files.documents import read_documents
    from askance.topics import selection

    options.check_picture(chart)
    format = options.output_format(json, csv, out)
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
    if format == "table" and not out:
        print_table(scores, places=3)
    else:
        _write(scores, "k", format, out)
    write_picture(chart, scores.plot)
    likeliest = scores.best("held_out_log_likelihood")
    say(f"Coherence is highest with -k {scores.best()}, and held-out likelihood with {likeliest}.")


def _counts(given: list[str]) -> Iterator[int]:
    for entry in options.names_in(given):
        found = _COUNTS.fullmatch(entry)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise AskanceError(f"-k takes numbers, as 5,10,20 or 10:50:10, and not {entry!r}.")
        yield from range(int(found[1]), int(found[2] or found[1]) + 1, int(found[3] or 1))


def _read(
    model: "TopicModel", source: str, text: str, names: Sequence[str], option: str
) -> tuple["Corpus", list[Any]]:
    """The documents, and their cells in the first of these columns that the table has."""
    from askance.files.documents import Document, read_documents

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
    return corpus, cells


def _write(rows: Sequence[dict[str, Any]], key: str, format: Format, out: Path | None) -> None:
    if format == "table" and "topic" in rows[0]:
        rows = list(_leading_topics(rows, key))
    with open_writer(out, format, list(rows[0])) as writer:
        writer.write(rows)
    say_written(len(rows), out)


def _leading_topics(rows: Sequence[dict[str, Any]], key: str) -> Iterator[dict[str, Any]]:
    """One line for each period or group, since a terminal has no room for every topic."""
    for value, own in groupby(rows, itemgetter(key)):
        first, *rest = sorted(own, key=lambda row: -(row["share"] or 0))[:_LEADING]
        shown = [first, *(row for row in rest if (row["share"] or 0) >= _WORTH_SHOWING)]
        topics = [f"{r['topic']} {r['name']} ({r['share']:.0%})" for r in shown if r["documents"]]
        yield {key: str(value), "documents": first["documents"], "topics": topics}
