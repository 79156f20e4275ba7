"""What the outside services have in common: who may be asked about, and how often."""

import os
import time
from collections.abc import Iterable, Mapping
from typing import Any

import httpx

from askance.sites.address import ANONYMOUS, Address, Kind
from askance.sites.listing import Listing
from askance.sites.online.base import OnlineSource
from askance.sites.online.client import DAY, MINUTE, Client
from askance.sites.online.guard import is_public, literal_ip
from askance.sites.online.http import Reply, fetch
from askance.sites.online.outcomes import Failed, NoData
from askance.sites.sources import Answer, Reach, Status
from askance.store.cache import Cache

_GUEST = "the record belongs to the service that hosts this page"


class Service(OnlineSource):
    reach = Reach.THIRD_PARTY
    base_url: str
    per_minute: int  # The service's stated rate, or else a modest one.

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self.cache = Cache()

    async def call(
        self, path: str, query: Mapping[str, Any] | None = None, *, base: str = "", **options: Any
    ) -> Reply:
        """One request, counted against the rate. `options` are those of `fetch`."""
        self._count_request()
        url = httpx.URL(self.endpoint(base or self.base_url) + path, params=query)
        return await fetch(self.client, url, **options)

    def _count_request(self) -> None:
        """The last minute's requests are kept in the cache, so that all processes share them."""
        variable = f"ASKANCE_{self.name.upper()}_PER_MINUTE"
        allowed = os.environ.get(variable, "").strip() or str(self.per_minute)
        if not (allowed.isdecimal() and int(allowed) > 0):
            raise NoData(f"{variable} must be a whole number above 0")
        key, now = f"requests {self.name} {self.endpoint(self.base_url)}", time.time()
        recent = [moment for moment in self.cache.get(key) or () if moment > now - MINUTE]
        if len(recent) >= int(allowed):
            raise Failed(f"{{party}} is asked at most {allowed} times a minute; try again later")
        self.cache.put(key, [*recent, now], MINUTE)


class DomainService(Service):
    """One that knows only domains, and would give a tenant its host's record."""

    def subject(self, address: Address) -> str:
        if address.kind is Kind.TENANT:
            raise NoData(_GUEST)
        return own_site(address)


class Archive(DomainService):
    """One that searches years of records for a first date, which then hardly changes."""

    lifetime = 30 * DAY
    not_found_lifetime = DAY
    is_slow = True


class LinkReader(Service):
    """A service whose replies hold addresses, of which it must tell the owners."""

    uses_knowledge = True

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self.ownership = client.knowledge.ownership


def own_site(address: Address) -> str:
    """A domain or a tenant. An upload's only name is its link, which may be a secret."""
    if address.kind is Kind.IP:
        raise NoData("an IP address has no name to look up")
    if address.kind in ANONYMOUS:
        raise NoData(_GUEST)
    return address.site


def own_host_name(address: Address) -> str:
    """A domain, or a tenant that has a host name to itself."""
    if "/" in own_site(address):
        raise NoData(_GUEST)
    return address.site


def public_host(address: Address) -> str:
    if (ip := literal_ip(address.host)) and not is_public(ip):
        raise NoData("this is not an address on the public internet")
    return address.host


def listed(listings: Iterable[Listing]) -> Answer:
    found = list(listings)
    return Answer(Status.FOUND, {"listings": found}) if found else Answer(Status.NOT_FOUND)
