"""Dates and numbers as people and spreadsheets write them.

A value such as 01/02/2024 or 1,234 has one reading under each convention. Its column may settle
which is meant; if nothing does, the value is refused rather than guessed.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Literal, TypeVar

from askance.errors import AskanceError

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal[".", ","]
_Convention = TypeVar("_Convention")

_MISSING = {"", "-", "--", "–", "—", "?", "n/a", "n.a.", "na", "#n/a", "<na>", "nan", "nat", "nil"}
_MISSING |= {"none", "null", "(null)", "\\n", "unknown"}
_BOOLEANS = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}
_LONGEST_VALUE = 100

_TIME = r"\.?(?:,?[ T]+\d{1,2}[:.]\d\d.*| \d{1,2} ?[AaPp][Mm])?"
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?" + _TIME)
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)" + _TIME)
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_EXCEL_EPOCH = datetime(1899, 12, 30)

# Groups of two digits are India's: 12,34,567.
_NUMBER = (
    r"[-+]?(?:[1-9]\d{{0,2}}(?:[{0} '’]\d\d\d?)*[{0} '’]\d{{3}}|\d*)(?:[{1}]\d*)?(?:e[-+]?\d+)?"
)
_NUMBER_FORMS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(_NUMBER.format(",", ".")),
    ",": re.compile(_NUMBER.format(".", ",")),
}
_ACCOUNTING_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")


def is_missing(value: object) -> bool:
    """Whether a cell is empty or holds a usual marker for that, such as N/A, null or a dash."""
    if isinstance(value, str):
        return value.strip().lower() in _MISSING
    return value is None or (isinstance(value, float) and math.isnan(value))


def parse_date(value: object, order: DateOrder | None = None) -> date | None:
    """The calendar day as written, whatever the time and zone; None if the value is missing."""
    if isinstance(value, str) and value[4:5] == "-":
        try:
            return datetime.fromisoformat(value).date()
        except ValueError:
            pass
    if is_missing(value):
        return None
    readings = date_readings(value)
    if not readings:
        raise AskanceError(f"{_quoted(value)} is not a date. Write it like 2023-08-20.")
    if order in readings:
        return readings[order]
    if order:
        raise AskanceError(
            f"{_quoted(value)} is not a date in this column's order, {order}. "
            "Write it like 2023-08-20."
        )
    day, *others = set(readings.values())
    if others:
        raise AskanceError(
            f"{_quoted(value)} could be {readings['dmy']:%d %B %Y} or {readings['mdy']:%d %B %Y}. "
            "Say which with --date-order dmy or --date-order mdy, or write it like 2023-08-20."
        )
    return day


def parse_number(
    value: object, decimal: DecimalMark | None = None, *, trust_point: bool = True
) -> float | None:
    """A finite number; None if the value is missing. Yes and no are 1 and 0.

    Where the `decimal` mark is unknown, `trust_point` reads 1.234 as programs write it.
    """
    if isinstance(value, str) and value.isdecimal() and len(value) <= _LONGEST_VALUE:
        return float(value)
    if is_missing(value):
        return None
    readings = number_readings(value)
    if not readings:
        raise AskanceError(f"{_quoted(value)} is not a number. Write it like 1234.5, with no unit.")
    if decimal in readings:
        return readings[decimal]
    if decimal:
        raise AskanceError(
            f"{_quoted(value)} does not use this column's decimal mark, {decimal!r}. "
            "Write all of its numbers one way."
        )
    number, *others = set(readings.values())
    if not others:
        return number
    if trust_point and "." in str(value):
        return readings["."]
    raise AskanceError(
        f"{_quoted(value)} could be {readings['.']:g} or {readings[',']:g}. "
        "Write it with no thousands separator, or with a fourth decimal place."
    )


def settled(readings: Iterable[Mapping[_Convention, object]]) -> _Convention | None:
    """The convention that some of a column's values need, unless others need the opposite."""
    needed = {next(iter(reading)) for reading in readings if len(reading) == 1}
    return needed.pop() if len(needed) == 1 else None


def date_readings(value: object) -> dict[DateOrder, date]:
    """What the value means under each order that can read it."""
    if isinstance(value, date):
        day = value.date() if isinstance(value, datetime) else value
        return {"dmy": day, "mdy": day}
    text = _plain(value)
    readings: dict[DateOrder, date] = {}
    if parts := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, parts.groups())
        if len(parts[3]) == 2:
            year += 2000 if year < 69 else 1900
        with suppress(ValueError):
            readings["dmy"] = date(year, second, first)
        with suppress(ValueError):
            readings["mdy"] = date(year, first, second)
    else:
        with suppress(ValueError, ArithmeticError):
            readings["dmy"] = readings["mdy"] = _unambiguous_date(text)
    return readings


def number_readings(value: object) -> dict[DecimalMark, float]:
    """What the value means under each decimal mark that can read it."""
    text = _plain(value).lower().replace("−", "-")
    if text in _BOOLEANS:
        return {".": _BOOLEANS[text], ",": _BOOLEANS[text]}
    if negative := _ACCOUNTING_NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    divisor = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").strip("$€£¥ ")
    readings: dict[DecimalMark, float] = {}
    for mark, form in _NUMBER_FORMS.items():
        if form.fullmatch(text):
            with suppress(ValueError):
                number = float(re.sub(rf"[^-+\de{mark}]", "", text).replace(mark, "."))
                if math.isfinite(number):
                    readings[mark] = number / divisor
    if "." in readings and isinstance(value, float | Decimal):
        readings[","] = readings["."]  # A typed number has no spelling to learn from.
    return readings


def counted_time(text: str) -> datetime:
    """Excel counts days and Unix counts seconds. For real dates their ranges lie far apart."""
    count = float(text.replace(",", "."))
    if 10_000 <= count < 100_000:  # Days are too coarse for milliseconds, and name no zone.
        return _EXCEL_EPOCH + timedelta(seconds=round(count * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= count / per_second < 1e10:
            return datetime.fromtimestamp(count / per_second, UTC)
    raise ValueError(count)


def _unambiguous_date(text: str) -> date:
    if parts := _YEAR_FIRST.fullmatch(text):
        return date(*map(int, parts.groups()))
    if _MONTH_NAME.search(text):
        return _date_in_words(text)
    if re.fullmatch(r"(19|20)\d{6}(T\d.*)?", text):
        return datetime.fromisoformat(text).date()
    return counted_time(text).date()


def _date_in_words(text: str) -> date:
    from dateutil.parser import parse

    text = re.sub(r"(?<=\d{4}):(?=\d\d:)", " ", text)  # Web logs: 20/Aug/2023:10:00:00.
    # dateutil fills gaps from the default, so a whole date is one that no default changes.
    defaults = datetime(2001, 1, 1), datetime(2004, 3, 3)
    one, other = (parse(text, default=each, ignoretz=True).date() for each in defaults)
    if one != other:
        raise ValueError(text)
    return one


def _plain(value: object) -> str:
    """Text without full-width digits or special spaces; empty if too long to be a value."""
    text = str(value).strip()
    return unicodedata.normalize("NFKC", text) if len(text) <= _LONGEST_VALUE else ""


def _quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")
