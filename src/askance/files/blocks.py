"""Runs of well-formed CSV rows, found at one go and split later, perhaps by another process.

A pattern passes over a quoted text several times as fast as the `csv` module does.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import compress, repeat

from askance.files.headers import Grid
from askance.files.lines import Lines
from askance.files.rows import UNDECODABLE, Block, PlainRow, is_undecodable

_WIDEST = 1000  # Columns. The pattern for more would be slow to compile.
_SHORTEST_MEAN = 12  # Characters in a cell. A pattern pays for each cell, and gains by its length.
_QUOTED = r'[^"]*+(?:""[^"]*+)*+'
_QUOTE, _NEW_LINE = b'"\n'  # As numbers, which are sought sooner than bytes.


def are_worth_blocks(top: Grid) -> bool:
    """Of the header and the first rows."""
    lengths = [len(cell) for row in top for cell in row]
    return len(top[0]) <= _WIDEST and sum(lengths) >= _SHORTEST_MEAN * len(lengths)


class Blocks:
    """Of rows with a cell for each column. A row whose cells are the `heading` is left out."""

    def __init__(self, delimiter: str, columns: list[str], heading: dict[str, str]) -> None:
        mark = re.escape(delimiter)
        bare = rf'[^"\n{mark}]*+'
        cell = rf' *+(?:"{_QUOTED}"|{bare})'
        row = rf"(?:{cell}{mark}){{{len(columns) - 1}}}+{cell}\n"
        self._run = re.compile(rf"(?:{row}){{2,1000}}+".encode())  # A lone row is not worth it.
        fields = mark.join([rf' *+"?+((?<="){_QUOTED}|{bare})"?+'] * len(columns))
        self._split = partial(_rows, rf"({fields}\n)".encode(), columns, heading)

    def next_in(self, lines: Lines) -> Iterator[Block]:
        """Up to the first row that is not such, or is not all at hand."""
        while taken := lines.take(self._run):
            yield Block(taken[0], lines.number, len(taken[1]), partial(self._split, *taken))


def _rows(
    row: bytes, columns: list[str], heading: dict[str, str], line: int, block: bytes
) -> Iterator[PlainRow]:
    """A column at a time, which takes less time than a row at a time."""
    sources, *fields = zip(*re.findall(row, block), strict=True)
    records = list(zip(*map(_texts, fields), strict=True))
    filled = map(compress, map(zip, repeat(columns), records), records)
    for source, cells in zip(sources, map(dict, filled), strict=True):
        if not source.isascii() and is_undecodable(source.decode(errors="surrogateescape")):
            yield line, cells, UNDECODABLE
        elif cells and cells != heading:
            yield line, cells, None
        line += source.count(_NEW_LINE)


def _texts(fields: Iterable[bytes]) -> list[str]:
    plain = [field.replace(b'""', b'"') if _QUOTE in field else field for field in fields]
    return [field.decode("utf-8", "surrogateescape").strip() for field in plain]
