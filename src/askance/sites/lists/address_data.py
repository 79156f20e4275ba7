"""Which network an IP address belongs to, and where it is."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from askance.sites.address import Address
from askance.sites.facts import Facts, as_facts
from askance.sites.lists.index import Index, Layout, damaged
from askance.sites.lists.registry import Registry, Watched

LAYOUT = Layout("last", "first, asn, country, network", "first")
_Finder = Callable[[str], dict[str, Any]]


class AddressData:
    name = "hosting"
    needs = frozenset({"addresses"})

    def __init__(self) -> None:
        self._finders = Watched(_finders)

    def derive(self, address: Address, facts: Facts) -> Facts:
        return as_facts(self.locate(facts["addresses"]))

    def locate(self, ips: Sequence[str]) -> dict[str, Any]:
        """The facts of the first address that any list knows."""
        for ip in ips:
            facts: dict[str, Any] = {}
            credits = []
            for find, credit in self._finders.current():
                with suppress(ValueError):  # Not an address, or IPv6 in a database of IPv4.
                    found = {name: v for name, v in find(ip).items() if v not in (None, "")}
                    if found.keys() - facts.keys():
                        facts = found | facts
                        credits += [credit] if credit else []
            if facts:
                return facts | ({"address_credit": "; ".join(credits)} if credits else {})
        return {}


def packed(ip: str) -> bytes:
    """Sixteen bytes that sort as addresses do, with IPv4 in its place within IPv6."""
    octets = ip_address(ip).packed
    return octets if len(octets) == 16 else bytes(10) + b"\xff\xff" + octets


def _finders(registry: Registry, place: Path) -> list[tuple[_Finder, str]]:
    """Databases come first: they give the server's country, and not that of its network."""
    finders: list[tuple[_Finder, str]] = []
    for name, subscription, copy in registry.copies("addresses"):
        if copy.form == "mmdb":
            import maxminddb

            try:
                database = maxminddb.open_database(place / copy.file)
            except (OSError, ValueError, maxminddb.InvalidDatabaseError):
                raise damaged(name) from None
            finders.insert(0, (partial(_in_database, name, database), subscription.credit))
        else:
            index = Index(name, place / copy.file)
            finders.append((partial(_in_ranges, index), subscription.credit))
    return finders


def _in_ranges(index: Index, ip: str) -> dict[str, Any]:
    rows = index.query(
        "SELECT asn, country, network FROM "
        "(SELECT * FROM entries WHERE last >= ?1 ORDER BY last LIMIT 1) WHERE first <= ?1",
        packed(ip),
    )
    return dict(zip(("asn", "host_country", "network"), rows[0], strict=True)) if rows else {}


def _in_database(name: str, database: Any, ip: str) -> dict[str, Any]:
    import maxminddb

    try:
        record = database.get(ip) or {}
    except maxminddb.InvalidDatabaseError:
        raise damaged(name) from None
    country, location = record.get("country"), record.get("location") or {}
    return {
        "asn": record.get("autonomous_system_number"),
        "network": record.get("autonomous_system_organization"),
        "host_country": country.get("iso_code") if isinstance(country, dict) else None,
        "latitude": location.get("latitude"),
        "longitude": location.get("longitude"),
    }
