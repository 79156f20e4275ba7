"""What a model found, as lists of flat rows. `pandas.DataFrame` takes each, and each can `plot`."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from askance.errors import AskanceError
from askance.files import values
from askance.files.documents import label_key
from askance.files.periods import Period, check_period, period_for, periods_over, start_of
from askance.topics.quality import Topic

if TYPE_CHECKING:
    from askance.files.plots import Figure

Row = dict[str, Any]
Shares = NDArray[np.float64]  # Documents by topics. One with no known word has a row of zeros.
_MOST_DRAWN = 40  # Topics, and groups.
_NO_GROUP = ("", "nan", "NaT", "<NA>")  # Not NA or "none", which may be a region or an answer.
_YEAR_OR_MONTH = re.compile(r"([12]\d{3})(?:\.0|[-/](0?[1-9]|1[0-2]))?")


class TopicSummary(list[Row]):
    """A row for each topic."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self._topics = topics
        super().__init__(
            {"topic": each.id, "name": each.title, "share": each.share}
            | {"coherence": each.coherence, "words": ", ".join(each.words)}
            for each in topics
        )

    def plot(self) -> "Figure":
        """Each topic's leading words, with bars for their probabilities."""
        from askance.files import plots

        topics, title = _largest(self._topics, "Topics")
        size = 3.2, 0.6 + 0.17 * max(len(topic.words) for topic in topics)
        with plots.panels(title, len(topics), 3 + (len(topics) > 9), size) as (figure, grid):
            for topic, axes in zip(topics, grid, strict=True):
                places = -np.arange(len(topic.words))
                axes.barh(places, topic.weights, color=plots.BLUE)
                axes.set_yticks(places, [plots.caption(word, 20) for word in topic.words])
                axes.set_title(f"{plots.caption(_heading(topic), 28)} ({topic.share:.0%})")
                axes.locator_params("x", nbins=3, steps=[1, 2, 5, 10])
                axes.xaxis.set_major_formatter(plots.percent)
            figure.supxlabel("A word's share of its topic", fontsize=9)
        return figure


class _Breakdown(list[Row]):
    """A row for each key and topic, with the mean `share` of the topic in the key's `documents`."""

    def __init__(
        self,
        heading: str,
        keys: Sequence[Hashable],
        memberships: Sequence[Iterable[Hashable]],
        topics: Sequence[Topic],
        shares: Shares,
    ) -> None:
        numbers = {key: number for number, key in enumerate(keys)}
        pairs = [(numbers[key], row) for row, own in enumerate(memberships) for key in own]
        members = csr_array((np.ones(len(pairs)), np.array(pairs).T), (len(keys), len(shares)))
        self._keys, self._topics = keys, topics
        self._sizes = (members @ shares.any(axis=1)).astype(int)
        if not self._sizes.any():
            raise AskanceError("None of these documents has a word that the model knows.")
        self._means = members @ shares / np.where(self._sizes, self._sizes, np.nan)[:, None]
        super().__init__(
            {heading: key, "topic": topic.id, "name": topic.title}
            | {"share": share if size else None, "documents": size}
            for key, size, means in zip(
                keys, self._sizes.tolist(), self._means.tolist(), strict=True
            )
            for topic, share in zip(topics, means, strict=True)
        )

    def _drawn(self, title: str) -> tuple[list[Topic], NDArray[np.float64], str]:
        topics, title = _largest(self._topics, title)
        columns = {topic.id: column for column, topic in enumerate(self._topics)}
        return topics, self._means[:, [columns[topic.id] for topic in topics]], title


class TopicsOverTime(_Breakdown):
    """`period` is the first day of each, from the first document's to the last's."""

    def __init__(
        self,
        topics: Sequence[Topic],
        shares: Shares,
        dates: Iterable[Any],
        period: Period | None,
        date_order: values.DateOrder | None,
    ) -> None:
        check_period(period)
        days, finest = _days(_one_each(dates, len(shares), "dates"), date_order)
        if not (known := set(filter(None, days))):
            raise AskanceError("No document has a date.")
        self.period = period or period_for(known, finest)
        self._starts = periods_over(known, self.period)
        memberships = [[start_of(day, self.period)] if day else [] for day in days]
        super().__init__("period", self._starts, memberships, topics, shares)

    def plot(self) -> "Figure":
        """A line for each topic, all on one scale."""
        from askance.files import plots

        topics, means, title = self._drawn(f"Each topic's share, by {self.period}")
        with plots.panels(title, len(topics), 3, (3.8, 1.8), sharey=True) as (figure, grid):
            for topic, line, axes in zip(topics, means.T, grid, strict=True):
                plots.draw_over_time(axes, self._starts, line.tolist())
                axes.set_title(plots.caption(_heading(topic)))
                axes.yaxis.set_major_formatter(plots.percent)
        return figure


