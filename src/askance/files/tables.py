"""The one reader for users' tables, whatever their format."""

import datetime
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, starmap
from pathlib import Path
from typing import IO, TypeVar

from askance.errors import AskanceError, AskanceWarning
from askance.files import values
from askance.files.formats import read_contents
from askance.files.rows import LONGEST_ROW, Block, Contents, Row, Wanted, column_name
from askance.files.streams import Peeked
from askance.files.values import DateOrder, DecimalMark

__all__ = ["Row", "Table", "open_table"]

ROWS_AHEAD = 5000
_Rows = TypeVar("_Rows", Row, Row | Block)


class Table:
    """Rows to be read once, in order. `open_table` makes one."""

    def __init__(
        self, name: str, contents: Contents, raw: Peeked, size: int, date_order: DateOrder | None
    ) -> None:
        self.name = name
        self._contents, self._raw, self._size = contents, raw, size
        self._date_order = date_order
        self._date_orders: dict[str, DateOrder | None] = {}
        self._decimal_marks: dict[str, DecimalMark | None] = {}
        self._line = 0
        self._ahead, self._rest = _read_ahead(contents.rows)
        self._rows = self._stream(chain(self._ahead, _split(self._rest)))
        self.has_header = bool(contents.columns)
        # JSON has no header: its columns are the keys seen so far.
        self.columns = contents.columns or list(
            dict.fromkeys(key for row in self._ahead for key in row.cells)
        )

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def rows_and_blocks(self) -> Iterator[Row | Block]:
        """In place of iterating, for a caller that has blocks decoded elsewhere."""
        return self._stream(chain(self._ahead, self._rest))

    @property
    def opening(self) -> Sequence[Row]:
        """The first rows, which are still to be read."""
        return self._ahead

    def require(self, *alternatives: str) -> str:
        """The first of these columns that the table has, under its normalised name."""
        for name in map(column_name, alternatives):
            if name in self.columns:
                return name
        wanted = " or ".join(map(repr, alternatives))
        found = ", ".join(repr(name[:40]) for name in self.columns[:30])
        more = ", …" if len(self.columns) > 30 else ""
        raise AskanceError(
            f"{self.name} has no column named {wanted}. Its columns are {found}{more}. "
            "Rename one, or add a header row."
        )

    def progress(self) -> float | None:
        """The share read so far; None for a pipe, whose length is unknown."""
        if self._contents.length:
            return self._line / self._contents.length
        return min(1.0, self._raw.bytes_read / self._size) if self._size else None

    def date_order(self, column: str) -> DateOrder | None:
        if column not in self._date_orders:
            order = values.settled(map(values.date_readings, self._sample(column)))
            self._date_orders[column] = order or self._date_order
        return self._date_orders[column]

    def date(self, row: Row, column: str) -> datetime.date | None:
        column = column_name(column)
        try:
            return values.parse_date(row.cells.get(column), self.date_order(column))
        except AskanceError as error:
            raise self._located(error, row, column) from None

    def number(self, row: Row, column: str) -> float | None:
        column = column_name(column)
        if column not in self._decimal_marks:
            mark = values.settled(map(values.number_readings, self._sample(column)))
            self._decimal_marks[column] = mark
        try:
            return values.parse_number(
                row.cells.get(column),
                self._decimal_marks[column],
                trust_point=self._contents.trust_point,
            )
        except AskanceError as error:
            raise self._located(error, row, column) from None

    def _sample(self, column: str) -> set[str]:
        cells = (row.cells.get(column) for row in self._ahead if not row.error)
        return {cell for cell in cells if isinstance(cell, str)}

    def _located(self, error: AskanceError, row: Row, column: str) -> AskanceError:
        return AskanceError(f"{self.name}, {row.place}, column {column!r}: {error}")

    def _stream(self, rows: Iterator[_Rows]) -> Iterator[_Rows]:
        with explaining(self.name):
            for row in rows:
                self._line = row.line
                if (
                    isinstance(row, Block)
                    or row.cells
                    or row.error
                    or self._contents.keeps_empty_rows
                ):
                    yield row


@contextmanager
def open_table(
    source: str | Path,
    *,
    expect: Sequence[str] = (),
    marks: Sequence[str] = (),
    avoid: Sequence[str] = (),
    links: Sequence[str] = (),
    plain: str | None = None,
    prose: bool = False,
    date_order: DateOrder | None = None,
    file: IO[bytes] | None = None,
) -> Iterator[Table]:
    """Open a table, or standard input for `-`.

    `expect` holds column names that the caller knows, which tell the header from titles above
    it. `plain` names the column for a file that is only a list, one item a line. If the items
    are `prose`, commas and # are part of them. `file` is the source, if it is open already.
    Of a workbook, each sheet is read that has one of the columns in `marks`, or else most of the
    known columns of the first. Those with a column in `avoid` are read only for want of others.
    In the columns in `links`, a hyperlink is read as its target, and its words go to `NAME_label`.
    """
    from_stdin = str(source) == "-"
    name = "standard input" if from_stdin else str(source)
    plain = plain and column_name(plain)
    known = {column_name(each) for each in (*expect, plain) if each}
    with ExitStack() as stack:
        with explaining(name):
            path = Path(source)
            file = file or (
                sys.stdin.buffer if from_stdin else stack.enter_context(path.open("rb"))
            )
            size = 0 if from_stdin or not path.is_file() else path.stat().st_size
            raw = Peeked(file)
            named = (set(map(column_name, each)) for each in (marks, avoid, links))
            contents = read_contents(file, raw, stack, Wanted(known, plain, prose, *named))
            table = Table(name, contents, raw, size, date_order)
            if not table.columns:
                damage = next((f"{row.place}: {row.error}." for row in table), None)
                raise AskanceError(damage or "it is empty.")
        if unread := ", ".join(map(repr, contents.unread_sheets)):
            message = f"{name}: sheets without the wanted columns are not read: {unread}."
            warnings.warn(message, AskanceWarning, stacklevel=3)
        yield table


def require_each(names: Iterable[str], tables: Sequence[Table]) -> None:
    """Each of these columns must be in one of the tables at least."""
    for name in names:
        if not any(name in table.columns for table in tables):
            tables[0].require(name)


def _read_ahead(rows: Iterator[Row | Block]) -> tuple[list[Row], Iterator[Row | Block]]:
    """The first rows, and the rest."""
    ahead, size = [], 0
    for each in rows:
        for row in (own := _split([each])):
            ahead.append(row)
            size += sum(map(sys.getsizeof, row.cells.values()))
            if size > LONGEST_ROW or len(ahead) == ROWS_AHEAD:
                return ahead, chain(own, rows)
    return ahead, rows


def _split(rows: Iterable[Row | Block]) -> Iterator[Row]:
    for each in rows:
        if isinstance(each, Block):
            yield from starmap(Row, each.rows())
        else:
            yield each


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Name the file in whatever goes wrong while it is read."""
    try:
        yield
    except AskanceError as error:
        raise AskanceError(f"Cannot read {name}: {error}") from error
    except OSError as error:
        raise AskanceError(f"Cannot read {name}: {error.strerror or error}.") from error
    except UnicodeError as error:
        raise AskanceError(f"Cannot read {name}: its text is damaged or cut off.") from error
