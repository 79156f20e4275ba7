"""The one way in which sources are loaded: Askance's own, other packages' and the caller's."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from askance.errors import AskanceError
from askance.sites.address import Address
from askance.sites.address.knowledge import Knowledge
from askance.sites.comments.source import Comment
from askance.sites.sources import Answer, Mode, Reach, Source
from askance.sites.sources.choice import ENTRY_POINTS, built_in, chosen

if TYPE_CHECKING:
    from askance.sites.online import Network
    from askance.sites.online.base import OnlineSource
    from askance.sites.online.client import Client

_REACHES = {Mode.ONLINE: set(Reach), Mode.PASSIVE: {Reach.NOBODY, Reach.THIRD_PARTY}}


@dataclass
class Resources:
    """What a built-in source can ask for, with `takes` in `sources.toml`."""

    knowledge: Knowledge | None  # Most online sources can do without.
    deadline: float = 5.0
    network: "Network | None" = None
    comments: Sequence[tuple[Address, Comment]] | None = None
    concepts: Sequence[Path] = ()
    is_offline: bool = True
    today: Callable[[], date] = field(default=date.today)
    open_links: bool = False
    render: bool = False
    fast_comments: bool = False

    @cached_property
    def client(self) -> "Client":
        from askance.sites.online.client import Client  # An offline check has no need of these.
        from askance.sites.online.network import Network

        return Client(self.network or Network.from_environment(), self.deadline, self.knowledge)


class Loaded(NamedTuple):
    local: dict[str, Any]  # Askance's own that read the user's machine, by name.
    online: list["OnlineSource"]
    others: list[Source]  # Those to ask after the local ones.
    skipped: dict[str, str]  # The reason for not asking each of the rest.


class _Cached:
    reach = Reach.NOBODY

    def __init__(self, source: "OnlineSource") -> None:
        self.name, self._source = source.name, source

    def ask(self, addresses: Sequence[Address]) -> Sequence[Answer]:
        return self._source.recall(addresses)


def load(name: str, resources: Resources) -> Any:
    if info := built_in().get(name):
        module, _, kind = info.code.partition(":")
        make = getattr(import_module(f"askance.sites.{module}"), kind)
        return make(*(getattr(resources, each) for each in info.takes))
    from importlib.metadata import entry_points

    try:  # An entry point names something that, called with no arguments, gives a `Source`.
        return entry_points(group=ENTRY_POINTS)[name].load()()
    except Exception as error:
        raise AskanceError(
            f"Cannot load the source {name} ({type(error).__name__}). "
            f"To go on without it: askance sources disable {name}"
        ) from error


def load_all(
    mode: Mode,
    using: Collection[str],
    without: Collection[str],
    own: Iterable[Source],
    resources: Resources,
) -> Loaded:
    """The sources that the mode and the user's choices allow."""
    reaches, infos, names = _REACHES.get(mode, {Reach.NOBODY}), built_in(), chosen(using, without)
    local = {name: load(name, resources) for name, info in infos.items() if info.is_local}
    loaded = Loaded(local, [], [], {})
    for name in filter(infos.__contains__, names):
        if mode is Mode.CACHED or infos[name].reach in reaches:
            loaded.online.append(source := load(name, resources))
            loaded.others.append(_Cached(source) if mode is Mode.CACHED else source)
        else:
            loaded.skipped[name] = mode.value
    for source in [*(load(name, resources) for name in names if name not in infos), *own]:
        from askance.sites.sources.outside import OutsideSource  # It needs pydantic, which is slow.

        if source.reach in reaches:
            loaded.others.append(OutsideSource(source))
        else:
            loaded.skipped[source.name] = mode.value
    return loaded
