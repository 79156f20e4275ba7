"""Excel workbooks."""

import re
import zipfile
import zlib
from array import array
from collections.abc import Iterator, Set
from functools import partial
from itertools import chain, islice, pairwise
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from askance.errors import AskanceError
from askance.files.headers import TOP_ROWS, expected_header, extent, find_header, is_comment
from askance.files.rows import Contents, Row, column_names, typed_cells

LARGEST_EXPANSION = 1_000_000_000
MOST_CELLS = 50_000_000

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>/]*>')
_SHARED_CELL = re.compile(rb' t="s"[^<>]*><v>(\d{1,10})<')
_SHARED_TEXTS = "xl/sharedStrings.xml"
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def read_workbook(
    file: IO[bytes], expect: Set[str], plain: str | None, marks: Set[str]
) -> Contents:
    """The first visible sheet with an expected column and any mark; else the first with cells."""
    first = Contents([], iter(()))
    try:
        _check_size(file)
        workbook = CalamineWorkbook.from_filelike(file)
        for entry in workbook.sheets_metadata:
            if entry.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=False)
                contents, found = _read_sheet(sheet, expect, plain)
                if found and (not marks or marks & set(contents.columns)):
                    return contents
                if not first.columns:
                    first = contents
    except _DAMAGE as error:
        raise AskanceError("this workbook is damaged or cut off.") from error
    return first


def _check_size(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as archive:
        parts = [name for name in archive.namelist() if name.startswith("xl/")]
        if not parts:
            raise AskanceError("it is a zip archive but not xlsx. Unpack it, or save it as xlsx.")
        if sum(member.file_size for member in archive.infolist()) > LARGEST_EXPANSION:
            raise AskanceError(f"it unpacks to over {LARGEST_EXPANSION:,} bytes. Save it as CSV.")
        if _SHARED_TEXTS in parts and _shared_bytes(archive) > LARGEST_EXPANSION:
            raise AskanceError(f"its cells hold over {LARGEST_EXPANSION:,} bytes. Save it as CSV.")
        for name in parts:
            with archive.open(name) as part:
                if name.startswith("xl/worksheets/") and _area(part) > MOST_CELLS:
                    raise AskanceError(
                        f"a sheet spans over {MOST_CELLS:,} cells. "
                        "Delete stray cells far from the table, or save it as CSV."
                    )
    file.seek(0)


def _shared_bytes(archive: zipfile.ZipFile) -> int:
    """A workbook holds each text once, and Calamine copies it for every cell that shows it."""
    starts = (found.start() for found in re.finditer(rb"<si\b|\Z", archive.read(_SHARED_TEXTS)))
    sizes, total = array("q", (end - start for start, end in pairwise(starts))), 0
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                for chunk in iter(partial(sheet.read, 1 << 20), b""):
                    used = map(int, _SHARED_CELL.findall(chunk))
                    total += sum(sizes[text] for text in used if text < len(sizes))
    return total


def _area(sheet: IO[bytes]) -> int:
    """Calamine allocates the whole rectangle, so one far-off cell could exhaust memory."""
    height = width = 0
    for chunk in iter(partial(sheet.read, 1 << 20), b""):
        if cells := _FILLED_CELL.findall(chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            height = max(height, *map(int, numbers))
            width = max(width, *map(_column_number, letters))
    return height * width


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _read_sheet(sheet: CalamineSheet, expect: Set[str], plain: str | None) -> tuple[Contents, bool]:
    """The sheet's table, and whether it has an expected column."""
    grid = _filled_rows(sheet)
    start = list(islice(grid, TOP_ROWS))
    top = [[str(cell) for cell in row] for _, row in start]
    position = find_header(top, expect)
    if position is None:
        return Contents([], iter(())), False
    found = expected_header(top, expect) is not None
    if plain and not found and sheet.width == 1:
        columns = [plain]
        items = ((line, row[-1]) for line, row in chain(start, grid))
        rows = (
            Row(line, typed_cells([(plain, item)]))
            for line, item in items
            if not is_comment([str(item)])
        )
    else:
        names = column_names(top[position])
        columns = names[: extent(top[position])]
        rows = (
            Row(line, typed_cells(zip(names, row, strict=True)))
            for line, row in chain(start[position + 1 :], grid)
        )
    return Contents(columns, rows, trust_point=False, length=sheet.total_height + 1), found


def _filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    for line, row in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        if row.count("") < len(row):
            # Excel keeps every number as a float, even an id.
            yield line, [int(c) if isinstance(c, float) and c.is_integer() else c for c in row]
