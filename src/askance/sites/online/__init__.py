"""The sources that ask other machines about a site."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from askance.sites.address.knowledge import Knowledge
from askance.sites.online.network import Network
from askance.sites.sources.choice import built_in
from askance.sites.sources.registry import Resources, load

if TYPE_CHECKING:
    from askance.sites.online.base import OnlineSource

__all__ = ["Network", "online_sources"]


def online_sources(
    names: Iterable[str] | None = None,
    *,
    deadline: float = 5.0,
    network: Network | None = None,
    knowledge: Knowledge | None = None,
) -> list["OnlineSource"]:
    """Sources, by default the usual ones, whose `ask` returns within `deadline` seconds and never
    raises. Keep them for the life of the process: they share requests and limits between threads.
    """
    resources = Resources(knowledge, deadline, network)
    usual = [name for name, info in built_in().items() if info.default]
    return [load(name, resources) for name in (usual if names is None else names)]
