"""Reading WHOIS replies, which have neither status codes nor a common layout."""

import re

from askance.files.values import DateOrder
from askance.sites.facts import Facts, as_facts
from askance.sites.online.outcomes import Throttled, Unreadable
from askance.sites.online.values import contacts, country_code, iso_date, plain_name, same_domain

# The labels that each fact goes by. The first such label in a reply counts.
_OF_DOMAIN, _WHEN = (
    "(domain |domain name |domain record |record |entry )?",
    "( on| at| date| time)?",
)
_DATES = {
    "created": f"{_OF_DOMAIN}(first |original )?(created?|creation|registered|registration"
    f"|activated|activation|assigned|commencement){_WHEN}|date (of )?(created|creation|registered)"
    "|date de cr[eé]ation|fecha de (creaci[oó]n|registro)|data de registo|登録年月日",
    "updated": f"{_OF_DOMAIN}(last )?(changed|modified|updated?){_WHEN}",
    "expires": f"{_OF_DOMAIN}(registry )?(expir(y|es?|ation)|renewal){_WHEN}|paid till|validity"
    "|valid until|date d'expiration",
}
_DATE_ORDERS: dict[str, DateOrder] = {
    **dict.fromkeys(("es", "hk", "hm", "il", "im", "pf", "pt", "tn"), "dmy"),
    **dict.fromkeys(("cf", "gq", "tk"), "mdy"),
}
_REGISTRAR = "(sponsoring )?registrar( name)?|authorized agency"
_ABUSE = [f"(registrar )?abuse( contact)?{way}" for way in ("( e ?mail| mailbox)?", " phone")]
_COUNTRY = "registrant country( code)?"
_DOMAIN = "(complete )?domain ?(name)?|nom de domaine|(nombre de )?dom[ií]nio|ドメイン名"
_NAME_SERVER = "nserver|name ?servers?"
_STATUS = "(domain |registration |query )?status"
_CONTACT = {"contact", "nic hdl", "personname"}
_CONTACT_HEADINGS = {"registrant", "admin contact"}
_ALSO_SAID_OF_CONTACTS = {"created", "changed", "last update"}

_BRACKETED = re.compile(r"(?:[a-z]\. )?\[(\w[\w ]*)\](.*)")
_SENTENCE = re.compile(r"(?i)((?:record )?(?:created|registered|expires) on) +(\w.*)")
_LABELLED = re.compile(r"([^:\t]*)[:\t]?(.*)")
_THROTTLED = re.compile(
    r"limit (exceeded|reached)|quota exceeded|too many (conn|quer|req)|excessive querying"
    r"|still in grace period|try again later|temporarily unavailable"
    r"|exceeded (the|your) .{0,40}(limit|quota|number)",
    re.IGNORECASE,
)
# Matched from the start of a line, since terms of use speak of names that are "available".
_UNREGISTERED = re.compile(
    r"""(?ix) \W* (error\W*\d*\W* | sorry,?\ (but\ )? | [\w\ ]{1,30}\ /\ | \S+\.\S+\ ?[-:]\ )?
    ( no[\ _](match | such\ domain | found | se[\ _]encontr
        | (entr(y|ies) | data | objects? | records? | results? | domains?)
            \ (was\ |were\ )?(found|match)
        | information\ (is\ |was\ )?(available\ about|found))
    | nothing\ found | not\ found(\W*$|:) | available\W*$ | we\ do\ not\ have\ an\ entry
    | no\ existe\W*$ | this\ query\ returned\ 0\ objects
    | el\ dominio\ no\ se\ encuentra\ registrado | (invalid\ query\ or\ )?domain\ name\ not\ known
    | ((the|this|that)\ )?((requested|queried)\ )?
        ((domain(\ name)?|object|data|name):?([\ _]\S+\.\S+)? | \S+\.\S+)[\ _](you\ requested\ )?
        ( (is\ |was\ |has\ )?not[\ _](been\ )?(found|registered) | does\ ?n[o']t\ exist
        | is\ (free|available)(\W*$|\ for\ (registration|purchase)) ) )"""
)
_FREE = re.compile(r"(?i)(\d+ )?(free|available|not registered)\W*")
_MENTIONED_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_LONGEST_LINE = 300


def read_facts(reply: str, domain: str) -> Facts | None:
    """The domain's facts, or None if it is not registered. Raises unless one of those is plain."""
    lines = _lines(reply)
    fields = _fields(lines)
    named = _first(fields, _DOMAIN)
    if named and not same_domain(named.split()[0], domain):
        raise Unreadable
    order = _DATE_ORDERS.get(domain.rpartition(".")[2])
    facts = as_facts(
        {fact: iso_date(_first(fields, labels), order) for fact, labels in _DATES.items()}
        | {"registrar": plain_name(_first(fields, _REGISTRAR))}
        | {"country": country_code(_first(fields, _COUNTRY))}
        | {"registrar_abuse": contacts(*(_first(fields, labels) for labels in _ABUSE))}
    )
    if not named and "created" in facts:  # Some put the name in a heading.
        named = next((domain for line in lines if _mentions(line, domain)), "")
    status = _first(fields, _STATUS)
    free = any(_mentions(line, domain) for line in lines) and bool(
        _FREE.fullmatch(status) or _UNREGISTERED.match(status)
    )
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
    match = _BRACKETED.match(line) or _SENTENCE.match(line) or _LABELLED.match(line)
    assert match  # The last pattern matches any line.
    return re.sub("[-_]", " ", match[1].strip("*. ").lower()), match[2].strip()


def _fields(lines: list[str]) -> list[tuple[str, str]]:
    fields = []
    among_contacts = False
    for before, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        label, value = _split(line)
        among_contacts |= label in _CONTACT or (label in _CONTACT_HEADINGS and not value)
        among_contacts |= label == "person" and not before  # .ru has one amid the domain's lines.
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
    is_of_another = _MENTIONED_NAME.search(line) and not _mentions(line, domain)
    return bool(_UNREGISTERED.match(line)) and not is_of_another


def _mentions(line: str, domain: str) -> bool:
    return any(same_domain(name, domain) for name in _MENTIONED_NAME.findall(line))
