"""The one writer for results: a terminal table, CSV, JSON Lines, Parquet or xlsx."""

import csv
import dataclasses
import io
import json
import math
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import date, time
from decimal import Decimal
from enum import Enum
from functools import partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Literal, NamedTuple

import orjson

from askance.errors import AskanceError, missing_extra
from askance.files.atomic import check_writable, is_device, replacing, writing
from askance.files.sheets import MOST_SHEET_ROWS, SheetFull, packed, write_parquet, write_xlsx
from askance.files.terminal import TextTable, printable

Format = Literal["table", "csv", "jsonl", "parquet", "xlsx"]
SHEETS = ("csv", "parquet", "xlsx")  # They have columns, and room for more than a terminal has.
Records = Iterable[Mapping[str, Any]]

_FORMATS: dict[str, Format] = {
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".txt": "table",
    ".xlsx": "xlsx",
}
_ORJSON = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
# Legal in JSON strings, but terminals obey them and some readers split lines at them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_SAFE_ASCII = bytes(range(0x7F))
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # Without it, Excel takes UTF-8 for the local code page.
# Where a formula would begin. A spreadsheet that splits on semicolons ignores the cell's quotes,
# so it also starts a cell after each semicolon and each line break.
_SIGN = r'(?=(?:"|[^\S\n])*+[-=+@＝＋－＠])'
_FORMULA, _DISARMED = re.compile(rf"[;\n]{_SIGN}"), re.compile(rf"(?<![^;\n])'{_SIGN}")


class Writer(NamedTuple):
    emit: Callable[[bytes], None]
    encode: Callable[[Records], bytes]

    def write(self, records: Records) -> None:
        """Write one batch. On standard output it shows at once."""
        self.emit(self.encode(records))


def format_of(path: Path) -> Format:
    """The format that a file's extension asks for."""
    if format := _FORMATS.get(path.suffix.lower()):
        if format == "parquet" and not find_spec("pyarrow"):  # Now, and not after a long run.
            raise missing_extra("Parquet", "parquet")
        return format
    raise AskanceError(
        f"Cannot tell how to write {path}. End its name with .csv, .jsonl, .parquet, .xlsx or .txt."
    )


@contextmanager
def open_writer(
    destination: Path | None,
    format: Format,
    columns: Sequence[str],
    *,
    styles: Mapping[str, str] | None = None,
    private: bool = False,
) -> Iterator[Writer]:
    """Write to standard output, or to a file that appears only if all goes well.

    JSON Lines holds whole records; the other formats hold `columns`. On a terminal, `styles`
    colours the table's cells by exact value, as in `{"suspicious": "bold yellow"}`.
    """
    with ExitStack() as stack:
        emit: Callable[[bytes], None] = _emit_to_stdout
        if format in ("parquet", "xlsx"):
            assert destination, "only a file's name asks for these formats"
            save = partial(write_parquet if format == "parquet" else write_xlsx, columns, _flat)
            spool = stack.enter_context(_spooled(destination, private, save))
            room = iter(range(MOST_SHEET_ROWS)) if format == "xlsx" else count()
            yield Writer(spool, partial(_sheet_rows, columns, room))
            return
        if destination:
            emit = stack.enter_context(_spooled(destination, private, _copy))
        if format == "jsonl":
            yield Writer(emit, _json_lines)
        elif format == "csv":
            emit(csv_file(columns, ()).removeprefix(b"" if destination else _BYTE_ORDER_MARK))
            yield Writer(emit, partial(_csv_rows, columns))
        else:
            on_terminal = destination is None and sys.stdout.isatty()
            table = TextTable(columns, styles or {}, on_terminal=on_terminal)
            encoding = "utf-8" if destination else sys.stdout.encoding
            yield Writer(emit, partial(_table_rows, table, encoding))
            if not table.has_header:
                emit(table.render([]).encode(encoding, "backslashreplace"))


def csv_file(columns: Sequence[str], records: Records) -> bytes:
    """What `open_writer` would put in a CSV file."""
    return _BYTE_ORDER_MARK + _csv_rows(columns, [{name: name for name in columns}, *records])