class TopicsByGroup(_Breakdown):
    """The largest group comes first, unless groups are numbers."""

    def __init__(self, topics: Sequence[Topic], shares: Shares, groups: Iterable[Any]) -> None:
        written = [_groups_in(cell) for cell in _one_each(groups, len(shares), "groups")]
        uses = Counter(group for own in written for group in own)
        if not uses:
            raise AskanceError("No document has a group.")
        spelling = {label_key(str(group)): group for group, _ in reversed(uses.most_common())}
        spelled = {group: spelling[label_key(str(group))] for group in uses}
        memberships = [dict.fromkeys(spelled[group] for group in own) for own in written]
        keys = [key for key, _ in Counter(k for own in memberships for k in own).most_common()]
        if all(re.fullmatch(r"-?\d{1,20}(\.\d+)?", str(key)) for key in keys):
            keys.sort(key=float)
        super().__init__("group", keys, memberships, topics, shares)

    def plot(self) -> "Figure":
        """A shaded table of topics by groups."""
        from askance.files import plots

        topics, means, title = self._drawn("Each topic's share of a group")
        shown = np.sort(np.argsort(-self._sizes, kind="stable")[:_MOST_DRAWN])
        if len(shown) < len(self._keys):
            title += f", in the {len(shown)} largest groups of {len(self._keys):,}"
        table, size = means[shown].T, (3.5 + 0.5 * len(shown), 1.3 + 0.3 * len(topics))
        with plots.panels(title, 1, 1, size) as (figure, [axes]):
            axes.imshow(table, cmap="Blues", vmin=0, aspect="auto")
            for (row, column), share in np.ndenumerate(table):
                ink = "white" if share > 0.6 * np.nanmax(table) else "black"
                text = "" if np.isnan(share) else f"{share:.0%}"
                axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=8)
            names = [f"{plots.caption(self._keys[at], 20)} ({self._sizes[at]:,})" for at in shown]
            axes.set_xticks(range(len(shown)), names, rotation=40, ha="right")
            axes.set_yticks(range(len(topics)), [plots.caption(_heading(t)) for t in topics])
            axes.set_xlabel("Group (documents)")
        return figure


def _heading(topic: Topic) -> str:
    return f"{topic.id} {topic.title}"


def _largest(topics: Sequence[Topic], title: str) -> tuple[list[Topic], str]:
    """As many as can be drawn, in their order, and a title that says so."""
    ids = {topic.id for topic in sorted(topics, key=lambda topic: -topic.share)[:_MOST_DRAWN]}
    note = f": the {len(ids)} largest topics of {len(topics):,}" * (len(ids) < len(topics))
    return [topic for topic in topics if topic.id in ids], title + note


def _one_each(cells: Iterable[Any], documents: int, what: str) -> list[Any]:
    if isinstance(cells, str) or getattr(cells, "ndim", 1) != 1:
        raise AskanceError(
            f'Give the {what} themselves, one for each document, as frame["column"].'
        )
    if len(listed := list(cells)) != documents:
        raise AskanceError(f"There are {documents:,} documents and {len(listed):,} {what}.")
    return listed


def _groups_in(cell: Any) -> list[Any]:
    """A list puts a document in several."""
    cell = cell.tolist() if isinstance(cell, np.ndarray | np.generic) else cell
    items = cell if isinstance(cell, list | tuple | set) else [cell]
    present = (item for item in items if item is not None and str(item).strip() not in _NO_GROUP)
    return [item if isinstance(item, Hashable) else str(item) for item in present]


def _days(cells: list[Any], order: values.DateOrder | None) -> tuple[list[date | None], Period]:
    """Also gives the shortest period that they tell apart, since some are years or months."""
    texts = [str(cell).strip() for cell in cells]
    distinct = [text for text in dict.fromkeys(texts) if not values.is_missing(text)]
    coarse = {text: found for text in distinct if (found := _YEAR_OR_MONTH.fullmatch(text))}
    days: dict[str, date | None] = {
        text: date(int(found[1]), int(found[2] or 1), 1) for text, found in coarse.items()
    }
    finest: Period = "day"
    if coarse:
        finest = "month" if all(found[2] for found in coarse.values()) else "year"
    rest = [text for text in distinct if text not in coarse]
    order = order or values.settled(map(values.date_readings, rest))
    days |= {text: values.parse_date(text, order) for text in rest}
    return [days.get(text) for text in texts], finest
