"""Days gathered into weeks, months or years, for counts over time."""

from collections.abc import Collection
from datetime import date, timedelta
from typing import Literal, get_args

from askance.errors import AskanceError

Period = Literal["day", "week", "month", "quarter", "year"]
MOST_PERIODS = 40_000
_DAYS: dict[Period, int] = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}
_EASILY_READ = 62  # Periods.


def check_period(period: str | None) -> None:
    if period is not None and period not in _DAYS:
        raise AskanceError(f"A period is one of {', '.join(get_args(Period))}, not {period!r}.")


def period_for(days: Collection[date], shortest: Period = "day") -> Period:
    """The shortest of which the days span a few dozen."""
    span = (max(days) - min(days)).days
    allowed = (name for name in _DAYS if _DAYS[name] >= _DAYS[shortest])
    return next((name for name in allowed if span < _DAYS[name] * _EASILY_READ), "year")


def start_of(day: date, period: Period) -> date:
    """A week starts on Monday."""
    if period in ("day", "week"):
        return day - timedelta(day.weekday() * (period == "week"))
    months = {"month": 1, "quarter": 3, "year": 12}[period]
    return date(day.year, (day.month - 1) // months * months + 1, 1)


def periods_over(days: Collection[date], period: Period) -> list[date]:
    """The start of each period from the first day's to the last's, with none left out."""
    first, last = start_of(min(days), period), start_of(max(days), period)
    if (last - first).days > MOST_PERIODS * _DAYS[period]:
        raise AskanceError(
            f"From {min(days)} to {max(days)} is more than {MOST_PERIODS:,} {period}s. "
            "Name a longer period."
        )
    starts = [first]
    while starts[-1] < last:
        starts.append(start_of(starts[-1] + timedelta(_DAYS[period]), period))
    return starts
