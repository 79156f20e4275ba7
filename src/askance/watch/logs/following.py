"""A log that is still being written."""

import codecs
import io
import os
import re
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from askance.errors import AskanceError
from askance.files.decoding import eager_decoder, text_of
from askance.files.headers import TOP_ROWS
from askance.files.rows import LONGEST_ROW, Row, column_names, is_undecodable
from askance.files.tables import open_table
from askance.watch.events import Event
from askance.watch.logs.event_reader import EventReader
from askance.watch.logs.keys import Keys
from askance.watch.logs.layout import Layout

_PIECE = 1 << 20
_TAIL_BYTES = 1024  # They must still be there, unless the file was emptied and refilled.
_ACCENTED_LINES = 200  # Kept to tell the code page by.
_OPEN_QUOTE_SECONDS = 5.0  # After this, one with whole rows below it is taken for a mistake.
_PACKED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"PAR1", b"PK\x03\x04")
_JSON_ARRAY = re.compile(r'\s*\[\s*[{"\]]')
_PLAIN = "\n"  # In place of a header, for a log of plain lines.
_JSON_OPENING = '{"user": "-"}\n'  # Lets a piece that holds only a damaged line be read as JSON.


def follow_log(
    path: Path, layout: Layout, wait: Callable[[], bool], skipped: Counter[str] | None = None
) -> Generator[Iterator[Event]]:
    """The file's events from its start, and then each further run of them as it is written.

    `wait` is called when there is nothing to read. It pauses, and tells whether to go on.
    """
    if not path.is_file():
        raise AskanceError(f"Cannot follow {path}: it is not a file.")
    with closing(Keys()) as keys:
        reader = EventReader(layout, keys, skipped)
        header = ""
        while True:
            with path.open("rb", buffering=0) as file:
                growing = _GrowingTable(str(path), layout, reader, header)
                for data in _pieces(path, file, wait):
                    if data is None:
                        return
                    yield from growing.add(data)
                yield from growing.add(b"", is_last=True)
            header = growing.opening or header
            keys.forget()  # So that a file's keys are those that it gets when scanned alone.


def _pieces(path: Path, file: BinaryIO, wait: Callable[[], bool]) -> Iterator[bytes | None]:
    """Bytes until the file is truncated or replaced; None when it is time to stop."""
    last = b""
    while True:
        replaced = _is_replaced(path, file)  # Asked first, so that the old file is read to its end.
        file.seek(-len(last), os.SEEK_CUR)
        if file.read(len(last)) != last:
            return
        data = file.read(_PIECE)
        last = (last + data)[-_TAIL_BYTES:]
        if not data and replaced:
            return
        yield data if data or wait() else None


def _is_replaced(path: Path, file: BinaryIO) -> bool:
    """Until the new file has something in it, the writer may still be using the old one."""
    try:
        now = path.stat()
    except FileNotFoundError:
        return False
    return now.st_size > 0 and not os.path.samestat(now, os.fstat(file.fileno()))


