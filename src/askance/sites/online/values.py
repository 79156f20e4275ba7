"""Dates, names and countries as servers write them, made fit to be facts."""

import re

from ada_url import idna_to_ascii

from askance.files.values import date_readings

# A date amid other text. 03/04/2020 is left out on purpose: its order cannot be told.
_DATE = re.compile(
    r"(?<!\d)(?:\d{4}[-./] ?\d\d?[-./] ?\d\d?|(?:19|20)\d{6}"
    r"|(?:\d\d?\.\d\d?\.|\d\d?[- ][a-z]{3}[- ]|\b[a-z]{3} +\d\d?,? )[1-9]\d{3})(?!\d)"
)
_FIRST_DOMAIN_YEAR = 1985  # Anything earlier is a placeholder, such as 1970-01-01.
_LONGEST_NAME = 100


def iso_date(text: object) -> str | None:
    """The day as written, without regard to time zone."""
    # Three letters tell the month, even of a "Januar".
    found = _DATE.search(re.sub("(?<=[a-z]{3})[a-z]+", "", str(text).lower()))
    day = date_readings(found[0]).get("dmy") if found else None
    return day.isoformat() if day and day.year >= _FIRST_DOMAIN_YEAR else None


def plain_name(text: object) -> str | None:
    """One short line that cannot steer a terminal, or None if it is blank or withheld."""
    if not isinstance(text, str) or re.search("redacted|not disclosed", text, re.IGNORECASE):
        return None
    return "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_NAME] or None


def country_code(text: object) -> str | None:
    return text.upper() if isinstance(text, str) and re.fullmatch("[A-Za-z]{2}", text) else None


def same_domain(text: object, domain: str) -> bool:
    """Whether text spells this punycode domain, in any case, in punycode or Unicode."""
    spelling = str(text).rstrip(".")[:253].encode(errors="replace")
    return bool(idna_to_ascii(spelling) == domain.encode())
