"""Logs of plain lines, which a pattern or the log's own `#Fields` cuts into cells."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from askance.files.rows import UNDECODABLE, Row, column_names, is_undecodable, typed_cells
from askance.watch.logs.fields import cells_of, is_json, parsed
from askance.watch.logs.layout import TABLE, Layout

FORMAT = "its format"  # The cell that names it. No column has a space in its name.
LONGEST_LINE = 1 << 17
JSON_OPENING = re.compile(r"\s*(\{|\[\s*(\{|$))")
_DIRECTIVE = re.compile(r"# ?Fields:?\s+(.*)", re.IGNORECASE)
_W3C_CELL = re.compile(r'"((?:[^"]|"")*+)"(?!\S)|(\S+)')
_PAIR = re.compile(r'(?<![^\s,|])([\w.@-]++)=(?:"((?:[^"\\]|\\.)*+)"|(\S*+))')
_ESCAPE = re.compile(r'(?:\\x[\da-fA-F]{2})+|\\u(?![dD][89a-fA-F])[\da-fA-F]{4}|\\[\\"]')
_BETWEEN_NAMES = re.compile(r'"?[,\t;|]"?')


class Lines:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._patterns = [(n, line) for n, each in layout.formats.items() for line in each.lines]
        self._columns: list[str] = []

    def is_log(self, opening: Iterable[str]) -> bool | None:
        """Whether these are such a log's first lines, as opposed to a table's; None if unclear."""
        if self._layout.formats[TABLE].lines:
            return True
        for line in opening:
            line = line[:LONGEST_LINE].strip()
            if JSON_OPENING.match(line):
                return False
            if _DIRECTIVE.match(line) or self._matched(line):
                return True
            if self._layout.columns.intersection(column_names(_BETWEEN_NAMES.split(line, 200))):
                return False
        return None

    def rows(self, lines: Iterable[str], first: int = 1) -> Iterator[Row]:
        for number, line in enumerate(lines, first):
            line = line.strip().strip("\0\ufeff")
            if directive := _DIRECTIVE.match(line):
                self._columns = column_names(directive[1].split())
            elif len(line) >= LONGEST_LINE:
                yield Row(number, {}, f"the line has over {LONGEST_LINE:,} characters")
            elif line and not line.startswith("#"):
                cells = self._cut(line) if self._columns else self._matched(line)
                error = None if cells else "the line is not in the log's format"
                yield Row(number, cells or {}, UNDECODABLE if is_undecodable(line) else error)

    def record_in(self, raw: str) -> dict[str, Any]:
        """What a collector such as Splunk kept as it came: JSON, a line, or name=value pairs."""
        if is_json(raw):
            return cells_of(parsed(raw) or {})
        if len(raw) >= LONGEST_LINE:
            return {}
        pairs = (
            (n, _unescaped(quoted) or bare.rstrip(",")) for n, quoted, bare in _PAIR.findall(raw)
        )
        return self._matched(raw) or cells_of(dict(reversed(list(pairs))))

    def _matched(self, line: str) -> dict[str, Any] | None:
        for name, pattern in self._patterns:
            if match := pattern.match(line):
                cells = cells_of(match.groupdict())
                if "url" in cells:
                    cells["url"] = _unescaped(cells["url"])
                if "user" in cells:  # Apache writes "" for an empty name.
                    cells["user"] = unquote(_unescaped(cells["user"])).strip('"')
                return cells | {FORMAT: name}
        return None

    def _cut(self, line: str) -> dict[str, Any] | None:
        cells = line.split("\t") if "\t" in line else [a or b for a, b in _W3C_CELL.findall(line)]
        if len(cells) != len(self._columns):
            return None
        found = typed_cells(zip(self._columns, cells, strict=True))
        if "cs_username" in found:  # IIS writes a space as a plus.
            user = unquote(found["cs_username"])
            found["cs_username"] = user if "@" in user else user.replace("+", " ")
        return found | {FORMAT: "w3c"}


def _unescaped(text: str) -> str:
    """As Apache, nginx, Squid and Tomcat escape a field."""
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    kind = escape[0][1]
    if kind == "x":
        with suppress(UnicodeError):
            return bytes.fromhex(escape[0].replace("\\x", "")).decode()
        return escape[0]  # As in CORP\xabier.
    return chr(int(escape[0][2:], 16)) if kind == "u" else kind
