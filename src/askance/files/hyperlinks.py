"""Where a workbook's cells lead: by an inserted hyperlink, or by a HYPERLINK formula."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

from python_calamine import CalamineSheet

from askance.errors import AskanceError

Place = tuple[int, int]  # A row and a column, from 0.
MOST_LINKED = 5_000_000  # Cells of a sheet.
_LONGEST = 2079  # Excel follows no longer link.
_CALL = re.compile(r"(?i)\bHYPERLINK\(")
_CELL = re.compile(r"\$?([A-Z]{1,3})(\$?)(\d{1,7})")
_TERM = rf'\s*(?:"((?:[^"]|"")*)"|({_CELL.pattern}))\s*'
_PLAIN_CALL = re.compile(rf"(?i)\s*HYPERLINK\(((?:{_TERM}&){{0,20}}{_TERM})[,)]")
# Excel links an e-mail address by itself, and a link may lead to a file or another cell.
_NOT_WEB = re.compile(r"(?i)#|\.|[a-z]:[\\/]|\\|(?:mailto|file|tel):|$")


def targets(
    archive: ZipFile, sheet: CalamineSheet, columns: Collection[int]
) -> dict[Place, str | None]:
    """Of the cells in some columns. None stands for a formula that only Excel could work out."""
    found = dict([*_by_formulas(archive, sheet, columns), *_inserted(sheet, columns)])
    return {at: to for at, to in found.items() if to is None or not _NOT_WEB.match(to.strip())}


def column_number(letters: str) -> int:
    """From 1."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _inserted(sheet: CalamineSheet, columns: Collection[int]) -> Iterator[tuple[Place, str | None]]:
    count = 0
    for link in sheet.hyperlinks:
        (top, left), (bottom, right) = link.range
        rows = range(top, max(min(bottom, sheet.total_height), top) + 1)
        target = link.target and link.target + (f"#{link.location}" if link.location else "")
        for column in (column for column in columns if target and left <= column <= right):
            if (count := count + len(rows)) > MOST_LINKED:
                raise AskanceError(f"a sheet has over {MOST_LINKED:,} hyperlinks. Save it as CSV.")
            yield from (((row, column), target) for row in rows)


def _by_formulas(
    archive: ZipFile, sheet: CalamineSheet, columns: Collection[int]
) -> Iterator[tuple[Place, str | None]]:
    """Calamine gives only a formula's result, which here is its label."""
    part = _part_of(archive, sheet.name)
    if not _CALL.search(archive.read(part).decode("latin-1")):
        return
    values = cache(partial(sheet.to_python, skip_empty_area=False))
    shared: dict[str | None, tuple[str, int]] = {}  # A filled-down formula, and its first row.
    with archive.open(part) as file:
        for _, element in iterparse(file):
            name = element.tag.rpartition("}")[2]
            if name == "row":
                element.clear()
            formula = element.find("{*}f") if name == "c" else None
            if formula is None or not (at := _CELL.fullmatch(element.get("r", ""))):
                continue
            row, column = int(at[3]) - 1, column_number(at[1]) - 1
            if formula.text:
                shared[formula.get("si")] = formula.text, row
            text, first_row = shared.get(formula.get("si"), ("", row))
            if column in columns and _CALL.search(text):
                yield (row, column), _first_argument(text, row - first_row, values())


def _first_argument(formula: str, rows_down: int, values: Sequence[Sequence[object]]) -> str | None:
    """If it only joins texts and cells of its own sheet."""
    if not (call := _PLAIN_CALL.match(formula)):
        return None
    pieces = []
    for text, cell, letters, is_fixed, line in re.findall(_TERM, call[1]):
        if cell:
            row, column = int(line) - 1 + (0 if is_fixed else rows_down), column_number(letters) - 1
            value = values[row][column] if row < len(values) and column < len(values[row]) else ""
            text = f"{value:.15g}" if isinstance(value, float) else str(value)
        pieces.append(text.replace('""', '"'))
    return "".join(pieces)[:_LONGEST]


def _part_of(archive: ZipFile, name: str) -> str:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == name)
    key = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
    relations = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.get("Target", "") for each in relations if each.get("Id") == key)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")
