"""Logs of searches and documents: tables, other products' logs, and files that still grow."""

import io
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO

from askance.files.decoding import open_text, text_of
from askance.files.headers import TOP_ROWS
from askance.files.rows import Row
from askance.files.streams import Peeked, unpacked
from askance.files.tables import explaining, open_table
from askance.watch.events import Event
from askance.watch.logs.event_reader import EventReader
from askance.watch.logs.following import follow_log
from askance.watch.logs.keys import Keys
from askance.watch.logs.layout import Layout
from askance.watch.logs.lines import LONGEST_LINE

__all__ = ["Layout", "follow_log", "in_batches", "open_log"]

_BATCH_EVENTS, _BATCH_CHARACTERS = 1_000, 4_000_000


@contextmanager
def open_log(
    source: str | Path, layout: Layout | None = None, skipped: Counter[str] | None = None
) -> Iterator[Iterator[Event]]:
    """An event for each search or document, in order. One that cannot be used has an `error`.

    Other rows, such as a proxy's other requests, are counted in `skipped`.
    """
    layout = layout or Layout()
    name = "standard input" if str(source) == "-" else str(source)

    def events(rows: Iterator[Row]) -> Iterator[Event]:
        yield from reader.events(rows)
        reader.require_events(name)

    with ExitStack() as stack:
        reader = EventReader(layout, stack.enter_context(closing(Keys())), skipped)
        with explaining(name):
            path = Path(source)
            file = sys.stdin.buffer if str(source) == "-" else stack.enter_context(path.open("rb"))
            data = Peeked(unpacked(Peeked(file), stack))
        # The head may end in half a character.
        opening = text_of(data.head.rstrip(bytes(range(128, 256))), "replace")
        if reader.lines.is_log(opening.splitlines()[:TOP_ROWS]):
            yield events(reader.lines.rows(_lines(open_text(data, stack), name)))
            return
        again = None if str(source) != "-" and path.is_file() else io.BufferedReader(data)
        expect, order = list(layout.columns), layout.date_order
        table = stack.enter_context(open_table(source, expect=expect, date_order=order, file=again))
        yield events(reader.rows_of(table))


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


def _lines(text: IO[str], name: str) -> Iterator[str]:
    """Each line, or the start of an overlong one."""
    with explaining(name):
        while line := text.readline(2 * LONGEST_LINE):
            yield line
            while line and not line.endswith("\n"):
                line = text.readline(LONGEST_LINE)
