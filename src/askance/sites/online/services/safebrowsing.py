"""Google Safe Browsing v5. Google sees four bytes of each hash; the rest is compared here."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from askance.sites.address import Address
from askance.sites.listing import Listing
from askance.sites.online.base import NOT_CACHED
from askance.sites.online.client import DAY
from askance.sites.online.services.safebrowsing_reply import read_matches
from askance.sites.online.services.safebrowsing_urls import expressions
from askance.sites.online.services.service import Service, listed, public_host
from askance.sites.online.services.shapes import today
from askance.sites.sources import Answer, Status

CREDIT = "Google Safe Browsing (Advisory provided by Google)"
_PREFIX = 8  # Hexadecimal digits.


class SafeBrowsing(Service):
    name = "safebrowsing"
    party = "Google Safe Browsing"
    base_url = "https://safebrowsing.googleapis.com"
    per_minute = 300
    lifetime = not_found_lifetime = 0  # Prefixes are kept instead, for as long as Google says.

    def subject(self, address: Address) -> str:
        return _digest(public_host(address) + address.path)

    async def query(self, address: Address, until: float) -> Answer:
        hashes = _hashes(address)
        records = self._cached(hashes)
        if unknown := [prefix for prefix, record in records.items() if record is None]:
            records |= await self._search(unknown)
        return _answer(hashes, records)

    def recall(self, addresses: Sequence[Address]) -> list[Answer]:
        return [self._recall(_hashes(address)) for address in addresses]

    def _recall(self, hashes: dict[str, str]) -> Answer:
        records = self._cached(hashes)
        answer = _answer(hashes, records)
        return answer if answer.status is Status.FOUND or all(records.values()) else NOT_CACHED

    def _cached(self, hashes: Iterable[str]) -> dict[str, Any]:
        """Each prefix's record, or None."""
        prefixes = sorted({digest[:_PREFIX] for digest in hashes})
        records = self.cache.get_many([self._prefix_key(prefix) for prefix in prefixes])
        return dict(zip(prefixes, records, strict=True))

    async def _search(self, prefixes: list[str]) -> dict[str, Any]:
        reply = await self.call(
            "/v5/hashes:search",
            {"hashPrefixes": [base64.b64encode(bytes.fromhex(p)).decode() for p in prefixes]},
            secrets={"X-Goog-Api-Key": self.key("ASKANCE_SAFEBROWSING_KEY")},
        )
        matches, records = read_matches(reply.body), {}
        for prefix in prefixes:
            threats = {whole: t for whole, t in matches.threats.items() if whole.startswith(prefix)}
            records[prefix] = {"threats": threats, "date": today()}
            self.cache.put(self._prefix_key(prefix), records[prefix], min(matches.lifetime, DAY))
        return records

    def _prefix_key(self, prefix: str) -> str:
        return f"{self.name}-prefix {self.endpoint(self.base_url)} {prefix}"


def _answer(hashes: dict[str, str], records: dict[str, Any]) -> Answer:
    return listed(
        Listing(source=CREDIT, entry=expression, threat=threat, date=record["date"], covers=True)
        for digest, expression in hashes.items()
        if (record := records[digest[:_PREFIX]])
        for threat in dict.fromkeys(record["threats"].get(digest, ()))
    )


def _hashes(address: Address) -> dict[str, str]:
    return {_digest(expression): expression for expression in expressions(address)}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
