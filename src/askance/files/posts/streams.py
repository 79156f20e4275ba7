"""Unpacking a file as far as it goes, and cutting it into blocks of whole records."""

import codecs
import re
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import IO, Any

from askance.files.decoding import UTF16_MARKS, in_utf8, text_of
from askance.files.posts.post import CHUNK_BYTES
from askance.files.streams import PIECE_BYTES, Joined, Peeked, pieces_of, unpacked

LONGEST_RECORD = 64 << 20
LINE_END = re.compile(rb"\n")
_BOUNDARY_BYTES = 1024


def as_utf8(block: bytes) -> bytes:
    """A block of a dump, which may have been saved in a code page. Damage stays as it is."""
    try:
        block.isascii() or block.decode()
    except UnicodeError:
        unpadded = block.replace(b"\0", b"")  # Or it might pass for UTF-16.
        return text_of(unpadded, "surrogateescape").encode(errors="surrogateescape")
    return block


class Unpacked(Joined):
    """A file's content. Where an archive is damaged it ends, and `loss` says why."""

    def __init__(self, file: IO[bytes], stack: ExitStack) -> None:
        self.loss: str | None = None
        self.last_line = 0  # Known once all is read.
        self.packed = Peeked(file)
        stream: Any = unpacked(self.packed, stack)
        # A buffer in between would lose what it had gathered when the damage is met.
        inner = getattr(stream, "raw", None)
        pieces = self._unpack(inner if hasattr(inner, "read1") else stream)
        head = bytearray()
        while len(head) < PIECE_BYTES and (piece := next(pieces, b"")):
            head += piece
        self.head = bytes(head)
        super().__init__(chain([self.head], pieces))

    def opening(self) -> bytes:
        """The first bytes, as `blocks` will give them."""
        return next(self._narrowed(iter([self.head])), b"")

    def blocks(
        self, boundary: re.Pattern[bytes], closing: bytes = b""
    ) -> Iterator[tuple[int, bytes]]:
        """Blocks that end where `boundary` does, each with the number of its first line.

        The cuts depend on the content alone. A record past the limit loses its end. A file
        that lacks its `closing` was cut off.
        """
        held, line, searched, skipping = bytearray(), 1, CHUNK_BYTES, False
        for piece in self._narrowed(pieces_of(self)):
            held += piece
            while len(held) > searched and (found := boundary.search(held, searched)):
                block = bytes(held[: found.end()])
                del held[: len(block)]
                if not skipping:
                    yield line, block
                line, searched, skipping = line + block.count(b"\n"), CHUNK_BYTES, False
            if len(held) > LONGEST_RECORD:
                if not skipping:
                    yield line, bytes(held[:LONGEST_RECORD])
                line += held.count(b"\n", 0, -_BOUNDARY_BYTES)
                held, searched, skipping = held[-_BOUNDARY_BYTES:], 0, True
            searched = max(searched, len(held) - _BOUNDARY_BYTES)
        if closing not in held and not self.loss:
            self.loss = f"it ends before {closing.decode()}"
        if self.loss and not held.rstrip().endswith((b"/>", b"}")):
            del held[max((found.end() for found in boundary.finditer(held)), default=0) :]
        if held and not skipping:
            yield line, bytes(held)
        self.last_line = line + held.count(b"\n")

    def _narrowed(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        """With ASCII as single bytes, so that boundaries can be found."""
        if self.head.startswith(UTF16_MARKS):
            yield from in_utf8(pieces, "replace")
        else:
            yield next(pieces, b"").removeprefix(codecs.BOM_UTF8)
            yield from pieces

    def _unpack(self, stream: Any) -> Iterator[bytes]:
        try:
            yield from iter(partial(stream.read1, PIECE_BYTES), b"")
        except MemoryError:
            raise
        except Exception as error:  # Each decompressor has exceptions of its own.
            self.loss = "it ends too soon" if isinstance(error, EOFError) else str(error)
