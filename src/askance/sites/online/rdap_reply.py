"""Reading RDAP replies (RFC 9083). Any part may be missing or of the wrong type."""

import json
from collections.abc import Iterator
from ipaddress import ip_address
from typing import Any

from askance.sites.facts import Facts, as_facts
from askance.sites.online.outcomes import Unreadable
from askance.sites.online.values import contacts, country_code, iso_date, plain_name, same_domain

_EVENTS = {
    "registration": "created",
    "last changed": "updated",
    "last update": "updated",
    "expiration": "expires",
}


def read_object(body: bytes) -> dict[str, Any]:
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        raise Unreadable from None
    if not isinstance(reply, dict):
        raise Unreadable
    return reply


def read_servers(bootstrap: dict[str, Any]) -> dict[str, str]:
    """The base URL for each ending, HTTPS where there is a choice."""
    servers = {
        ending.lower(): min(urls, key=lambda url: not url.startswith("https:")).rstrip("/")
        for endings, urls in bootstrap.get("services", ())
        for ending in endings
        if urls
    }
    if not servers:
        raise Unreadable
    return servers


def read_facts(record: dict[str, Any], domain: str) -> Facts:
    names = (record.get("ldhName"), record.get("unicodeName"))
    if "errorCode" in record or not any(same_domain(name, domain) for name in names):
        raise Unreadable
    facts: dict[str, Any] = {
        fact: iso_date(event.get("eventDate"))
        for event in _items(record, "events", dict)
        if (fact := _EVENTS.get(str(event.get("eventAction")).lower()))
    }
    facts["registrar"] = _name(_entity(record, "registrar"))
    facts["country"] = _country(_entity(record, "registrant"))
    # One beside the registrar may be the registry's, or the holder's own.
    facts["registrar_abuse"] = _abuse_contacts(_entity(record, "registrar"))
    return as_facts(facts)


def read_network(record: dict[str, Any], ip: str) -> Facts:
    """Of the network that holds an IP address."""
    try:
        first, last = (ip_address(record[end]) for end in ("startAddress", "endAddress"))
        if not int(first) <= int(ip_address(ip)) <= int(last):
            raise Unreadable
    except (KeyError, ValueError):
        raise Unreadable from None
    # RIPE also calls the maintainers of a record its registrants, and gives them no real name.
    holders = (each for each in _entities(record, "registrant") if _card(each, "kind")[1] == "org")
    operator = _name(next(holders, {})) or plain_name(record.get("name"))
    return as_facts({"host_operator": operator, "host_abuse": _abuse_contacts(record)})


def registrar_link(record: dict[str, Any]) -> str | None:
    """Where the registrar keeps its own, fuller record."""
    for link in _items(record, "links", dict):
        if link.get("rel") == "related" and "/domain/" in str(link.get("href")):
            return str(link["href"])
    return None


def _items(parent: dict[str, Any], key: str, kind: type) -> list[Any]:
    items = parent.get(key)
    return [item for item in items if isinstance(item, kind)] if isinstance(items, list) else []


def _entities(record: dict[str, Any], role: str) -> Iterator[dict[str, Any]]:
    entities = _items(record, "entities", dict)
    return (each for each in entities if role in map(str.lower, _items(each, "roles", str)))


def _entity(record: dict[str, Any], role: str) -> dict[str, Any]:
    return next(_entities(record, role), {})


def _abuse_contacts(record: dict[str, Any]) -> list[str] | None:
    """ARIN puts the desk within the holder, and other registries put it beside."""
    parents = [record, *_items(record, "entities", dict)]
    desks = [desk for parent in parents for desk in _entities(parent, "abuse")]
    return contacts(*(_card(desk, field)[1] for field in ("email", "tel") for desk in desks))


def _card(entity: dict[str, Any], field: str) -> tuple[Any, Any]:
    """The parameters and value of one jCard field."""
    for fields in _items(entity, "vcardArray", list):
        for candidate in fields:
            match candidate:
                case [name, parameters, _, value, *_] if name == field:
                    return parameters, value
    return None, None


def _name(entity: dict[str, Any]) -> str | None:
    handle = plain_name(entity.get("handle"))
    return (
        plain_name(_card(entity, "fn")[1])
        or plain_name(_card(entity, "org")[1])
        or (handle if handle and not handle.isdigit() else None)
    )


def _country(entity: dict[str, Any]) -> str | None:
    match _card(entity, "adr"):
        case ({"cc": code}, _) | (_, [*_, code]):
            return country_code(code)
    return None
