"""CSV in its many dialects, and plain lists."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from askance.errors import AskanceError
from askance.files.blocks import Blocks, are_worth_blocks
from askance.files.headers import TOP_ROWS, expected_header, extent, find_header, is_comment
from askance.files.lines import Lines
from askance.files.rows import (
    LONGEST_ROW,
    MOST_COLUMNS,
    UNDECODABLE,
    Block,
    Contents,
    Row,
    column_names,
    is_undecodable,
)

_Line = tuple[int, str]
_Record = tuple[int, list[str], str | None]

_ONE_COLUMN = "\x1f"  # A delimiter that no text holds, so that commas stay in their cell.
_DELIMITERS = ("\t", ",", ";", "|", _ONE_COLUMN)
_TOP_LINES = 1000
_USUAL = 10  # Whole rows, which show that a program wrote the file and would not drop cells.
_SEP_LINE = re.compile(r'"?sep=([^\w"\n])"?\W*', re.IGNORECASE)
_URL_WITH_PATH = re.compile(r"\s*(\S+://|[^\s/]+\.[^\s/]+[/?])")
_NOTE_AFTER_ITEM = re.compile(r"^(\S+)\s+#.*")
_BAD_QUOTE = 'a quote (") is opened and not properly closed'

csv.field_size_limit(LONGEST_ROW)


def read_delimited(lines: Lines, expect: Set[str], plain: str | None, prose: bool) -> Contents:
    start = _opening_lines(lines)
    delimiters: Sequence[str] = _DELIMITERS
    if declared := _SEP_LINE.fullmatch(start[0][1]):
        delimiters, start = [declared[1]], start[1:]
    tops = {each: _top_rows(start, each) for each in delimiters}
    delimiter = max(tops, key=lambda each: _fit(tops[each], each, expect))
    top = tops[delimiter]
    lines.put_back(start)

    if plain and prose:
        if not _has_header(top, expect):
            return Contents([plain], _paragraphs(lines, plain))
    elif plain and expected_header(top, expect) is None and not _has_columns(top, delimiter):
        return Contents([plain], _items(lines, plain))
    position = find_header(top, expect)
    if position is None:
        return Contents([], iter(()))
    header = top[position]
    if len(header) > MOST_COLUMNS:
        raise AskanceError(f"it has more than {MOST_COLUMNS:,} columns.")
    columns = column_names(header[: extent(header)])
    if plain and len(header) == 1 and not prose:
        last = next(islice(_significant(_records(start, delimiter)), position, None))[0]
        return Contents(columns, _items((each for each in lines if each[0] > last), columns[0]))
    in_blocks = delimiter in _DELIMITERS and are_worth_blocks(top[position:])
    rows = _rows(lines, delimiter, position, header, columns, in_blocks)
    return Contents(columns, rows, delimiter in (",", _ONE_COLUMN))


def _opening_lines(lines: Lines) -> list[_Line]:
    start, size = [], 0
    for number, line in islice(lines, _TOP_LINES):
        start.append((number, line))
        size += len(line)
        if size > 1_000_000:
            break
    return start


def _significant(records: Iterator[_Record]) -> Iterator[_Record]:
    return (record for record in records if any(map(str.strip, record[1])))


def _top_rows(start: list[_Line], delimiter: str) -> list[list[str]]:
    records = islice(_significant(_records(start, delimiter)), TOP_ROWS)
    # Clipped, so that enormous rows cannot slow the search for the header.
    return [[cell[:1000] for cell in fields[: MOST_COLUMNS + 1]] for _, fields, _ in records]


def _fit(top: list[list[str]], delimiter: str, expect: Set[str]) -> tuple[float, ...]:
    """How well a delimiter explains the top rows: names found, then rows that match the header."""
    position = find_header(top, expect)
    if position is None:
        return (-1,)
    header, rows = top[position], top[position:]
    found = len(expect & set(column_names(header)))
    if len(header) == 1:
        return found, 0, delimiter == _ONE_COLUMN
    matching = sum(len(row) == len(header) for row in rows) / len(top)
    return found, matching if found or matching >= 0.3 else -1, len(header)


def _has_columns(top: list[list[str]], delimiter: str) -> bool:
    """Whether the lines hold several cells, as opposed to URLs that happen to hold a delimiter."""
    rows = [row for row in top if not is_comment(row)]
    split = [row for row in rows if extent(row) > 1 and not _NOTE_AFTER_ITEM.match(row[0])]
    return 2 * len(split) > len(rows) and (
        delimiter == "\t" or not all(_URL_WITH_PATH.match(row[0]) for row in split)
    )


def _has_header(top: list[list[str]], expect: Set[str]) -> bool:
    """Whether these are a table's rows, as opposed to sentences with commas in them."""
    position = find_header(top, expect)
    if position is None:
        return False
    header, rows = top[position], top[position + 1 :]
    known = expect & set(column_names(header))
    if len(header) == 1:  # Below two lines of title, the word "text" is more likely a document.
        return bool(known) and position <= 1
    matching = sum(len(row) == len(header) for row in rows)
    if known:
        return position == 0 or len(known) > 1 or 2 * matching >= len(rows)
    return matching >= max(1, 0.9 * len(rows)) and all(len(cell.split()) <= 2 for cell in header)


