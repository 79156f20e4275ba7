"""Showing users' text on a terminal, safely and in columns."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells
from rich.style import Style

_BREAKS = re.compile("[\t\n\r\u2028\u2029]+")
# Controls, direction overrides, zero-width spaces and lone surrogates. Joiners stay, since
# Persian and emoji need them.
_HARMFUL = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_GAP = "  "
_NARROWEST, _WIDEST_PADDING, _MOST_LINES = 12, 60, 6


def printable(text: str) -> str:
    """One line that cannot move the cursor or reorder text: such marks are spelled out."""
    if text.isprintable():
        return text
    return _HARMFUL.sub(lambda char: ascii(char[0])[1:-1], _BREAKS.sub(" ", text))


class TextTable:
    """Aligned columns, laid out a batch at a time.

    On a terminal, long cells wrap to fit. Anywhere else each row is one whole line, for grep.
    """

    def __init__(
        self, columns: Sequence[str], styles: Mapping[str, str], *, on_terminal: bool
    ) -> None:
        from rich.console import COLOR_SYSTEMS, Console  # Too slow for `--help`.

        console = Console()
        self.columns = columns
        self.has_header = False
        self._room = console.width if on_terminal else None
        coloured = on_terminal and not console.no_color
        self._colours = COLOR_SYSTEMS.get(console.color_system or "") if coloured else None
        self._styles = {value: Style.parse(style) for value, style in styles.items()}
        self._needed = [0] * len(columns)

    def render(self, rows: Sequence[Sequence[str]]) -> str:
        """The lines for these rows of printable cells, under the header if they are the first."""
        header = [printable(name) for name in self.columns]
        # Columns only ever grow, so that batches line up as far as they can.
        self._needed = [
            max(needed, min(_WIDEST_PADDING if at == 0 else 1000, max(map(cell_len, cells))))
            for at, (needed, *cells) in enumerate(zip(self._needed, header, *rows, strict=True))
        ]
        widths = self._widths()
        lines = [self._row(row, widths, self._styles) for row in rows]
        if not self.has_header:
            lines.insert(0, self._row(header, widths, dict.fromkeys(header, Style(bold=True))))
            self.has_header = True
        return "".join(lines)

    def _widths(self) -> list[int]:
        if self._room is None:
            return [min(width, _WIDEST_PADDING) for width in self._needed]
        widths = [min(self._needed[0], self._room * 2 // 5), *self._needed[1:]]
        while sum(widths) + len(_GAP) * (len(widths) - 1) > self._room:
            widest = max(widths[1:], default=0)
            if widest <= _NARROWEST:
                break
            widths[widths.index(widest, 1)] -= 1
        return widths

    def _row(self, row: Sequence[str], widths: list[int], styles: Mapping[str, Style]) -> str:
        if self._room is None:
            return _GAP.join(map(_padded, row, widths)).rstrip() + "\n"
        looks = [styles.get(cell, Style.null()) for cell in row]
        cells = [[row[0]], *map(_wrapped, row[1:], widths[1:])]
        if len(row) > 1 and cell_len(row[0]) > widths[0]:
            # The first cell names the row, so it stays whole, on a line of its own.
            cells[1:] = [["", *lines] for lines in cells[1:]]
        return "".join(
            _GAP.join(map(self._painted, parts, widths, looks)).rstrip() + "\n"
            for parts in zip_longest(*cells, fillvalue="")
        )

    def _painted(self, text: str, width: int, style: Style) -> str:
        return style.render(text, color_system=self._colours) + " " * (width - cell_len(text))


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def _wrapped(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines = textwrap.wrap(text[: 2 * width * _MOST_LINES], width, break_on_hyphens=False)
    if not text.isascii():  # textwrap counts characters, and some fill two cells.
        lines = [part for line in lines for part in chop_cells(line, width)]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [lines[_MOST_LINES - 1][:-1] + "…"]
    return lines
