"""The options of commands that read a log."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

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
Files = Annotated[
    Path | None, Option(metavar="FOLDER", help="Read the log's files, and only from within here.")
]
User = Annotated[
    str | None, Option(metavar="COLUMN", help="The column that names the person, if not `user`.")
]
Zone = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Of days and of bare times, as in Europe/Paris. By default, UTC.",
    ),
]
