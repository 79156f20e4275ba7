"""`askance topics rename`, `split` and `merge`"""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from askance.cli import options
from askance.cli.console import say
from askance.cli.printing import print_json
from askance.cli.topics.arguments import Copy, Model, Topic
from askance.cli.topics.viewing import print_topics

if TYPE_CHECKING:
    from askance.topics import TopicModel


def rename(
    model: Model,
    topic: Topic,
    name: Annotated[str, Argument(metavar="NAME", help="Its new name.")],
    out: Copy = None,
    json: options.Json = False,
) -> None:
    """Name a topic."""
    fitted, [id] = _load(model, topic)
    _save(fitted.rename(id, name), out or model, [id], json)


def split(model: Model, topic: Topic, out: Copy = None, json: options.Json = False) -> None:
    """Separate the two main themes in a topic. No other topic changes."""
    fitted, [id] = _load(model, topic)
    _save(fitted, out or model, [id, fitted.split(id)], json)


def merge(
    model: Model,
    into: Annotated[str, Argument(metavar="TOPIC", help="The topic that stays.")],
    others: Annotated[list[str], Argument(metavar="OTHER...", help="Those that join it.")],
    out: Copy = None,
    json: options.Json = False,
) -> None:
    """Merge topics into the first one named. No other topic changes."""
    fitted, ids = _load(model, into, *others)
    _save(fitted.merge(*ids), out or model, ids, json)


def _load(model: Path, *topics: str) -> tuple["TopicModel", list[int]]:
    from askance.topics import load_model
    from askance.topics.guide_file import topic_key

    fitted = load_model(model)
    return fitted, [fitted.state_.id_of(topic_key(topic)) for topic in topics]


def _save(model: "TopicModel", out: Path, changed: Collection[int], json: bool) -> None:
    from askance.topics import save_model

    save_model(model, out)
    topics = [topic for topic in model.topics(documents=2) if topic.id in changed]
    if json:
        print_json(map(vars, topics))
    else:
        print_topics(topics)
    say(f"Saved {out}.")
