"""The sources that ask other machines about a site."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from askance.sites.choice import built_in
from askance.sites.knowledge import Knowledge
from askance.sites.online.network import Network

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
    # Imported here so that an offline check does not load the network libraries.
    from askance.sites.online.client import Client

    client, sources = Client(network or Network.from_environment(), deadline, knowledge), []
    for name in [n for n, info in built_in().items() if info.default] if names is None else names:
        module, _, kind = built_in()[name].code.partition(":")
        sources.append(getattr(import_module(f"{__name__}.{module}"), kind)(client))
    return sources
