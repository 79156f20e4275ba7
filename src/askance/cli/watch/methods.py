"""The options that say how searches are judged, and where their results come from."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.watch.searches.model import SearchModel

_VOTE, _RESULTS = "Platt's vote", "Where results come from"

Method = Annotated[
    Literal["calibrated", "vote"] | None,
    Option(help="The default method, or the vote that these options imply.", rich_help_panel=_VOTE),
]
Select = Annotated[
    Literal["top", "largest", "least-ambiguous"] | None,
    Option(help="The top results vote, or these segments of them.", rich_help_panel=_VOTE),
]
Depth = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        max=100,
        help="How many results vote: 100, or 50 in segments.",
        rich_help_panel=_VOTE,
    ),
]
Siblings = Annotated[
    bool | None,
    Option(help="Excuse the siblings of a profile's categories.", rich_help_panel=_VOTE),
]
Relations = Annotated[
    bool | None,
    Option(help="Excuse what is often mistaken for one of them.", rich_help_panel=_VOTE),
]
Collection = Annotated[
    Path | None,
    Option(metavar="TABLE", help="Index these documents instead.", rich_help_panel=_RESULTS),
]
OpenSearch = Annotated[
    str | None,
    Option("--opensearch", metavar="URL", help="Search this server.", rich_help_panel=_RESULTS),
]
Index = Annotated[
    str | None, Option(metavar="NAME", help="Its index or alias.", rich_help_panel=_RESULTS)
]
Fields = Annotated[
    str | None,
    Option(metavar="A,B", help="Its fields of text, if not title,text.", rich_help_panel=_RESULTS),
]


def choose(model: object, method: str | None, **choices: Any) -> None:
    """Change the model's method. `choices` are `Voting`'s, with None for any not given."""
    from dataclasses import replace

    from askance.watch.searches.voting import Voting

    given = {name: value for name, value in choices.items() if value is not None}
    if not method and not given:
        return
    searches = _search_model(model, "The vote's options")
    if method == "calibrated":
        if given:
            raise AskanceError("--select, --depth, --siblings and --relations need --method vote.")
        searches.voting = None
    elif method or searches.voting or any(given.values()):
        voting = searches.voting or Voting()
        if given.get("selection", "top") != "top" and voting.depth == Voting.depth:
            given.setdefault("depth", Voting.depth // 2)  # Selecting all would select nothing.
        searches.voting = replace(voting, **given)
        if searches.voting.siblings and not any(searches.relations_.siblings.values()):
            raise AskanceError("No category has a sibling. Train with --taxonomy FILE.")


def index_collection(model: object, table: Path | None, text: str) -> None:
    from askance.cli.documents import read_documents

    if table:
        searches = _search_model(model, "--collection")
        with read_documents(str(table), text) as (_, documents):
            kept = [(each.text, each.id) for each in documents if each.text.strip()]
        searches.index([text for text, _ in kept], ["" if id is None else id for _, id in kept])


def connect(model: object, url: str | None, index: str | None, fields: str | None) -> None:
    from askance.watch.searches.opensearch import FIELDS, OpenSearchIndex

    if url and index:
        names = fields.replace(",", " ").split() if fields else FIELDS
        _search_model(model, "--opensearch").retriever = OpenSearchIndex(url, index, names)
    elif url or index or fields:
        raise AskanceError("To search OpenSearch, give both --opensearch URL and --index NAME.")


def _search_model(model: object, options: str) -> "SearchModel":
    from askance.watch.searches.model import SearchModel

    if not isinstance(model, SearchModel):
        raise AskanceError(f"{options} can be used only with a model trained with --label.")
    return model
