import random
from datetime import date, timedelta
from typing import get_args

import pytest

from askance.errors import AskanceError
from askance.files.periods import Period, periods_over, start_of


@pytest.mark.parametrize("period", get_args(Period))
def test_the_periods_are_just_those_of_the_days_between(period):
    draw = random.Random(0)
    for _ in range(20):
        first = date(2019, 1, 1) + timedelta(draw.randrange(2000))
        days = [first + timedelta(n) for n in range(draw.randint(1, 900))]
        assert periods_over(days, period) == sorted({start_of(day, period) for day in days})


def test_a_stray_date_cannot_ask_for_millions_of_rows():
    with pytest.raises(AskanceError, match="longer period"):
        periods_over([date.min, date.max], "day")
