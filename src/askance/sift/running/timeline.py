"""Matches over time."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.files.periods import Period, period_for, periods_over, start_of
from askance.files.posts import Post

if TYPE_CHECKING:
    from askance.files.plots import Figure

Days = dict[str, list[int]]  # For each day: its posts, its matches, and those of each subject.
NO_DATES = (
    "No post has a date that can be read. Name the column `date`, and for dates such as "
    "01/02/2024 give --date-order dmy or --date-order mdy."
)


def count_by_day(posts: Sequence[Post], hits: NDArray[np.bool_]) -> Days:
    """`hits` is posts by subjects. A post counts on the day that its date names."""
    days, places = np.unique([post.date[:10] for post in posts], return_inverse=True)
    counts = np.zeros((len(days), 2 + hits.shape[1]), np.int64)
    np.add.at(counts, places, np.column_stack([np.ones(len(posts), int), hits.any(axis=1), hits]))
    return {day: row for day, row in zip(days.tolist(), counts.tolist(), strict=True) if day}


class Timeline(list[dict[str, Any]]):
    """A row for each period, from the first post's to the last's."""

    def __init__(self, days: Days, subjects: Sequence[str], period: Period | None = None) -> None:
        dated = {}
        for day, counts in days.items():
            with suppress(ValueError):
                dated[date.fromisoformat(day)] = counts
        if not dated:
            raise AskanceError(NO_DATES)
        self.period = period or period_for(dated)
        self.series = ["matches", *(f"matches {name}" for name in subjects if subjects[1:])]
        starts = periods_over(dated, self.period)
        totals = {start: np.zeros(2 + len(subjects), np.int64) for start in starts}
        for each, counts in dated.items():
            totals[start_of(each, self.period)] += counts
        for start, total in totals.items():
            posts, *matches = total.tolist()
            row = {"period": start, "posts": posts} | dict(zip(self.series, matches, strict=False))
            self.append(row | {"share": matches[0] / posts if posts else None})

    def plot(self) -> "Figure":
        """The matches, and their share of the posts, since a busy week has more of everything."""
        from askance.files import plots

        names, title = [*self.series, "share", "posts"], f"Matches by {self.period}"
        titles = {"matches": "Matches", "share": "Share of posts that match", "posts": "All posts"}
        with plots.panels(title, len(names), 1, (9, 1.8), sharex=True) as (figure, grid):
            for name, axes in zip(names, grid, strict=True):
                plots.draw_over_time(axes, [r["period"] for r in self], [r[name] for r in self])
                axes.set_title(titles.get(name) or plots.caption(name.replace("matches", "On", 1)))
                if name == "share":
                    axes.yaxis.set_major_formatter(plots.percent)
                else:
                    axes.locator_params("y", nbins=4, integer=True, min_n_ticks=1)
        return figure
