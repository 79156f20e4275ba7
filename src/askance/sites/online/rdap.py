"""Asking a registry over RDAP."""

import asyncio

from askance.sites.facts import Facts
from askance.sites.online import http
from askance.sites.online.client import DAY, Client
from askance.sites.online.connections import Peer
from askance.sites.online.http import Reply
from askance.sites.online.outcomes import Unreadable
from askance.sites.online.rdap_reply import read_facts, read_object, read_servers, registrar_link
from askance.sites.online.tasks import optional

_REGISTRAR_WAIT = 1.5  # Seconds. The country is all that a registrar adds.
_HEADERS = {"Accept": "application/rdap+json, application/json"}
_IDENTITY_DIGITAL = ("ac", "ag", "bz", "io", "lc", "me", "mn", "pr", "sc", "sh", "vc")
# Country registries that serve RDAP without appearing in IANA's bootstrap file.
UNLISTED_SERVERS = {
    **dict.fromkeys(_IDENTITY_DIGITAL, "https://rdap.identitydigital.services/rdap"),
    **{ending: f"https://rdap.centralnic.com/{ending}" for ending in ("bh", "gl")},
    **{ending: f"https://rdap.nic.{ending}" for ending in ("ch", "li", "us")},
    "co": "https://rdap.registry.co/co",
    "de": "https://rdap.denic.de",
    "my": "https://rdap.mynic.my/rdap",
}
# The commonest endings' servers as of July 2026, for when the bootstrap file cannot be had.
USUAL_SERVERS = {
    **{ending: f"https://rdap.verisign.com/{ending}/v1" for ending in ("com", "net")},
    **{end: f"https://rdap.centralnic.com/{end}" for end in ("cfd", "icu", "sbs", "xyz")},
    **{ending: f"https://rdap.nic.{ending}" for ending in ("biz", "club", "fr", "tv", "vip")},
    **dict.fromkeys(("app", "dev"), "https://pubapi.registry.google/rdap"),
    **dict.fromkeys(("info", "live"), "https://rdap.identitydigital.services/rdap"),
    **dict.fromkeys(("online", "site", "store"), "https://rdap.radix.host/rdap"),
    "org": "https://rdap.publicinterestregistry.org/rdap",
    "shop": "https://rdap.gmoregistry.net/rdap",
    "top": "https://rdap.zdnsgtld.com/top",
    "uk": "https://rdap.nominet.uk/uk",
}


async def find_server(client: Client, ending: str) -> str | None:
    """The base URL of the registry for a top-level domain, if it has one."""
    listed = await servers_in(client, client.network.rdap_bootstrap, "rdap-servers")
    return listed.get(ending) or UNLISTED_SERVERS.get(ending)


async def servers_in(client: Client, bootstrap: str, cache_key: str) -> dict[str, str]:
    async def fetch() -> dict[str, str]:
        *_, body = await get(client, bootstrap)
        return read_servers(read_object(body))

    listed: dict[str, str] = await client.remembered(cache_key, fetch, lambda _: 7 * DAY)
    return listed


async def look_up(client: Client, base: str, domain: str, until: float) -> Facts | None:
    """The domain's facts, or None if the registry has no record of it."""
    status, headers, body = await get(client, f"{base}/domain/{domain}")
    if status == 404:
        # A registry sends nothing, or an RDAP error. Any other 404 came from something between.
        silent = not body.strip() and "html" not in headers.get("Content-Type", "")
        if silent or str(read_object(body).get("errorCode")) == "404":
            return None
        raise Unreadable
    record = read_object(body)
    facts = read_facts(record, domain)
    if "country" not in facts and (link := registrar_link(record)):
        until = min(until, asyncio.get_running_loop().time() + _REGISTRAR_WAIT)
        if country := await optional(_country_at(client, link, domain), until):
            facts["country"] = country
    return facts


async def _country_at(client: Client, url: str, domain: str) -> str | None:
    *_, body = await get(client, url, Peer.STRANGER)
    return read_facts(read_object(body), domain).get("country")


async def get(client: Client, address: str, peer: Peer = Peer.SERVICE) -> Reply:
    return await http.fetch(client, address, expected=(200, 404), headers=_HEADERS, peer=peer)
