"""Options that several commands share."""

import sys
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, confirm

from askance.cli.console import say, warnings
from askance.errors import AskanceError
from askance.files import periods
from askance.files.output import Format, format_of

if TYPE_CHECKING:
    from askance.sites import Checker
    from askance.store import database

Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Csv = Annotated[bool, Option("--csv", help="Print CSV.")]
Results = Annotated[
    Path | None, Option(metavar="FILE", help="Write a .csv, .jsonl, .parquet, .xlsx or .txt file.")
]
Out = Annotated[Path, Option(metavar="MODEL", help="Where to save the model.")]
SiteModel = Annotated[
    Path | None,
    Option(
        "--model", metavar="MODEL", help="From `askance model train`. By default, the built-in one."
    ),
]
Chart = Annotated[Path | None, Option(metavar="FILE", help="Draw the results in an .html file.")]
Picture = Annotated[
    Path | None, Option(metavar="FILE", help="Draw it in an .html, .png, .svg or .pdf file.")
]
Period = Annotated[
    periods.Period | None, Option(help="The step of time. By default, one that suits the dates.")
]
Offline = Annotated[bool, Option("--offline", help="Use no network.")]
Passive = Annotated[
    bool, Option("--passive", help="Look things up, but never contact the site itself.")
]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]
Embeddings = Annotated[
    bool, Option("--embeddings", help="Add sentence embeddings: better, but far slower.")
]
EmbeddingModel = Annotated[
    Path | None, Option(metavar="FOLDER", help="Take sentence embeddings from this ONNX model.")
]
Documents = Annotated[
    str, Argument(metavar="TABLE", help="Documents: a table with `text`, or one a line.")
]
DocumentText = Annotated[str, Option(metavar="COLUMN", help="The column that holds the text.")]
Threads = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Cores to use; by default, all. Results do not differ."),
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Do the work on this Dask scheduler's cluster.")
]
Seed = Annotated[
    int, Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same result.")
]
Comments = Annotated[
    list[str] | None,
    Option(metavar="TABLE", help="What visitors wrote: a table with `domain` and `text`."),
]
CommentText = Annotated[
    str, Option(metavar="COLUMN", help="The column that holds the comments' text.")
]
Concepts = Annotated[
    list[Path] | None, Option(metavar="FILE", help="Further concepts: TOML, or a fitted model.")
]
AsOf = Annotated[
    str | None, Option(metavar="DATE", help="Take ages, and comments, as of this day.")
]
DateOrder = Annotated[
    Literal["dmy", "mdy"] | None, Option(help="How to read a date such as 01/02/2024.")
]
Without = Annotated[
    list[str] | None,
    Option(metavar="NAME", envvar="ASKANCE_WITHOUT", help="Switch off a source or built-in list."),
]
With = Annotated[
    list[str] | None,
    Option("--with", metavar="SOURCE", envvar="ASKANCE_WITH", help="Switch on a source for now."),
]
Database = Annotated[
    str | None,
    Option(
        metavar="URL",
        envvar="ASKANCE_DATABASE",
        help="A PostgreSQL URL or a SQLite file. By default, a file in Askance's home.",
    ),
]


def checker_settings(
    concepts: list[Path] | None,
    without: list[str] | None,
    as_of: str | None = None,
    date_order: Literal["dmy", "mdy"] | None = None,
    model: Path | None = None,
) -> dict[str, Any]:
    from askance.sites import load_model
    from askance.sites.address.index import index_path

    settings = {"concepts": concepts or (), "without": names_in(without)}
    loaded = {"as_of": _day(as_of, date_order), "model": load_model(model) if model else None}
    if not index_path().exists():
        say("Indexing the lists of known sites. This happens once.")
    return {**settings, **loaded}


def build_checker(
    mode: str,
    comments: list[str] | None,
    text: str,
    date_order: Literal["dmy", "mdy"] | None,
    settings: dict[str, Any],
) -> "Checker":
    from askance.sites.jobs import Inputs, load_checker

    with warnings() as warn:
        inputs = Inputs(comments=comments or (), text=text, date_order=date_order)
        return load_checker(mode, inputs, warn, **settings)


def open_database(place: str | None, *, must_exist: bool = True) -> "closing[database.Database]":
    from askance.store import database

    return closing(database.Database(place, must_exist=must_exist))


def names_in(given: list[str] | None) -> list[str]:
    return [name for names in given or () for name in names.lower().replace(",", " ").split()]


def output_format(json: bool, csv: bool, out: Path | None) -> Format:
    at_most_one({"--json": json, "--csv": csv})
    if out and out.suffix.lower() in (".parquet", ".xlsx"):
        at_most_one({"--json": json, "--csv": csv, f"--out {out}": True})
    return "jsonl" if json else "csv" if csv else format_of(out) if out else "table"


def at_most_one(given: dict[str, object]) -> None:
    if len(clashing := [name for name, value in given.items() if value]) > 1:
        raise AskanceError(f"{clashing[0]} and {clashing[1]} cannot be used together.")


def check_chart(chart: Path | None) -> None:
    if chart and chart.suffix.lower() not in (".html", ".htm"):
        raise AskanceError(f"The chart is a web page: end the name {chart} with .html.")


def check_picture(chart: Path | None) -> None:
    if chart:
        from askance.files import plots

        plots.check_picture(chart)


def confirm_erasing(question: str, yes: bool) -> None:
    if not (yes or (sys.stdin.isatty() and confirm(question, err=True))):
        raise AskanceError("Nothing was erased. To confirm, add --yes.")


def _day(text: str | None, order: Literal["dmy", "mdy"] | None) -> date | None:
    from askance.files.values import parse_date

    try:
        return parse_date(text, order)
    except AskanceError as error:
        raise AskanceError(f"--as-of: {error}") from None
