"""Logs of searches and documents: tables, OpenSearch UBI exports, and files that still grow."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from askance.files.tables import open_table
from askance.watch.events import Event
from askance.watch.logs.event_reader import EventReader, Layout
from askance.watch.logs.following import follow_log
from askance.watch.logs.keys import Keys

__all__ = ["Layout", "follow_log", "in_batches", "open_log"]

_BATCH_EVENTS, _BATCH_CHARACTERS = 1_000, 4_000_000


@contextmanager
def open_log(source: str | Path, layout: Layout | None = None) -> Iterator[Iterator[Event]]:
    """An event for each row, in order. One that cannot be used has an `error`."""
    layout = layout or Layout()
    with (
        open_table(source, expect=layout.columns, date_order=layout.date_order) as table,
        closing(Keys()) as keys,
    ):
        reader = EventReader(layout, keys)
        reader.check(table)
        reader.settle_dates(table)
        yield (event for row in table for event in reader.events(row))


def in_batches(events: Iterable[Event]) -> Iterator[list[Event]]:
    batch: list[Event] = []
    size = 0
    for event in events:
        batch.append(event)
        size += len(event.query) + len(event.text) + sum(map(len, event.result_texts))
        if len(batch) == _BATCH_EVENTS or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
