"""Writing Parquet and xlsx, the formats whose cells have types. Rows hold JSON's own types."""

import marshal
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from askance.errors import AskanceError, AskanceWarning
from askance.files.wording import counted

Rows = list[list[Any]]
Flatten = Callable[[Any], str | float]
MOST_SHEET_ROWS, LONGEST_CELL = 1_048_575, 32_767  # Excel's limits, less the header.
_GROUP_BYTES = 8 << 20
_WIDEST_COLUMN = 60  # Characters. Longer text wraps.


class SheetFull(AskanceError):
    """Trying again would end the same way."""


def packed(rows: Rows) -> bytes:
    """As the rows wait on disk. Version 2's size depends only on the values."""
    return marshal.dumps(marshal.dumps(rows, 2))


def write_parquet(columns: Sequence[str], flat: Flatten, spool: IO[bytes], path: Path) -> None:
    import pyarrow
    import pyarrow.parquet

    kinds: list[set[str]] = [set() for _ in columns]
    for group in _groups(spool):  # The last row may change a column's type.
        for seen, cells in zip(kinds, zip(*group, strict=True), strict=True):
            seen.update(map(_kind, cells))
    # With no rows to go by, a column has Arrow's null type, which joins with any other.
    types = [_arrow_type(seen) if seen else pyarrow.null() for seen in kinds]
    schema = pyarrow.schema(zip(columns, (t or pyarrow.string() for t in types), strict=True))
    with (
        path.open("wb") as file,
        pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer,
    ):
        for group in _groups(spool):
            arrays = [
                pyarrow.array(cells if type else [_text(cell, flat) for cell in cells], field)
                for cells, type, field in zip(
                    zip(*group, strict=True), types, schema.types, strict=True
                )
            ]
            writer.write_table(pyarrow.table(arrays, schema=schema))


def _groups(spool: IO[bytes]) -> Iterator[Rows]:
    end = spool.seek(0, os.SEEK_END)
    spool.seek(0)
    while (start := spool.tell()) < end:
        group: Rows = []
        while spool.tell() < min(end, start + _GROUP_BYTES):
            group += marshal.loads(marshal.load(spool))
        if group:
            yield group


def _kind(cell: Any) -> str:
    if isinstance(cell, list):
        return "list " + " ".join(sorted(set(map(_kind, cell))))
    if isinstance(cell, int) and cell.bit_length() > 53:
        return "long" if cell.bit_length() < 64 else "huge"
    return type(cell).__name__


def _arrow_type(kinds: set[str]) -> Any:
    """None for a column that only text can hold exactly."""
    import pyarrow

    if not (kinds := kinds - {"NoneType"}):
        return None
    for allowed, type in (
        ({"str"}, pyarrow.string()),
        ({"bool"}, pyarrow.bool_()),
        ({"int", "long"}, pyarrow.int64()),
        ({"int", "float"}, pyarrow.float64()),
        ({"list ", "list str"}, pyarrow.list_(pyarrow.string())),
        ({"list ", "list float"}, pyarrow.list_(pyarrow.float64())),
    ):
        if kinds <= allowed:
            return type
    return None


def _text(cell: Any, flat: Flatten) -> str | None:
    return None if cell is None else str(flat(cell))


def write_xlsx(columns: Sequence[str], flat: Flatten, spool: IO[bytes], path: Path) -> None:
    from xlsxwriter import Workbook

    line = shortened = 0
    widths = [len(name) + 2 for name in columns]  # A heading shares its cell with the filter.
    with TemporaryDirectory(dir=path.parent if path.is_file() else None) as scratch:
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"created": datetime(1980, 1, 1)})  # One result, one file.
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for line, row in enumerate(chain([columns], chain.from_iterable(_groups(spool)))):
            for column, cell in enumerate(map(flat, row)):
                widths[column] = max(widths[column], len(str(cell)))
                # Excel keeps 15 digits, which would spoil a long id.
                if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**15):
                    sheet.write_number(line, column, cell, wrapped)
                elif text := str(cell):
                    shortened += len(text) > LONGEST_CELL
                    _write_text(sheet, line, column, text, wrapped if line else bold)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(width + 2, _WIDEST_COLUMN))
        sheet.autofilter(0, 0, line, len(columns) - 1)
        _close(book)
    if shortened:
        cells = counted(shortened, "cell")
        message = f"Excel holds {LONGEST_CELL:,} characters in a cell, so {cells} had to be cut."
        warnings.warn(message, AskanceWarning, stacklevel=1)


def _close(book: Any) -> None:
    """Raises the OSError that the library wraps, as when the disk is full."""
    from xlsxwriter.exceptions import FileCreateError

    try:
        book.close()
    except FileCreateError as error:
        # It abandons its open archive, which would print a traceback whenever it was collected.
        usual, sys.unraisablehook = sys.unraisablehook, lambda _: None
        traceback.clear_frames(error.args[0].__traceback__)
        sys.unraisablehook = usual
        raise error.args[0] from None


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    text = text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 1] + "…"
    if text.startswith("<r>") and text.endswith("</r>"):  # The library would take this for XML.
        text = text[: LONGEST_CELL - 1] + " "
    sheet.write_string(row, column, text, style)
