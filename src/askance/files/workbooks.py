"""Excel workbooks."""

import re
import zipfile
import zlib
from array import array
from collections.abc import Iterator, Set
from functools import partial
from itertools import chain, islice, pairwise
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from askance.errors import AskanceError
from askance.files.headers import TOP_ROWS, expected_header, extent, find_header, is_comment
from askance.files.hyperlinks import column_number, targets
from askance.files.rows import Contents, Row, Wanted, column_names, typed_cells

LARGEST_EXPANSION = 1_000_000_000
MOST_CELLS = 50_000_000

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>/]*>')
_SHARED_CELL = re.compile(rb' t="s"[^<>]*><v>(\d{1,10})<')
_SHARED_TEXTS = "xl/sharedStrings.xml"
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    LookupError,
    ParseError,
)


class _Sheet(NamedTuple):
    name: str
    columns: list[str]
    rows: Iterator[Row]
    height: int
    known: Set[str]  # The expected columns that its header has.


def read_workbook(file: IO[bytes], wanted: Wanted) -> Contents:
    """The visible sheets that have the wanted columns, one after another."""
    try:
        _check_size(file)
        workbook = CalamineWorkbook.from_filelike(file)
        visible = (
            e.name for e in workbook.sheets_metadata if e.visible == SheetVisibleEnum.Visible
        )
        with zipfile.ZipFile(file) as archive:
            has_links = bool(wanted.links) and "xl/workbook.xml" in archive.namelist()
            load = partial(
                workbook.get_sheet_by_name, load_merged_cells=False, load_hyperlinks=has_links
            )
            read = (_read_sheet(load(n), wanted, archive if has_links else None) for n in visible)
            sheets = list(filter(None, read))
    except _DAMAGE as error:
        raise AskanceError("this workbook is damaged or cut off.") from error
    if not sheets:
        return Contents([], iter(()))
    usable = _usable(sheets, wanted)
    chosen = [sheet for sheet in usable if not wanted.avoid & {*sheet.columns}] or usable
    return Contents(
        list(dict.fromkeys(name for sheet in chosen for name in sheet.columns)),
        _joined(chosen) if chosen[1:] else chosen[0].rows,
        trust_point=False,
        length=sum(sheet.height for sheet in chosen),
        unread_sheets=[sheet.name for sheet in sheets if sheet not in usable],
    )


def _usable(sheets: list[_Sheet], wanted: Wanted) -> list[_Sheet]:
    marks = wanted.marks or {wanted.plain or ""}
    if marked := [sheet for sheet in sheets if sheet.known & marks]:
        return marked
    if first := next((sheet for sheet in sheets if sheet.known), None):
        return [sheet for sheet in sheets if 2 * len(sheet.known & first.known) > len(first.known)]
    return [sheet for sheet in sheets if sheet.columns == sheets[0].columns]


def _joined(sheets: list[_Sheet]) -> Iterator[Row]:
    above = 0
    for sheet in sheets:
        for row in sheet.rows:
            yield row._replace(line=above + row.line, sheet=(sheet.name, row.line))
        above += sheet.height


def _check_size(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as archive:
        parts = [name for name in archive.namelist() if name.startswith("xl/")]
        if not parts:
            raise AskanceError("it is a zip archive but not xlsx. Unpack it, or save it as xlsx.")
        if sum(member.file_size for member in archive.infolist()) > LARGEST_EXPANSION:
            raise AskanceError(f"it unpacks to over {LARGEST_EXPANSION:,} bytes. Save it as CSV.")
        if _SHARED_TEXTS in parts and _shared_bytes(archive) > LARGEST_EXPANSION:
            raise AskanceError(f"its cells hold over {LARGEST_EXPANSION:,} bytes. Save it as CSV.")
        cells = 0
        for name in parts:
            with archive.open(name) as part:
                cells += _area(part) if name.startswith("xl/worksheets/") else 0
            if cells > MOST_CELLS:
                raise AskanceError(
                    f"its sheets span over {MOST_CELLS:,} cells. "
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
            width = max(width, *(column_number(each.decode()) for each in letters))
    return height * width


def _read_sheet(
    sheet: CalamineSheet, wanted: Wanted, archive: zipfile.ZipFile | None
) -> _Sheet | None:
    expect, plain = wanted.expect, wanted.plain
    grid = _filled_rows(sheet)
    start = list(islice(grid, TOP_ROWS))
    top = [[str(cell) for cell in row] for _, row in start]
    position = find_header(top, expect)
    if position is None:
        return None
    found = expected_header(top, expect) is not None
    if plain and not found and sheet.width == 1:
        columns, header_line = [plain], 0
        items = ((line, row[-1]) for line, row in chain(start, grid))
        rows = (
            Row(line, typed_cells([(plain, item)]))
            for line, item in items
            if not is_comment([str(item)])
        )
    else:
        names = column_names(top[position])
        columns, header_line = names[: extent(top[position])], start[position][0]
        rows = (
            Row(line, typed_cells(zip(names, row, strict=True)))
            for line, row in chain(start[position + 1 :], grid)
        )
    known = expect & {*columns} if found else set()
    left = sheet.start[1] if sheet.start else 0
    linked = {left + at: name for at, name in enumerate(columns) if name in wanted.links}
    if archive and linked and (leads := targets(archive, sheet, linked)):
        by_line = {row.line: row for row in rows}
        for (index, column), target in leads.items():
            if (line := index + 1) > header_line:
                row = by_line.get(line) or Row(line, {})  # A formula may have no saved result.
                by_line[line] = _followed(row, linked[column], target)
        rows = (by_line[line] for line in sorted(by_line))
        filled = {name for row in by_line.values() for name in row.cells}
        columns += sorted(filled & {f"{name}_label" for name in linked.values()} - {*columns})
    return _Sheet(sheet.name, columns, rows, sheet.total_height + 1, known)


def _followed(row: Row, column: str, target: str | None) -> Row:
    if target is None:
        return row._replace(error="its HYPERLINK formula cannot be followed; paste the address")
    label = str(row.cells.get(column, ""))
    if target.removesuffix("/") in (label, f"http://{label}", f"https://{label}"):
        return row
    labelled = typed_cells([(f"{column}_label", label)])
    return row._replace(cells=labelled | row.cells | {column: target.strip()})


def _filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    for line, row in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        if row.count("") < len(row):
            # Excel keeps every number as a float, even an id.
            yield line, [int(c) if isinstance(c, float) and c.is_integer() else c for c in row]
