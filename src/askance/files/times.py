"""Moments as people, spreadsheets and programs write them. `values` reads the day."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from askance.errors import AskanceError
from askance.files.values import DateOrder, counted_time, is_missing, parse_date

_COUNT = re.compile(r"\d+([.,]\d*)?|\d[.,]\d{9,}[Ee]\+?\d+")
_ROUNDED = re.compile(r"[\d.,]+[Ee]\+?\d+")  # A spreadsheet's 1.72E+12 has lost the day.
_COMPACT = re.compile(r"((?:19|20)\d{6})(\d{6})?")
_WEB_LOG = re.compile(r"(?<=[a-z]/\d{4}):", re.IGNORECASE)  # 20/Aug/2023:10:00:00
_CLOCK = re.compile(
    r"(?:,? at | @ |,? +|(?<=\d)T|^(?=\d\d?:))(?P<hour>\d\d?)"
    r"(?:(?::|\.(?=\d\d(?![-/\d]|\.\d{4})))(?P<minute>\d\d)"
    r"(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?|(?= ?[ap]m\b))"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)?"
    r" ?(?P<zone>[a-z]{1,5}\b)? ?(?P<offset>[-+]\d\d?(?::?\d\d)?)?",
    re.IGNORECASE,
)
# Not CST, IST or BST, each of which names several zones.
_HOURS_EAST = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_HOURS_EAST |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_HOURS_EAST |= {"JST": 9, "KST": 9, "AEST": 10, "AEDT": 11}


def parse_time(
    value: object, order: DateOrder | None = None, zone: tzinfo = UTC
) -> datetime | None:
    """The moment in UTC; None if the value is missing. One that names no zone is in `zone`."""
    if is_missing(value):
        return None
    text = unicodedata.normalize("NFKC", str(value)[:200]).strip()
    try:
        moment = value if isinstance(value, datetime) else _as_written(text, order, zone)
        return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError):
        raise AskanceError(
            f"{text[:40]!r} is not a time. Write it like 2023-08-20T14:30:00Z."
        ) from None


def zone_named(name: str | None) -> tzinfo:
    try:
        return ZoneInfo(name) if name else UTC
    except (KeyError, ValueError, OSError):
        raise AskanceError(f"{name!r} is not a time zone. Name one like Europe/Paris.") from None


def _as_written(text: str, order: DateOrder | None, zone: tzinfo) -> datetime:
    if compact := _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{compact[1]}T{compact[2] or '00'}")
    if _COUNT.fullmatch(text):
        return counted_time(text)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if _WEB_LOG.search(text):  # Logs have millions, and what follows takes eight times as long.
        with suppress(ValueError):
            return datetime.strptime(text, "%d/%b/%Y:%H:%M:%S %z")
    text = _WEB_LOG.sub(" ", text.strip("[]"))
    clock = _CLOCK.search(text)
    if (not clock and ":" in text) or _ROUNDED.fullmatch(text):
        raise ValueError(text)
    day = parse_date(
        f"{text[: clock.start()]} {text[clock.end() :]}".strip() if clock else text, order
    )
    if day is None:
        raise ValueError(text)
    if not clock:
        return datetime.combine(day, time())
    hour, seconds = int(clock["hour"]), float((clock["second"] or "0").replace(",", "."))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    if seconds >= 61:
        raise ValueError(text)
    moment = datetime.combine(day, time(hour, int(clock["minute"] or 0)))
    moment += timedelta(seconds=seconds)
    return moment.replace(tzinfo=_zone_of(clock, moment.replace(tzinfo=zone)))


def _zone_of(clock: re.Match[str], local: datetime) -> tzinfo | None:
    if offset := clock["offset"]:
        digits = offset[1:].replace(":", "")
        hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
        return timezone(int(f"{offset[0]}1") * timedelta(hours=int(hours), minutes=int(minutes)))
    name = (clock["zone"] or "").upper()
    if not name or name == local.tzname():
        return None
    if name not in _HOURS_EAST:
        raise AskanceError(f"the zone {name} is unclear. Name it with --zone, like Europe/London.")
    return timezone(timedelta(hours=_HOURS_EAST[name]))
