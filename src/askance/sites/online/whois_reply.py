"""Reading WHOIS replies, which have neither status codes nor a common layout."""

import re
from collections.abc import Callable

from askance.sites.facts import Facts, as_facts
from askance.sites.online.outcomes import Throttled, Unreadable
from askance.sites.online.values import country_code, iso_date, plain_name, same_domain

# Each fact's reader, and the labels that it goes by. The first such label in a reply counts.
_FACTS: dict[str, tuple[Callable[[object], str | None], str]] = {
    "created": (
        iso_date,
        "created( on| date)?|creation date|registered( on| date)?|(first )?registration (date|time)"
        "|domain record activated",
    ),
    "updated": (
        iso_date,
        "changed|(last[ -])?(modified|updated?)( on| date)?|domain record last updated",
    ),
    "expires": (
        iso_date,
        "(domain )?expires( on)?|(registry )?expir(y|e|ation)( date| time)?|renewal date|paid-till",
    ),
    "registrar": (plain_name, "(sponsoring )?registrar( name)?|authorized agency"),
    "country": (country_code, "registrant country( code)?"),
}
_DOMAIN = "domain( name)?"
_NAME_SERVER = "nserver|name ?servers?"
_STATUS = "(domain |registration )?status"
_CONTACT = {"contact", "nic-hdl", "person", "personname", "admin contact"}
_ALSO_SAID_OF_CONTACTS = {"created", "changed", "last update", "last-update"}

_BRACKETED = re.compile(r"(?:[a-z]\. )?\[(\w[\w ]*)\](.*)")
_LABELLED = re.compile(r"([^:\t]*)[:\t]?(.*)")
_THROTTLED = re.compile(
    r"limit (exceeded|reached)|quota exceeded|too many (conn|quer|req)|excessive querying"
    r"|still in grace period|try again later|temporarily unavailable"
    r"|exceeded (the|your) .{0,40}(limit|quota|number)",
    re.IGNORECASE,
)
# Matched from the start of a line, since terms of use speak of names that are "available".
_UNREGISTERED = re.compile(
    r"[%#\s]*(no match|no (entries|data|object) found|nothing found|not found\W*$"
    r"|no information available about domain"
    r"|(the )?(requested )?domain( name)?( \S+)? (was |is )?not (found|registered))",
    re.IGNORECASE,
)
_MENTIONED_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_LONGEST_LINE = 300


def read_facts(reply: str, domain: str) -> Facts | None:
    """The domain's facts, or None if it is not registered. Raises unless one of those is plain."""
    lines = _lines(reply)
    fields = _fields(lines)
    named = _first(fields, _DOMAIN)
    if named and not same_domain(named.split()[0], domain):
        raise Unreadable
    facts = as_facts(
        {fact: read(_first(fields, labels)) for fact, (read, labels) in _FACTS.items()}
    )
    status = _first(fields, _STATUS).lower()
    free = bool(named) and (status in ("free", "available") or bool(_UNREGISTERED.match(status)))
    # A record is judged first: its owner writes parts of it, and could write "limit exceeded".
    if named and not free and (facts or _first(fields, _NAME_SERVER)):
        return facts
    if _THROTTLED.search(reply):
        raise Throttled
    if free or any(_denies(line, domain) for line in lines):
        return None
    raise Unreadable


def read_referral(reply: str, ending: str) -> str:
    """The server that the root names for a top-level domain; empty if there is none."""
    pairs = [_split(line) for line in _lines(reply)]
    for label, value in pairs:
        if label in ("refer", "whois") and value:
            return value
    if same_domain(_first(pairs, _DOMAIN), ending) or "returned 0 objects" in reply:
        return ""
    raise Throttled if _THROTTLED.search(reply) else Unreadable


def _lines(reply: str) -> list[str]:
    if reply.lstrip().startswith(("<", "HTTP/")):
        raise Unreadable
    return [line.strip()[:_LONGEST_LINE] for line in reply.splitlines()]


def _split(line: str) -> tuple[str, str]:
    match = _BRACKETED.match(line) or _LABELLED.match(line)
    assert match  # The second pattern matches any line.
    return match[1].rstrip(". ").lower(), match[2].strip()


def _fields(lines: list[str]) -> list[tuple[str, str]]:
    fields = []
    among_contacts = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        label, value = _split(line)
        among_contacts |= label in _CONTACT or (label == "registrant" and not value)
        if not value:  # A heading, whose value is on the next line, bare or as a name.
            next_label, next_value = _split(following)
            if next_label in ("name", "organization"):
                value = next_value
            elif not re.search(r"[:\t]|^[\[%#]", following):
                value = following
        if not (among_contacts and label in _ALSO_SAID_OF_CONTACTS):
            fields.append((label, value))
    return fields


def _first(fields: list[tuple[str, str]], labels: str) -> str:
    pattern = re.compile(labels)
    return next((value for label, value in fields if value and pattern.fullmatch(label)), "")


def _denies(line: str, domain: str) -> bool:
    return bool(_UNREGISTERED.match(line)) and all(
        same_domain(name, domain) for name in _MENTIONED_NAME.findall(line)
    )
