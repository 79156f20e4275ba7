"""Putting together the sources that a mode and the user's choices allow."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from askance.sites import choice
from askance.sites.added import AddedSource
from askance.sites.address import Address
from askance.sites.knowledge import Knowledge
from askance.sites.source import Answer, Reach, Source

if TYPE_CHECKING:
    from askance.sites.online import Network
    from askance.sites.online.base import OnlineSource


class Mode(StrEnum):
    ONLINE = "online"
    PASSIVE = "passive"  # Look things up, but never contact the site itself.
    CACHED = "cached"  # As offline, with whatever earlier look-ups left in the cache.
    OFFLINE = "offline"


_REACHES = {Mode.ONLINE: set(Reach), Mode.PASSIVE: {Reach.NOBODY, Reach.THIRD_PARTY}}


class Assembly(NamedTuple):
    sources: list[Source]
    skipped: dict[str, str]  # The reason for not asking each of the others.
    online: Sequence["OnlineSource"]
    gives_posts: bool  # Whether any may, which takes a reader of comments.


class _Recalled:
    reach = Reach.NOBODY

    def __init__(self, source: "OnlineSource") -> None:
        self.name, self._source = source.name, source

    def ask(self, addresses: Sequence[Address]) -> Sequence[Answer]:
        return self._source.recall(addresses)


def assemble(
    mode: Mode,
    added: Collection[str],
    removed: Collection[str],
    own: Sequence[Source],
    deadline: float,
    network: "Network | None",
    knowledge: Knowledge,
) -> Assembly:
    names, infos = choice.chosen(added, removed), choice.built_in()
    reaches = _REACHES.get(mode, {Reach.NOBODY})
    others = [*(choice.load_added(name) for name in names if name not in infos), *own]
    skipped = {source.name: mode.value for source in others if source.reach not in reaches}
    checked = [AddedSource(source) for source in others if source.reach in reaches]
    usable = [n for n in names if n in infos and (mode is Mode.CACHED or infos[n].reach in reaches)]
    skipped = {name: mode.value for name in names if name in infos and name not in usable} | skipped
    online: Sequence[OnlineSource] = []
    if usable:
        from askance.sites.online import online_sources

        online = online_sources(usable, deadline=deadline, network=network, knowledge=knowledge)
    asked: Sequence[Source] = [*map(_Recalled, online)] if mode is Mode.CACHED else online
    gives_posts = any(s.gives_posts for s in online) or any(s.gives_posts for s in checked)
    return Assembly([*asked, *checked], skipped, online, gives_posts)