class _GrowingTable:
    """Reads each run of whole rows as a table of its own, below the file's header."""

    def __init__(self, name: str, layout: Layout, reader: EventReader, former: str) -> None:
        self._former = former  # The header before rotation, which a writer may not repeat.
        self._name, self._layout, self._reader = name, layout, reader
        self._decoder: codecs.IncrementalDecoder | None = None
        self.opening = self._delimiter = self._held = ""
        self._accented: deque[str] = deque(maxlen=_ACCENTED_LINES)
        self._lines = 0  # Of the file, before what is held.
        self._held_since = time.monotonic()

    def add(self, data: bytes, *, is_last: bool = False) -> Iterator[Iterator[Event]]:
        self._held += self._decoded(data)
        if is_last and self._held and not self._held.endswith("\n"):
            self._held += "\n"
        if not (self.opening or self._find_header()):
            return
        end = len(self._held) if is_last else self._end_of_rows()
        if end or not self._held:
            self._held_since = time.monotonic()
        if end:
            rows, self._held = self._held[:end], self._held[end:]
            yield self._events(self._recoded(rows), self._lines)
            self._lines += rows.count("\n")
        elif len(self._held) > LONGEST_ROW:
            raise AskanceError(f"{self._name} has a line of over {LONGEST_ROW:,} characters.")

    def _decoded(self, data: bytes) -> str:
        if data and not self._decoder:
            if data.startswith(_PACKED):
                raise self._unfollowable()
            self._decoder = eager_decoder(data)
        # A writer that keeps its place in a truncated file leaves zeros before it.
        return self._decoder.decode(data).replace("\0", "") if self._decoder else ""

    def _unfollowable(self) -> AskanceError:
        return AskanceError(
            f"Cannot follow {self._name}: it is not CSV, JSON Lines or plain lines. "
            "Scan it without --follow."
        )

    def _recoded(self, rows: str) -> str:
        """One row says little of its code page, so earlier rows that were not UTF-8 help."""
        if not is_undecodable(rows):
            return rows
        earlier = "".join(self._accented)
        self._accented.extend(
            f"{line[:1000]}\n" for line in rows.split("\n") if is_undecodable(line)
        )
        text = text_of((earlier + rows).encode(errors="surrogateescape"), "surrogateescape")
        return text.split("\n", earlier.count("\n"))[-1]

    def _find_header(self) -> bool:
        lines = self._held.split("\n", TOP_ROWS)[:-1]
        is_plain = self._reader.lines.is_log(lines)
        if is_plain or (lines and is_plain is None and self._former == _PLAIN):
            self.opening = _PLAIN
            return True
        if _JSON_ARRAY.match(self._held):
            raise self._unfollowable()
        if self._held.lstrip().startswith("{"):
            self.opening = _JSON_OPENING
            return True
        times = {name for format in self._layout.formats.values() for name in format.time}
        for number, line in enumerate(lines, 1):
            delimiter = max(",\t;|", key=line.count)
            if times & set(column_names(line.replace('"', "").split(delimiter))):
                self.opening, self._delimiter, self._lines = line + "\n", delimiter, number
                self._held = self._held.split("\n", number)[-1]
                return True
            if line.startswith("{"):  # The first line was the end of one cut by truncation.
                self.opening = _JSON_OPENING
                return True
            delimiter = max(",\t;|", key=self._former.count)
            if 0 < self._former.count(delimiter) <= line.count(delimiter):
                self.opening, self._delimiter = self._former, delimiter
                return True
        if len(lines) == TOP_ROWS or len(self._held) > LONGEST_ROW:
            raise AskanceError(f"{self._name} has no header with `user` and `time`.")
        return False

    def _end_of_rows(self) -> int:
        """Where the last whole row ends. A line break within quotes ends none."""
        whole = self._held[: self._held.rfind("\n") + 1]
        if not self._delimiter or '"' not in whole:
            return len(whole)
        mark = re.escape(self._delimiter)
        cell = rf'(?: *"(?:[^"]++|"")*+"|(?! *"))[^{mark}\n]*+'
        end = re.match(rf"(?:{cell}(?:{mark}{cell})*+\n)*+", whole).end()  # type: ignore[union-attr]
        first, *below = whole[end:].split("\n")
        cuts = self.opening.count(self._delimiter)
        waited = time.monotonic() - self._held_since
        is_stale = waited > _OPEN_QUOTE_SECONDS or len(whole) > LONGEST_ROW / 2
        if not end and is_stale and any(line.count(self._delimiter) >= cuts for line in below):
            return len(first) + 1
        return end

    def _events(self, rows: str, lines_before: int) -> Iterator[Event]:
        if self.opening == _PLAIN:
            lines = rows.split("\n")
            yield from self._reader.events(self._reader.lines.rows(lines, lines_before + 1))
            return
        piece = io.BytesIO((self.opening + rows).encode(errors="surrogateescape"))
        expect, is_read = list(self._layout.columns), False
        try:
            with open_table(self._name, expect=expect, file=piece) as table:
                is_read = True
                yield from self._reader.events(
                    Row(lines_before + row.line - 1, row.cells, row.error)
                    for row in self._reader.rows_of(table, check=bool(self._delimiter))
                    if row.line > 1
                )
        except AskanceError:
            if is_read:
                raise
            # Binary rubbish spoils its own line only.
            lines = rows.split("\n")[:-1]
            if len(lines) == 1:
                yield Event(line=lines_before + 1, error="the line is not text")
            else:
                for number, text in enumerate(lines, lines_before):
                    yield from self._events(text + "\n", number)
