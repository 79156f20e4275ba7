"""Dates, names and countries as servers write them, made fit to be facts."""

import re

from ada_url import idna_to_ascii

from askance.files.values import DateOrder, date_readings

# A date amid other text.
_DATE = re.compile(
    r"(?<!\d)(?:\d{4}[-./] ?(?:\d\d?|[a-z]{3})[-./] ?\d\d?|(?:19|20)\d{6}"
    r"|(?:\d\d?[-./]\d\d?[-./]|\d\d?[- ][a-z]{3}[- ]|\b[a-z]{3} +\d\d?,? )[1-9]\d{3})(?!\d)"
)
# All of a word but three letters, which tell the month even of a "Januar"; "th"; the time of day.
_SURPLUS = re.compile(
    r"(?<=[a-z]{3})[a-z]+|(?<=\d)(?:st|nd|rd|th)\b| \d\d:\d\d:\d\d(?: [a-z]{3,4})?(?= \d{4})"
)
_FIRST_DOMAIN_YEAR = 1985  # Anything earlier is a placeholder, such as 1970-01-01.
_LONGEST_NAME = 100
_CONTACT = re.compile(
    r"[\w.+-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63}){1,5}|\+?[\d(][\d ().-]{6,24}", re.A
)
_MOST_CONTACTS = 4


def iso_date(text: object, order: DateOrder | None = None) -> str | None:
    """The day as written, without regard to time zone. 03/04/2020 needs an `order`."""
    if not (found := _DATE.search(_SURPLUS.sub("", str(text).lower()))):
        return None
    readings = date_readings(found[0])
    if order := order or ("dmy" if "." in found[0] else None):
        day = readings.get(order)
    else:
        day = next(iter(readings.values())) if len({*readings.values()}) == 1 else None
    return day.isoformat() if day and day.year >= _FIRST_DOMAIN_YEAR else None


def plain_name(text: object) -> str | None:
    """One short line that cannot steer a terminal, or None if it is blank or withheld."""
    if not isinstance(text, str) or re.search("redacted|not disclosed", text, re.IGNORECASE):
        return None
    return "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_NAME] or None


def contacts(*written: object) -> list[str] | None:
    """Those that are plainly one e-mail address or one telephone number."""
    bare = (re.sub("(?i)^(mailto|tel):|;.*", "", e.strip()) for e in written if isinstance(e, str))
    return [*dict.fromkeys(filter(_CONTACT.fullmatch, bare))][:_MOST_CONTACTS] or None


def country_code(text: object) -> str | None:
    return text.upper() if isinstance(text, str) and re.fullmatch("[A-Za-z]{2}", text) else None


def same_domain(text: object, domain: str) -> bool:
    """Whether text spells this punycode domain, in any case, in punycode or Unicode."""
    spelling = str(text).rstrip(".")[:253].encode(errors="replace")
    return bool(idna_to_ascii(spelling) == domain.encode())
