"""What every table format is read into, and the limits that all of them share."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import lru_cache
from typing import Any, NamedTuple

LONGEST_ROW = 16_000_000
MOST_COLUMNS = 20_000
DEEPEST_NESTING = 100
UNDECODABLE = "the row holds bytes that are not text in the file's encoding; save it as UTF-8"


class Row(NamedTuple):
    """One row, without its empty cells. If `error` is set, `cells` is whatever could be saved."""

    line: int
    cells: dict[str, Any]
    error: str | None = None
    sheet: tuple[str, int] | None = None
    """Its sheet and its line there, if several sheets are read: `line` counts on through them."""

    @property
    def reference(self) -> int | str:
        """How results name it: its line, or with several sheets the likes of `March!7`."""
        return "{}!{}".format(*self.sheet) if self.sheet else self.line

    @property
    def place(self) -> str:
        return "sheet {!r}, line {}".format(*self.sheet) if self.sheet else f"line {self.line}"


PlainRow = tuple[int, dict[str, Any], str | None]  # A Row is slow to make and to pickle.


class Block(NamedTuple):
    """Whole rows that are not yet decoded, from `line` to just before `end`."""

    line: int
    end: int
    size: int  # Bytes.
    rows: Callable[[], list[PlainRow]]


class Contents(NamedTuple):
    columns: list[str]
    rows: Iterator[Row | Block]
    trust_point: bool = True
    """False for formats that locales with a decimal comma use, where 1.234 may be thousands."""
    length: int | None = None
    """The last row's number, for formats that know it at the start."""
    keeps_empty_rows: bool = False
    """True for formats that programs write, where a row with no values is still a record."""
    unread_sheets: Sequence[str] = ()


class Wanted(NamedTuple):
    """What a caller knows of its table. `open_table` describes each field."""

    expect: Set[str]
    plain: str | None
    prose: bool
    marks: Set[str]
    avoid: Set[str]
    links: Set[str] = frozenset()


@lru_cache(maxsize=4096)
def column_name(heading: str) -> str:
    """`TLS Issuer` and `tls-issuer` both name the column `tls_issuer`."""
    name = unicodedata.normalize("NFKC", heading).replace("\ufeff", "").strip().casefold()
    return re.sub(r"[\s-]+", "_", name)


def columns_named(lists: Iterable[str]) -> list[str]:
    """From lists as a user types them, with commas between the names."""
    names = (column_name(name) for each in lists for name in each.split(","))
    return list(dict.fromkeys(filter(None, names)))


def column_names(headings: Iterable[object]) -> list[str]:
    """Distinct names, so that a blank or repeated heading hides no other column."""
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        # Feeds often print their header as a comment.
        name = column_name(str(heading).lstrip("# ")) or f"column_{position}"
        while name in names:
            name += f"_{position}"
        names[name] = None
    return list(names)


def typed_cells(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    cells = {}
    for name, value in pairs:
        if isinstance(value, str):
            if text := value.strip():
                cells[name] = text
        elif value is not None and not (isinstance(value, float) and math.isnan(value)):
            cells[name] = value
    return cells


def is_undecodable(text: str) -> bool:
    """Whether decoding left escapes for bytes that it could not read."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False
