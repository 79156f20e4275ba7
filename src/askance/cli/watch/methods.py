"""The options that say how searches are judged, and where their results come from."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.watch.searches.methods import Method, Server

_on_vote = partial(Option, rich_help_panel="Platt's vote")
_on_results = partial(Option, rich_help_panel="Where results come from")

_Method = Annotated[
    Literal["calibrated", "vote"] | None,
    _on_vote(help="The default method, or the vote that these options imply."),
]
_Select = Annotated[
    Literal["top", "largest", "least-ambiguous"] | None,
    _on_vote(help="The top results vote, or these segments of them."),
]
_Depth = Annotated[
    int | None,
    _on_vote(metavar="N", min=1, max=100, help="How many results vote: 100, or 50 in segments."),
]
_Siblings = Annotated[bool | None, _on_vote(help="Excuse the siblings of a profile's categories.")]
_Relations = Annotated[bool | None, _on_vote(help="Excuse what is often mistaken for one of them.")]
Collection = Annotated[
    Path | None, _on_results(metavar="TABLE", help="Index these documents instead.")
]
_OpenSearch = Annotated[
    str | None, _on_results("--opensearch", metavar="URL", help="Search this server.")
]
_Index = Annotated[str | None, _on_results(metavar="NAME", help="Its index or alias.")]
_Fields = Annotated[
    str | None, _on_results(metavar="A,B", help="Its fields of text, if not title,text.")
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
