"""Telling a table's format from its first bytes, since names mislead and pipes have none."""

import codecs
import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from typing import IO, Any, TextIO

from xopen import xopen

from askance.errors import AskanceError
from askance.files.delimited import read_delimited
from askance.files.json_rows import read_json_document, read_json_lines
from askance.files.rows import LONGEST_ROW, Contents, Wanted, is_undecodable

_HEAD_BYTES = 1 << 16
_PARQUET, _ZIP = b"PAR1", b"PK\x03\x04"
_OTHER_KINDS = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    rb"SQLite format 3": "an SQLite database",
    rb"(?s).{257}ustar[\0 ]": "a tar archive",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": "a web page or XML",
}
_CURE = "Save it as CSV, JSON Lines, Parquet or xlsx."
_JSON_DOCUMENT = re.compile(r'\s*(\[\s*([{"\]]|$)|\{\s*\n)')
_JSON_LINE = re.compile(r'\s*\{\s*("[^"]*"\s*:|\})')
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")
_UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be".split()
_CODE_PAGES = "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874".split()
_CODE_PAGES += "cp932 gb18030 cp949 big5".split()
# No code page uses these separators within a letter.
_ACCENTED_CELL = re.compile(rb'(?<![^\n\r\t,;"])[^\n\r\t,;"\x80-\xff]*+[\x80-\xff][^\n\r\t,;"]*')
# A lone à is as good a Hebrew or Russian word, so the commonest code page gets the doubt.
_PRIOR_ODDS: dict[str | None, float] = {"Windows-1252": 2.5}
_WIDE = re.compile(rb"(?s)\xff\xfe|\xfe\xff|.{0,200}?(\0[^\0]){2}")
_MOST_CELLS, _EVIDENCE_BYTES = 1000, 4 << 20


class Peeked(io.RawIOBase):
    """A stream whose first bytes can be seen and still be read, even from a pipe."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.head = self._unread = self._read(_HEAD_BYTES)
        self.bytes_read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = len(buffer)
        data = self._unread[:size] or self._read(size)
        self._unread = self._unread[size:]
        buffer[: len(data)] = data
        self.bytes_read += len(data)
        return len(data)

    def _read(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except (AskanceError, MemoryError):
            raise
        except Exception as error:  # Each decompressor has exceptions of its own.
            raise AskanceError(f"it is damaged or cut off ({error}).") from error


class _Joined(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._unread = filter(None, pieces), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or memoryview(next(self._pieces, b""))
        size = min(len(data), len(buffer))
        buffer[:size], self._unread = data[:size], data[size:]
        return size


def unpacked(raw: Peeked, stack: ExitStack) -> IO[bytes]:
    """The content, whether or not it is compressed."""
    return stack.enter_context(xopen(io.BufferedReader(raw), "rb", threads=0))


def read_contents(file: IO[bytes], raw: Peeked, stack: ExitStack, wanted: Wanted) -> Contents:
    """Read `file`, whose bytes come through `raw`. Whatever needs closing goes on `stack`."""
    data = Peeked(unpacked(raw, stack))
    if data.head.startswith((_PARQUET, _ZIP)):
        if data.head != raw.head or not file.seekable():
            # Both formats keep their index at the end.
            file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(data, file)
        if data.head.startswith(_PARQUET):
            from askance.files.parquet import read_parquet

            return read_parquet(file)
        from askance.files.workbooks import read_workbook

        return read_workbook(file, wanted)

    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, data.head):
            raise AskanceError(f"it is {kind}, not a table. {_CURE}")
    # The head may end in half a character.
    opening = text_of(data.head.rstrip(bytes(range(128, 256))) or data.head, "replace")
    if len(_CONTROL.findall(opening)) > max(4, len(opening) // 20):
        raise AskanceError(f"it is binary data, or text in an unknown encoding. {_CURE}")
    if not opening.strip() and len(data.head) < _HEAD_BYTES:
        raise AskanceError("it is empty.")
    text = open_text(data, stack)
    if _JSON_DOCUMENT.match(opening):
        return Contents([], read_json_document(text, wanted.plain), keeps_empty_rows=True)
    if _is_json_lines(opening):
        return Contents([], read_json_lines(_lines(text), wanted.plain), keeps_empty_rows=True)
    return read_delimited(_lines(text), wanted.expect, wanted.plain, wanted.prose)


def text_of(content: bytes, errors: str = "strict") -> str:
    """A whole file's text."""
    return content.decode(encoding_of(content), errors).lstrip("\ufeff")


def open_text(stream: IO[bytes] | io.RawIOBase, stack: ExitStack) -> TextIO:
    """A stream's text. Bytes that are not text become lone surrogates: see `is_undecodable`."""
    texts = decoded(iter(partial(stream.read, _HEAD_BYTES), b""))
    utf8 = _Joined(text.encode(errors="surrogatepass") for text in texts)
    return stack.enter_context(io.TextIOWrapper(io.BufferedReader(utf8), "utf-8", "surrogatepass"))


def decoded(pieces: Iterator[bytes], errors: str = "surrogateescape") -> Iterator[str]:
    """ASCII is the same in any code page, so the choice waits for the first other byte."""
    for position, piece in enumerate(pieces):
        if not piece.isascii() or (position == 0 and b"\0" in piece):
            break
        yield piece.decode()
    else:
        return
    ahead = bytearray(piece)
    while len(ahead) < _EVIDENCE_BYTES and (piece := next(pieces, b"")):
        ahead += piece
    # Unless this is the end, it may stop in half a character.
    encoding = encoding_of(bytes(ahead.rstrip(bytes(range(128, 256))) if piece else ahead))
    yield from codecs.iterdecode(chain([bytes(ahead)], pieces), encoding, errors)


def encoding_of(content: bytes) -> str:
    """chardet's choice. It sees only the cells that are not ASCII, or the rest would drown them."""
    if not _WIDE.match(content):  # UTF-16 must stay aligned.
        cells = [cell[0] for cell in islice(_ACCENTED_CELL.finditer(content), _MOST_CELLS)]
        # A few damaged cells must not turn all the accents of a UTF-8 file into other letters.
        if 2 * sum(is_undecodable(c.decode(errors="surrogateescape")) for c in cells) <= len(cells):
            return "utf-8-sig"
        content = b"\n".join(cells)
    import chardet

    pages = os.environ.get("ASKANCE_CODE_PAGE", "").split() or _CODE_PAGES
    try:
        guesses = chardet.detect_all(
            content,
            ignore_threshold=True,
            no_match_encoding=pages[0],
            include_encodings=_UNICODE + pages,
        )
    except ValueError:
        raise AskanceError("ASKANCE_CODE_PAGE must name a code page, such as cp1251.") from None
    best = max(guesses, key=lambda g: g["confidence"] * _PRIOR_ODDS.get(g["encoding"], 1))
    return "utf-8-sig" if best["encoding"] in (None, "ascii", "utf-8") else str(best["encoding"])


def _is_json_lines(opening: str) -> bool:
    """Whether the first line is an object or, should that one be damaged, half of the lines are."""
    lines = (line for line in opening.split("\n") if line.strip() and not line.startswith("#"))
    objects = [bool(_JSON_LINE.match(line)) for line in lines]
    return bool(objects) and (objects[0] or 2 * sum(objects) >= len(objects))


def _lines(text: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(partial(text.readline, LONGEST_ROW + 1), ""), 1):
        if len(line) > LONGEST_ROW:
            raise AskanceError(f"line {number} is longer than {LONGEST_ROW:,} characters.")
        yield number, line