def _paragraphs(lines: Iterable[_Line], column: str) -> Iterator[Row]:
    for number, line in lines:
        if text := line.strip():
            damaged = not text.isascii() and is_undecodable(text)
            yield Row(number, {column: text}, UNDECODABLE if damaged else None)


def _items(lines: Iterable[_Line], column: str) -> Iterator[Row]:
    for number, line in lines:
        item = line.strip()
        if item.endswith((",", ";")) and not _URL_WITH_PATH.match(item[:1000]):
            item = item.rstrip(",;")  # Spreadsheets pad a list with empty cells.
        if not item or item.startswith(("#", "```")):
            continue
        if "#" in item:
            item = _NOTE_AFTER_ITEM.sub(r"\1", item)
        if item[0] == '"' == item[-1] and not (item := item[1:-1].replace('""', '"').strip()):
            continue
        damaged = not item.isascii() and is_undecodable(item)
        yield Row(number, {column: item}, UNDECODABLE if damaged else None)


def _rows(
    lines: Lines,
    delimiter: str,
    header_at: int,
    header: list[str],
    columns: list[str],
    in_blocks: bool,
) -> Iterator[Row | Block]:
    width, whole, short, above = len(columns), 0, 0, header_at + 1
    heading = _cells(columns, header) if width > 1 else {}  # Joined exports repeat it.
    blocks = in_blocks and Blocks(delimiter, columns, heading)
    for line in (rest := iter(lines)):
        for number, fields, error in _records_from(line, rest, delimiter):
            if above:
                above -= bool(extent(fields))
                continue
            if len(fields) != width:
                if not (error or extent(fields)) or (extent(fields) == 1 and is_comment(fields)):
                    continue
                may_be_cut = number == lines.unended and whole >= _USUAL and not short
                error = _misfit(fields, width, error, may_be_cut)
            whole, short = whole + (len(fields) == width), short + (len(fields) < width)
            if (cells := _cells(columns, fields)) not in ({}, heading) or error:
                yield Row(number, cells, error)
        if blocks and whole >= _USUAL:
            yield from blocks.next_in(lines)


def _cells(columns: list[str], fields: list[str]) -> dict[str, str]:
    return {name: text for name, cell in zip(columns, fields) if (text := cell.strip())}  # noqa: B905


def _misfit(fields: list[str], width: int, error: str | None, may_be_cut: bool) -> str | None:
    """What is wrong, if anything, with a row that has more or fewer cells than the header."""
    if not error and extent(fields) > width:
        return (
            f"the row has {extent(fields)} cells but the header has {width}; "
            "put quotes around a cell that holds the separator"
        )
    if 0 < len(fields) < width and "\n" in fields[-1].strip():
        return f"{_BAD_QUOTE}, so the lines below were taken into this row"
    if len(fields) < width and may_be_cut:
        return error or "the last row lacks cells that all others have, and seems cut off"
    return error


def _records(lines: Iterable[_Line], delimiter: str) -> Iterator[_Record]:
    for line in (rest := iter(lines)):
        yield from _records_from(line, rest, delimiter)


def _records_from(first: _Line, rest: Iterator[_Line], delimiter: str) -> Iterator[_Record]:
    """The record that starts here. A broken quote spoils its own line, never those that follow."""
    number, line = first
    if '"' not in line:
        damaged = not line.isascii() and is_undecodable(line)
        yield number, line.split(delimiter), UNDECODABLE if damaged else None
        return
    taken = [first]
    while taken:
        try:
            fields = next(csv.reader(_record_lines(taken, rest), _strict(delimiter)))
        except csv.Error:
            # The last line taken may be the true start of a cell of several lines.
            spoiled, taken = taken[:-1] or taken, taken[1:][-1:]
            yield from (_line_alone(*each, delimiter) for each in spoiled)
        else:
            yield taken[0][0], fields, UNDECODABLE if is_undecodable("".join(fields)) else None
            return


@cache
def _strict(delimiter: str) -> Any:
    return csv.reader((), delimiter=delimiter, skipinitialspace=True, strict=True).dialect


def _record_lines(taken: list[_Line], lines: Iterator[_Line]) -> Iterator[str]:
    """Feed the parser the line in `taken`, and note there each further line that it asks for."""
    line, size, quotes = taken[0][1], 0, 0
    while (size := size + len(line)) <= LONGEST_ROW:
        quotes += line.count('"')
        # Strict CSV would refuse spaces after the last quote.
        yield line if quotes % 2 else line.rstrip(" \n") + "\n"
        if (following := next(lines, None)) is None:
            return
        taken.append(following)
        line = following[1]


def _line_alone(number: int, line: str, delimiter: str) -> _Record:
    """Read a line that strict CSV refuses, such as one with `"Great" shop` for a cell."""
    fields = line.split(delimiter)
    with suppress(csv.Error):
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    if is_undecodable(line):
        return number, fields, UNDECODABLE
    return number, fields, _BAD_QUOTE if line.count('"') % 2 else None
