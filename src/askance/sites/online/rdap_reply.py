"""Reading RDAP replies (RFC 9083). Any part may be missing or of the wrong type."""

import json
from typing import Any

from askance.sites.facts import Facts, as_facts
from askance.sites.online.outcomes import Unreadable
from askance.sites.online.values import country_code, iso_date, plain_name, same_domain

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
    facts = {
        fact: iso_date(event.get("eventDate"))
        for event in _items(record, "events", dict)
        if (fact := _EVENTS.get(str(event.get("eventAction")).lower()))
    }
    facts["registrar"] = _name(_entity(record, "registrar"))
    facts["country"] = _country(_entity(record, "registrant"))
    return as_facts(facts)


def registrar_link(record: dict[str, Any]) -> str | None:
    """Where the registrar keeps its own, fuller record."""
    for link in _items(record, "links", dict):
        if link.get("rel") == "related" and "/domain/" in str(link.get("href")):
            return str(link["href"])
    return None


def _items(parent: dict[str, Any], key: str, kind: type) -> list[Any]:
    items = parent.get(key)
    return [item for item in items if isinstance(item, kind)] if isinstance(items, list) else []


def _entity(record: dict[str, Any], role: str) -> dict[str, Any]:
    entities = _items(record, "entities", dict)
    return next((e for e in entities if role in map(str.lower, _items(e, "roles", str))), {})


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
