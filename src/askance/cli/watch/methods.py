"""The options that say how searches are judged, and where their results come from."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.watch.searches.methods import Method, Server

_VOTE, _RESULTS = "Platt's vote", "Where results come from"

_Method = Annotated[
    Literal["calibrated", "vote"] | None,
    Option(help="The default method, or the vote that these options imply.", rich_help_panel=_VOTE),
]
_Select = Annotated[
    Literal["top", "largest", "least-ambiguous"] | None,
    Option(help="The top results vote, or these segments of them.", rich_help_panel=_VOTE),
]
_Depth = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        max=100,
        help="How many results vote: 100, or 50 in segments.",
        rich_help_panel=_VOTE,
    ),
]
_Siblings = Annotated[
    bool | None,
    Option(help="Excuse the siblings of a profile's categories.", rich_help_panel=_VOTE),
]
_Relations = Annotated[
    bool | None,
    Option(help="Excuse what is often mistaken for one of them.", rich_help_panel=_VOTE),
]
Collection = Annotated[
    Path | None,
    Option(metavar="TABLE", help="Index these documents instead.", rich_help_panel=_RESULTS),
]
_OpenSearch = Annotated[
    str | None,
    Option("--opensearch", metavar="URL", help="Search this server.", rich_help_panel=_RESULTS),
]
_Index = Annotated[
    str | None, Option(metavar="NAME", help="Its index or alias.", rich_help_panel=_RESULTS)
]
_Fields = Annotated[
    str | None,
    Option(metavar="A,B", help="Its fields of text, if not title,text.", rich_help_panel=_RESULTS),
]


def method_of(
    method: _Method = None,
    select: _Select = None,
    depth: _Depth = None,
    siblings: _Siblings = None,
    relations: _Relations = None,
) -> "Method":
    from askance.watch.searches.methods import Method

    return Method(method, select, depth, siblings, relations)


def server_of(
    opensearch: _OpenSearch = None, index: _Index = None, fields: _Fields = None
) -> "Server | None":
    from askance.watch.searches.methods import Server

    if opensearch and index:
        return Server(opensearch, index, (fields or "").replace(",", " ").split())
    if opensearch or index or fields:
        raise AskanceError("To search OpenSearch, give both --opensearch URL and --index NAME.")
    return None
