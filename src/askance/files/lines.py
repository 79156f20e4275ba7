"""UTF-8 as numbered lines of text, however they end."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from askance.errors import AskanceError
from askance.files.rows import LONGEST_ROW

_LONE_RETURN = re.compile(rb"\r(?!\n)")
_LONGEST_RUN, _MOST_BYTES = 1 << 16, 4 * LONGEST_ROW


class Lines:
    """Each line is read once, by whichever of its iterators comes to it first.

    Bytes that are not text become lone surrogates: see `is_undecodable`.
    """

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self.number = 1  # Of the next line.
        self.unended: int | None = None  # The last line's number, if it lacks its end.
        self._failure: AskanceError | None = None
        self._pieces, self._held, self._at = _with_plain_ends(pieces), b"", 0

    def __iter__(self) -> Iterator[tuple[int, str]]:
        while end := self._held.find(b"\n", self._at) + 1 or self._read_line():
            number, line = (
                self.number,
                self._held[self._at : end].decode("utf-8", "surrogateescape"),
            )
            if len(line) > LONGEST_ROW:
                raise AskanceError(f"line {number} is longer than {LONGEST_ROW:,} characters.")
            self._at, self.number = end, number + 1
            yield number, line

    def find_ahead(self, pattern: re.Pattern[bytes]) -> list[Any]:
        """All its matches in the next bytes, which are not taken until they are skipped."""
        if len(self._held) - self._at < _LONGEST_RUN:
            self._read_ahead()
        return pattern.findall(self._held, self._at, self._at + _LONGEST_RUN)

    def skip(self, size: int, to_number: int) -> None:
        self._at, self.number = self._at + size, to_number

    def put_back(self, last: Sequence[tuple[int, str]]) -> None:
        again = (line.encode(errors="surrogateescape") for _, line in last)
        self._held, self._at = b"".join([*again, self._held[self._at :]]), 0
        self.number -= len(last)

    def _read_ahead(self) -> None:
        """If reading fails, the lines before the failure still come out."""
        try:
            self._held, self._at = self._held[self._at :] + next(self._pieces, b""), 0
        except AskanceError as error:
            self._failure = error

    def _read_line(self) -> int:
        """Where the next line ends, or has grown too long; 0 if there is none."""
        if self._failure:
            raise self._failure
        held, size = [self._held[self._at :]], 0
        for piece in self._pieces:
            held.append(piece)
            if b"\n" in piece or (size := size + len(piece)) > _MOST_BYTES:
                break
        self._held, self._at = b"".join(held), 0
        if not (end := self._held.find(b"\n") + 1) and self._held:
            self.unended = self.number
        return end or len(self._held)


def _with_plain_ends(pieces: Iterator[bytes]) -> Iterator[bytes]:
    after_return = False
    for piece in filter(None, pieces):
        rest = piece.removeprefix(b"\n") if after_return else piece
        after_return = piece.endswith(b"\r")
        # One byte is found many times sooner than two.
        yield _LONE_RETURN.sub(b"\n", rest).replace(b"\r", b"") if b"\r" in rest else rest
