"""Choices that change a trained search model: how it judges, and where its results come from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from askance.errors import AskanceError
from askance.watch.searches.model import SearchModel
from askance.watch.searches.voting import Selection, Voting


class Method(NamedTuple):
    """What is None stays as the model has it. Choosing any part of the vote implies the vote."""

    name: Literal["calibrated", "vote"] | None = None
    selection: Selection | None = None
    depth: int | None = None
    siblings: bool | None = None
    relations: bool | None = None

    def apply(self, model: object) -> None:
        given: dict[str, Any] = {k: v for k, v in self._asdict().items() if v is not None}
        if not given:
            return
        name, searches = given.pop("name", None), _search_model(model, "The vote's options")
        if name == "calibrated":
            if given:
                raise AskanceError(
                    "--select, --depth, --siblings and --relations need --method vote."
                )
            searches.voting = None
        elif name or searches.voting or any(given.values()):
            voting = searches.voting or Voting()
            if given.get("selection", "top") != "top" and voting.depth == Voting.depth:
                given.setdefault("depth", Voting.depth // 2)  # Selecting all would select nothing.
            searches.voting = replace(voting, **given)
            if searches.voting.siblings and not any(searches.relations_.siblings.values()):
                raise AskanceError("No category has a sibling. Train with --taxonomy FILE.")


class Server(NamedTuple):
    """An OpenSearch index to search, in place of the model's own."""

    url: str
    index_name: str
    fields: Sequence[str] = ()  # By default, the title and the text.

    def apply(self, model: object) -> None:
        from askance.watch.searches.opensearch import FIELDS, OpenSearchIndex

        searches = _search_model(model, "--opensearch")
        searches.retriever = OpenSearchIndex(self.url, self.index_name, self.fields or FIELDS)


def _search_model(model: object, options: str) -> SearchModel:
    if not isinstance(model, SearchModel):
        raise AskanceError(f"{options} can be used only with a model trained with --label.")
    return model
