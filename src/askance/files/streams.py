"""Streams of bytes, which may be pipes and may be compressed."""

import io
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import IO, Any

from xopen import xopen

from askance.errors import AskanceError

PIECE_BYTES = 1 << 16


class Joined(io.RawIOBase):
    """Pieces of bytes as one stream."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._unread = filter(None, pieces), memoryview(b"")
        self.bytes_read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or memoryview(next(self._pieces, b""))
        size = min(len(data), len(buffer))
        buffer[:size], self._unread = data[:size], data[size:]
        self.bytes_read += size
        return size


class Peeked(Joined):
    """A stream whose first bytes can be seen and still be read, even from a pipe."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.head = _read(stream)
        super().__init__(chain([self.head], iter(partial(_read, stream), b"")))


def pieces_of(stream: IO[bytes] | io.RawIOBase) -> Iterator[bytes]:
    return iter(partial(stream.read, PIECE_BYTES), b"")


def unpacked(raw: Peeked, stack: ExitStack) -> IO[bytes]:
    """The content, whether or not it is compressed."""
    return stack.enter_context(xopen(io.BufferedReader(raw), "rb", threads=0))


def _read(stream: IO[bytes]) -> bytes:
    try:
        return stream.read(PIECE_BYTES)
    except (AskanceError, MemoryError):
        raise
    except Exception as error:  # Each decompressor has exceptions of its own.
        raise AskanceError(f"it is damaged or cut off ({error}).") from error
