"""Reading Squid's access log, in its native format or as `common` or `combined`."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple

from askance.files.decoding import open_text, text_of
from askance.files.streams import Peeked, unpacked
from askance.files.tables import explaining

LONGEST_LINE = 1 << 17
_NATIVE = re.compile(
    rb"\s*(?P<time>\d{9,10})\.\d{3} +-?\d+ +(?P<client>\S+) +(?P<result>[A-Z_]+)/\d+ +\d+"
    rb" +\S+ +(?P<target>\S+) .* [A-Z_]+/\S+ +\S"
)
_COMMON = re.compile(
    rb"(?P<client>\S+) \S+ \S+ \[(?P<time>[^]]{26})\] \"\S+ (?P<target>\S+) \S+\" \d+ \S+"
    rb"(?: \".*\")? (?P<result>[A-Z_]+):[A-Z_]+"
)


class Request(NamedTuple):
    time: int  # In seconds since 1970.
    client: bytes
    target: bytes
    denied: bool


class AccessLog:
    """Requests to be read once, in order. The counts are complete when they have been."""

    def __init__(self, name: str, data: IO[str], raw: Peeked, size: int) -> None:
        self.name, self._data, self._raw, self._size = name, data, raw, size
        self.damaged = self.first_damaged_line = self.without_address = 0

    def __iter__(self) -> Iterator[Request]:
        with explaining(self.name):
            for number, line in enumerate(_lines(self._data), 1):
                if not (request := _parse(line)):
                    if line.strip():
                        self.damaged += 1
                        self.first_damaged_line = self.first_damaged_line or number
                elif request.target.startswith((b"error:", b"cache_object:", b"/", b"*")):
                    self.without_address += 1
                else:
                    yield request

    def progress(self) -> float | None:
        return min(1.0, self._raw.bytes_read / self._size) if self._size else None


@contextmanager
def open_if_log(source: str) -> Iterator[AccessLog | IO[bytes] | None]:
    """The log, if `source` is one.

    Otherwise None, or for a pipe, which cannot be opened again, its contents from the start.
    """
    name = "standard input" if source == "-" else source
    with ExitStack() as stack:
        with explaining(name):
            path = Path(source)
            file = sys.stdin.buffer if source == "-" else stack.enter_context(path.open("rb"))
            size = path.stat().st_size if source != "-" and path.is_file() else 0
            raw = Peeked(file)
            data = Peeked(unpacked(raw, stack))
        if is_log(data.head):
            yield AccessLog(name, open_text(data, stack, "replace"), raw, size)
        else:
            yield None if size else io.BufferedReader(data)


def is_log(head: bytes) -> bool:
    """One good line is enough: a damaged log, taken for a list, would be looked up online."""
    return any(map(_parse, text_of(head, "replace").encode().splitlines()))


def _lines(data: IO[str]) -> Iterator[bytes]:
    """Each line, or the start of an overlong one."""
    while line := data.readline(LONGEST_LINE):
        yield line.encode()
        while len(line) == LONGEST_LINE and not line.endswith("\n"):
            line = data.readline(LONGEST_LINE)


def _parse(line: bytes) -> Request | None:
    if not (match := _NATIVE.match(line) or _COMMON.match(line)):
        return None
    time, client, target, result = match.group("time", "client", "target", "result")
    try:
        return Request(_seconds(time), client, target, b"DENIED" in result)
    except ValueError:
        return None


@lru_cache(maxsize=64)
def _seconds(time: bytes) -> int:
    if time.isdigit():
        return int(time)
    # The form is fixed, and `parse_time` takes eight times as long.
    moment = datetime.strptime(time.decode(), "%d/%b/%Y:%H:%M:%S %z")
    if not 1970 < moment.year < 9999:
        raise ValueError(time)
    return int(moment.timestamp())
