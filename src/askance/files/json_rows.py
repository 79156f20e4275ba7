"""JSON Lines, and JSON arrays of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from askance.errors import AskanceError
from askance.files.rows import (
    DEEPEST_NESTING,
    LONGEST_ROW,
    UNDECODABLE,
    PlainRow,
    Row,
    column_name,
    is_undecodable,
    typed_cells,
)

# Not orjson, which refuses the NaN that Python writes and rounds very long ids.
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_VALUES = re.compile(r"(?:[\s,]+|//.*\n|```\w*)*+")  # Also as it is when pasted.
# Telegram writes a control character as \x1B, which JSON does not allow.
_ESCAPE = re.compile(r"\\\\|\\x([01][0-9A-F])")
_LONGEST_NUMBER = 64
_NESTED = {dict, list}
_TOO_DEEP = f"the row is nested more than {DEEPEST_NESTING} levels deep"


class JsonStream:
    """A document of any length, read a value at a time. `line` is where the next one starts."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._text, self._position, self._line = stream, "", 0, 1

    @property
    def line(self) -> int:
        self.peek()
        return self._line

    def peek(self) -> str:
        """The next character that is no space or comma; none at the end."""
        while True:
            start = _BETWEEN_VALUES.match(self._text, self._position).end()  # type: ignore[union-attr]
            self._move_to(start)
            if start < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self._position += found
        return found

    def value(self) -> tuple[Any, str]:
        """The next value, and how it was written."""
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except RecursionError:
                raise AskanceError(f"at line {self._line}, {_TOO_DEEP}.") from None
            except ValueError as error:  # The value may only be incomplete.
                is_escape = "Invalid \\escape" in str(error)
                if not ((is_escape and self._mend_escapes()) or self._read_more()):
                    raise self._damaged() from None
            else:
                source = self._text[self._position : end]
                may_go_on = source[-1].isdigit() and len(self._text) - end < _LONGEST_NUMBER
                if not (may_go_on and self._read_more()):
                    self._move_to(self._position + len(source))
                    return value, source

    def items(self) -> Iterator[None]:
        """Stops at each item of an array, for the caller to read."""
        self._expect("[")
        while not self.take("]"):
            yield

    def members(self) -> Iterator[str]:
        """Each key of an object. The caller reads its value."""
        self._expect("{")
        while not self.take("}"):
            key = str(self.value()[0])
            self._expect(":")
            yield key

    def _expect(self, mark: str) -> None:
        if not self.take(mark):
            raise self._damaged()

    def _damaged(self) -> AskanceError:
        if len(self._text) - self._position > LONGEST_ROW:
            return AskanceError(
                f"after line {self._line}, its JSON is damaged or has a record of over "
                f"{LONGEST_ROW:,} characters."
            )
        return AskanceError(f"its JSON is damaged or cut off after line {self._line}.")

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        """Doubling what is held keeps the retries few."""
        held = len(self._text) - self._position
        if more := self._stream.read(max(held, 1 << 16)) if held <= LONGEST_ROW else "":
            self._text, self._position = self._text[self._position :] + more, 0
        return bool(more)

    def _mend_escapes(self) -> bool:
        held, self._position = self._text[self._position :], 0
        self._text = _ESCAPE.sub(lambda found: f"\\u00{found[1]}" if found[1] else found[0], held)
        return self._text != held


def read_json_lines(lines: Iterable[tuple[int, str]], plain: str | None) -> Iterator[Row]:
    for number, line in lines:
        line = line.strip().lstrip("\ufeff").removesuffix(",")
        if not line or line.startswith(("#", "//", "```")):
            continue
        try:
            value = _DECODER.decode(line)
        except ValueError as error:
            yield Row(number, {}, f"the line is not valid JSON: {error}".replace("line 1 ", ""))
        except RecursionError:
            yield Row(number, {}, _TOO_DEEP)
        else:
            yield _row(number, value, line, plain)


def read_json_block(first_line: int, block: bytes, plain: str | None) -> Iterator[PlainRow]:
    """The line, cells and error of each row that `read_json_lines` gives, several times as fast."""
    from pydantic_core import from_json  # Unlike orjson, it keeps very long ids whole.

    normal: set[str] = set()  # Keys that are their columns' names as they stand.
    for number, line in enumerate(block.split(b"\n"), first_line):
        try:
            record = from_json(line, cache_strings="keys")
        except ValueError:
            record = None
        if type(record) is not dict:
            text = line.decode(errors="surrogateescape")
            yield from (row[:3] for row in read_json_lines([(number, text)], plain))
            continue
        is_ready, is_nested = normal.issuperset(record), False
        for value in record.values():
            if type(value) is str:
                if not value or value.strip() is not value:
                    is_ready = False
            elif value is None or value != value:
                is_ready = False
            elif type(value) is dict or (type(value) is list and _NESTED & {*map(type, value)}):
                is_nested = True
        if is_nested:
            yield _row(number, record, line.decode(), plain)[:3]
        elif is_ready:
            yield number, record, None
        elif normal.issuperset(record):
            yield number, typed_cells(record.items()), None
        else:
            normal.update(key for key in record if column_name(key) == key)
            yield number, _cells(record), None


def read_json_document(stream: TextIO, plain: str | None) -> Iterator[Row]:
    """Stream an array's items, or a run of indented objects, without holding them all."""
    document = JsonStream(stream)
    while mark := document.peek():
        for _ in document.items() if mark == "[" else [None]:
            yield _row(document.line, *document.value(), plain)


def _row(line: int, value: Any, source: str, plain: str | None) -> Row:
    if plain and isinstance(value, str):
        value = {plain: value}
    if not isinstance(value, dict):
        return Row(line, {}, 'the row is not a JSON object, such as {"name": "value"}')
    if source.count("[") + source.count("{") > DEEPEST_NESTING and _is_too_deep(value):
        return Row(line, {}, _TOO_DEEP)
    return Row(line, _cells(value), UNDECODABLE if is_undecodable(source) else None)


def _cells(record: dict[str, Any]) -> dict[str, Any]:
    return typed_cells(zip(map(column_name, record), record.values(), strict=True))


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)