def _json_lines(records: Records) -> bytes:
    lines = b"".join(map(json_line, records))
    if not _UNSAFE_IN_JSON.search(lines.translate(None, _SAFE_ASCII).decode()):
        return lines
    return _UNSAFE_IN_JSON.sub(lambda char: f"\\u{ord(char[0]):04x}", lines.decode()).encode()


def _csv_rows(columns: Sequence[str], records: Records) -> bytes:
    text = io.StringIO()
    rows = ([_csv_cell(record.get(name)) for name in columns] for record in records)
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _sheet_rows(columns: Sequence[str], room: Iterator[int], records: Records) -> bytes:
    """`room` has an item for each row that the sheet can still take."""
    rows = [[_simplified(record.get(name)) for name in columns] for record in records]
    if any(next(room, None) is None for _ in rows):
        raise SheetFull(
            f"An xlsx sheet holds {MOST_SHEET_ROWS:,} rows. Write .csv or .parquet instead."
        )
    return packed(rows)


def _table_rows(table: TextTable, encoding: str, records: Records) -> bytes:
    rows = [[_table_cell(name, record.get(name)) for name in table.columns] for record in records]
    return table.render(rows).encode(encoding, "backslashreplace") if rows else b""


def _emit_to_stdout(data: bytes) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


@contextmanager
def _spooled(
    path: Path, private: bool, save: Callable[[IO[bytes], Path], None]
) -> Iterator[Callable[[bytes], None]]:
    """Results wait in a file with no name, so that a killed run leaves none of them behind."""
    check_writable(path)
    with writing(path):
        spool = TemporaryFile(dir=None if is_device(path) else path.resolve().parent)  # noqa: SIM115

    @writing(path)
    def emit(data: bytes) -> None:
        spool.write(data)
        spool.flush()

    try:
        yield emit
        spool.seek(0)
        with writing(path), replacing(path, private=private) as draft:
            save(spool, draft)
    finally:
        with suppress(OSError):  # On a full disk, closing fails too.
            spool.close()


def _copy(spool: IO[bytes], path: Path) -> None:
    with path.open("wb") as file:
        shutil.copyfileobj(spool, file)


def json_line(record: object) -> bytes:
    try:
        return orjson.dumps(record, default=_simplified, option=_ORJSON)
    except orjson.JSONEncodeError:  # Lone surrogates, or integers beyond 64 bits.
        return json.dumps(_simplified(record), separators=(",", ":")).encode() + b"\n"


def _simplified(value: Any) -> Any:
    """The value in JSON's own types, spelled as orjson would spell it."""
    if isinstance(value, Enum):
        return _simplified(value.value)
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # Strict parsers refuse lone surrogates.
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, int) and value.bit_length() > 10_000:
        return str(Decimal(value))  # Python will not print an int this long.
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(_simplified(key)): _simplified(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_simplified(item) for item in value]
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value) if field.name[0] != "_")
        return {name: _simplified(getattr(value, name)) for name in names}
    return _simplified(value.tolist() if hasattr(value, "tolist") else str(value))


def _flat(value: Any) -> str | float:
    """A value as one cell: a number, or else text."""
    if isinstance(value, str) and value.isascii():
        return str(value)
    value = value if isinstance(value, list) else _simplified(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return "; ".join([str(_flat(item)) for item in value])
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else value


def _csv_cell(value: object) -> str | float:
    if isinstance(value, str) and value[:1].isalnum() and ";" not in value and value.isprintable():
        return value  # Most cells need nothing, and there are millions.
    cell = _flat(value)
    if not (cell and isinstance(cell, str)):
        return cell
    if not cell.isprintable():
        cell = "\n".join(map(printable, cell.replace("\r\n", "\n").split("\n")))
    return _FORMULA.sub(lambda start: f"{start[0]}'", f";{cell}")[1:]


def before_csv(cell: str) -> str:
    """Text that was read back, without the marks that kept it from being a formula."""
    return _DISARMED.sub("", cell)


def _table_cell(column: str, value: object) -> str:
    cell = _flat(value)
    is_measure = isinstance(cell, float) and column != "id"
    return f"{cell:.2f}" if is_measure else printable(str(cell))
