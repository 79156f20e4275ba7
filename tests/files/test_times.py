import random
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from askance.errors import AskanceError
from askance.files.times import parse_time, zone_named

MOMENT = datetime(2024, 8, 20, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        "2024-08-20T14:30:00Z",
        "2024-08-20 16:30+02:00",
        "2024-08-20 14:30:00,000",
        "2024-08-20 14:30:00 UTC",
        "2024-08-20 09:30:00 -0500",
        "2024/8/20 14:30",
        "20.08.2024 14:30",
        "20.08.2024 14.30",
        "20.08.24 14:30:00",
        "8/20/24 2:30 PM",
        "8/20/2024, 2:30:00\u202fp.m.",
        "Aug 20, 2024 at 10:30 AM EDT",
        "Aug 20, 2024 @ 14:30:00.000",
        "Tue, 20 Aug 2024 14:30:00 GMT",
        "Tue Aug 20 14:30:00 UTC 2024",
        "[20/Aug/2024:20:00:00 +0530]",
        "20240820143000",
        "20240820T143000Z",
        "1724164200",
        1724164200.0,
        1724164200000,
        "45524,6041666667",
        45524.6041666667,
        datetime(2024, 8, 20, 14, 30),
    ],
)
def test_one_moment_written_many_ways(written):
    assert parse_time(written) == MOMENT


def test_a_day_alone_is_its_midnight():
    for written in (date(2024, 8, 20), "20.08.2024", "20.08.24", "20 Aug 2024", "20240820", 45524):
        assert parse_time(written) == datetime(2024, 8, 20, tzinfo=UTC)
    assert parse_time("8/20/2024 12:05 AM").hour == 0


def test_a_zone_applies_only_where_none_is_written():
    london = zone_named("Europe/London")
    for written in ("2024-08-20 15:30", "2024-08-20 15:30 BST", "2024-08-20T14:30Z", 1724164200):
        assert parse_time(written, zone=london) == MOMENT


@pytest.mark.parametrize(
    "written",
    ["soon", "14:30", "2024-08-20 25:00", "01/02/2024 10:00", "2024-08-20 10:00 IST", 7, "1.7E+12"],
)
def test_what_is_unclear_is_refused(written):
    with pytest.raises(AskanceError):
        parse_time(written)


def test_random_moments_survive_being_written():
    draw = random.Random(0)
    for _ in range(200):
        moment = MOMENT + timedelta(seconds=draw.randrange(10**8))
        local = moment.astimezone(timezone(timedelta(minutes=30 * draw.randrange(-22, 26))))
        assert parse_time(f"{local:%d/%m/%Y %H:%M:%S %z}", "dmy") == moment
        assert parse_time(f"{local:%m-%d-%y %I:%M:%S %p %z}", "mdy") == moment
