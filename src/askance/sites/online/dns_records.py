"""Whether a name leads anywhere, and how its domain is set up."""

import asyncio
from ipaddress import ip_address
from typing import Any

from askance.sites.address import Address, Kind
from askance.sites.facts import Facts, as_facts
from askance.sites.online.base import OnlineSource, hosts_of
from askance.sites.online.client import MINUTE
from askance.sites.online.guard import is_public
from askance.sites.online.network import Server
from askance.sites.online.outcomes import Failed, NoData
from askance.sites.online.resolver import Blocked
from askance.sites.online.tasks import optional
from askance.sites.sources import Answer, Reach, Status

_MOST_ADDRESSES = 8
_ALWAYS_THERE = "iana.org"


class DnsRecords(OnlineSource):
    name = "dns"
    reach = Reach.THIRD_PARTY
    party = "the name server"
    lifetime = 15 * MINUTE

    def subject(self, address: Address) -> str:
        if address.kind == Kind.IP:
            raise NoData("an IP address has no name to look up")
        return f"{address.host} {address.site}" if address.kind == Kind.DOMAIN else address.host

    async def query(self, address: Address, until: float) -> Answer:
        host_facts, domain_facts = await asyncio.gather(
            self._first_host_facts(address, until), self._domain_facts(address, until)
        )
        if not host_facts:
            return Answer(Status.NOT_FOUND, {"resolves": False})
        return Answer(Status.FOUND, host_facts | domain_facts)

    async def _first_host_facts(self, address: Address, until: float) -> Facts:
        for host in hosts_of(address):
            if facts := await self._host_facts(host, until):
                return facts
        # Where all goes through a proxy, the name server may deny every outside name.
        is_proxied = self.client.network.proxy_url(Server(address.host, 443), "https")
        if is_proxied and not await self._host_facts(_ALWAYS_THERE, until):
            raise Failed("{party} knows no public names; set ASKANCE_NAME_SERVERS to one that does")
        return {}

    async def _host_facts(self, host: str, until: float) -> Facts:
        """Empty if the host has no address."""

        async def records(kind: str) -> list[Any]:
            async with asyncio.timeout_at(until):
                return await self.client.resolver.records(host, kind)

        replies = await asyncio.gather(records("A"), records("AAAA"), return_exceptions=True)
        errors = [reply for reply in replies if isinstance(reply, BaseException)]
        ips = [ip_address(r.address) for reply in replies if isinstance(reply, list) for r in reply]
        for error in errors:
            if isinstance(error, Blocked) or not ips:
                raise error
        if not ips:
            return {}
        private = not all(map(is_public, ips))
        if errors:  # Half of the addresses can show that one is private, but not that none is.
            return as_facts({"resolves": True, "private_address": private or None})
        return {
            "resolves": True,
            "address_count": len(ips),
            "addresses": [str(ip) for ip in ips[:_MOST_ADDRESSES]],
            "private_address": private,
        }

    async def _domain_facts(self, address: Address, until: float) -> Facts:
        if address.kind != Kind.DOMAIN:
            return {}
        site = address.site
        questions = (site, "NS"), (site, "MX"), (site, "TXT"), (f"_dmarc.{site}", "TXT")
        ns, mx, text, dmarc = await asyncio.gather(
            *(optional(self.client.resolver.records(*question), until) for question in questions)
        )
        facts: Facts = {}
        if ns:
            facts["name_servers"] = sorted(r.target.to_text().rstrip(".").lower() for r in ns)
        if mx is not None:
            # An exchange of "." declares that the domain takes no mail (RFC 7505).
            facts["has_mx"] = any(r.exchange.to_text() != "." for r in mx)
        if text is not None:
            facts["has_spf"] = _declares(text, b"v=spf1")
        if dmarc is not None:
            facts["has_dmarc"] = _declares(dmarc, b"v=dmarc1")
        return facts


def _declares(records: list[Any], version: bytes) -> bool:
    return any(b"".join(record.strings).lower().startswith(version) for record in records)
