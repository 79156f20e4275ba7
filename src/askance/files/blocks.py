"""Runs of well-formed CSV rows, found at one go and decoded later, perhaps by another process.

A pattern passes over a quoted text several times as fast as the `csv` module does.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, compress, repeat

from askance.files.headers import Grid
from askance.files.lines import Lines
from askance.files.rows import UNDECODABLE, Block, PlainRow, is_undecodable

_WIDEST = 1000  # Columns. The pattern for more would be slow to compile.
_SHORTEST_MEAN = 12  # Characters in a cell. A pattern pays for each cell, and gains by its length.
_QUOTE, _NEW_LINE = b'"\n'  # As numbers, which are sought sooner than bytes.


def are_worth_blocks(top: Grid) -> bool:
    """Of the header and the first rows."""
    lengths = [len(cell) for row in top for cell in row]
    return len(top[0]) <= _WIDEST and sum(lengths) >= _SHORTEST_MEAN * len(lengths)


class Blocks:
    """Of rows with a cell for each column. A row whose cells are the `heading` is left out."""

    def __init__(self, delimiter: str, columns: list[str], heading: dict[str, str]) -> None:
        mark = re.escape(delimiter)
        quoted, bare = r'(?<=")[^"]*+(?:""[^"]*+)*+(?=")', rf'(?<!")[^"\n{mark}]*+(?!")'
        fields = mark.join([rf' *+"?+({quoted}|{bare})"?+'] * len(columns))
        self._row = re.compile(rf"({fields}\n)|(?s:.+)".encode())  # Any other ends the search.
        self._rows = partial(_rows, columns, heading)

    def next_in(self, lines: Lines) -> Iterator[Block]:
        """Up to the first row that is not such, or is too long."""
        while found := [each for each in lines.find_ahead(self._row) if each[0]]:
            sources, *fields = zip(*found, strict=True)
            heights = map(bytes.count, sources, repeat(_NEW_LINE))
            *numbers, end = accumulate(heights, initial=lines.number)
            lines.skip(size := sum(map(len, sources)), end)
            yield Block(numbers[0], end, size, partial(self._rows, numbers, fields))


def _rows(
    columns: list[str], heading: dict[str, str], numbers: list[int], fields: list[Sequence[bytes]]
) -> list[PlainRow]:
    """A column at a time, which takes less time than a row at a time."""
    errors: Iterable[str | None] = repeat(None)
    try:
        records = _records(fields, bytes.decode)
    except UnicodeError:
        records = _records(fields, partial(bytes.decode, errors="surrogateescape"))
        errors = (UNDECODABLE if is_undecodable("".join(each)) else None for each in records)
    filled = map(compress, map(zip, repeat(columns), records), records)
    rows = zip(numbers, map(dict, filled), errors, strict=False)
    return [row for row in rows if row[1] and (row[1] != heading or row[2])]


def _records(fields: list[Sequence[bytes]], decode: Callable[[bytes], str]) -> list[Sequence[str]]:
    plain = ([f.replace(b'""', b'"') if _QUOTE in f else f for f in each] for each in fields)
    return list(zip(*(map(str.strip, map(decode, each)) for each in plain), strict=True))
