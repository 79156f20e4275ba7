"""The options of commands that read a log."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from askance.cli import options

if TYPE_CHECKING:
    from askance.watch.logs import Layout

Log = Annotated[
    str,
    Argument(
        metavar="LOG",
        help="A table with `user`, `time`, and `query`, `text` or `file`; or a log of "
        "Microsoft 365, Splunk, a proxy, a web server, Confluence, Elasticsearch or UBI.",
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
_unknown = partial(Option, rich_help_panel="For a log that is not recognised")
_User = Annotated[
    str | None, _unknown(metavar="FIELD", help="The person: a column, or a path like actor.login.")
]
_Time = Annotated[str | None, _unknown(metavar="FIELD", help="The time.")]
_Query = Annotated[str | None, _unknown(metavar="FIELD", help="The search.")]
_Url = Annotated[
    str | None, _unknown("--url", metavar="FIELD", help="A URL with the search in it.")
]
_Parameters = Annotated[
    list[str] | None, _unknown(metavar="NAME", help="The URL's parameter for it. May be repeated.")
]
_Pattern = Annotated[
    str | None,
    _unknown(
        metavar="REGEX", help="For plain lines: with groups named user, time, and query or url."
    ),
]
_Format = Annotated[Path | None, _unknown(metavar="FILE", help="All of that, in TOML.")]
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
    time: _Time = None,
    query: _Query = None,
    url: _Url = None,
    parameter: _Parameters = None,
    pattern: _Pattern = None,
    log_format: _Format = None,
    text: options.DocumentText = "text",
    zone: _Zone = None,
    date_order: options.DateOrder = None,
) -> "Layout":
    from askance.files.times import zone_named
    from askance.watch.logs import Layout

    return Layout(
        user=user, time=time, query=query, url=url, text=text, parameters=parameter or (),
        pattern=pattern, format=log_format, folder=files, zone=zone_named(zone),
        date_order=date_order,
    )  # fmt: skip
