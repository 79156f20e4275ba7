"""The options of commands that read a log."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from askance.cli import options

if TYPE_CHECKING:
    from askance.watch.logs import Layout

Log = Annotated[
    str,
    Argument(
        metavar="LOG", help="A table with `user`, `time`, and `query`, `text` or `file`; or UBI."
    ),
]
Model = Annotated[
    Path | None, Option("--model", metavar="MODEL", help="From `askance watch train`.")
]
Profiles = Annotated[
    Path | None, Option(metavar="FILE", help="Who is assigned to what, in YAML or JSON.")
]
_Files = Annotated[
    Path | None, Option(metavar="FOLDER", help="Read the log's files, and only from within here.")
]
_User = Annotated[
    str | None, Option(metavar="COLUMN", help="The column that names the person, if not `user`.")
]
_Zone = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Of days and of bare times, as in Europe/Paris. By default, UTC.",
    ),
]


def layout_of(
    files: _Files = None,
    user: _User = None,
    text: options.DocumentText = "text",
    zone: _Zone = None,
    date_order: options.DateOrder = None,
) -> "Layout":
    from askance.files.times import zone_named
    from askance.watch.logs import Layout

    return Layout(user, text, date_order, zone_named(zone), files)
