"""Telling a table's format from its first bytes, since names mislead and pipes have none."""

import re
import shutil
import tempfile
from contextlib import ExitStack
from typing import IO

from askance.errors import AskanceError
from askance.files.decoding import in_utf8, is_binary, open_text, text_of
from askance.files.delimited import read_delimited
from askance.files.json_rows import read_json_document, read_json_lines
from askance.files.lines import Lines
from askance.files.rows import Contents, Wanted
from askance.files.streams import PIECE_BYTES, Peeked, pieces_of, unpacked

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
    if is_binary(opening):
        raise AskanceError(f"it is binary data, or text in an unknown encoding. {_CURE}")
    if not opening.strip() and len(data.head) < PIECE_BYTES:
        raise AskanceError("it is empty.")
    if _JSON_DOCUMENT.match(opening):
        rows = read_json_document(open_text(data, stack), wanted.plain)
        return Contents([], rows, keeps_empty_rows=True)
    lines = Lines(in_utf8(pieces_of(data)))
    if _is_json_lines(opening):
        return Contents([], read_json_lines(lines, wanted.plain), keeps_empty_rows=True)
    return read_delimited(lines, wanted.expect, wanted.plain, wanted.prose)


def _is_json_lines(opening: str) -> bool:
    """Whether the first line is an object or, should that one be damaged, half of the lines are."""
    lines = (line for line in opening.split("\n") if line.strip() and not line.startswith("#"))
    objects = [bool(_JSON_LINE.match(line)) for line in lines]
    return bool(objects) and (objects[0] or 2 * sum(objects) >= len(objects))
