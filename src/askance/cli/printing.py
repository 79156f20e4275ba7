"""Results that several commands give in the same way: lines, small tables and pages."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from askance.cli.console import say
from askance.errors import AskanceError
from askance.files.atomic import replacing, writing
from askance.files.output import open_writer
from askance.files.terminal import printable
from askance.files.wording import counted

if TYPE_CHECKING:
    from askance.files.plots import Figure


def discard_output() -> None:
    """Python would otherwise try once more to write it, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_line(line: str, style: str = "") -> None:
    """On a terminal, a line with a `style` is cut to fit."""
    encoding = sys.stdout.encoding
    line = printable(line).rstrip().encode(encoding, "replace").decode(encoding)
    if style and sys.stdout.isatty():
        from rich.console import Console
        from rich.text import Text

        Console().print(Text(line, style), no_wrap=True, overflow="ellipsis")
    else:
        print(line, flush=True)


def print_json(records: Iterable[Mapping[str, Any]]) -> None:
    with open_writer(None, "jsonl", ()) as writer:
        writer.write(records)


def print_table(
    rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = (), places: int = 2
) -> None:
    def shown(value: object) -> object:
        return f"{value:.{places}f}" if isinstance(value, float) else value

    with open_writer(None, "table", columns or list(rows[0])) as writer:
        writer.write({name: shown(value) for name, value in row.items()} for row in rows)


def bar_of(share: float, end: float, width: int = 16) -> str:
    if not sys.stdout.encoding.lower().startswith("utf"):
        return "#" * round(width * share / end)
    whole, eighths = divmod(round(8 * width * share / end), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def write_page(path: Path, page: str) -> None:
    if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise AskanceError(f"A web page would overwrite {path}. End the name with .html.")
    with writing(path), replacing(path) as draft:
        draft.write_text(page, "utf-8")
    say(f"Wrote {path}.")


def write_picture(path: Path | None, draw: Callable[[], "Figure"]) -> None:
    if path:
        from askance.files.plots import save_picture

        save_picture(draw(), path)
        say(f"Wrote {path}.")


def say_written(rows: int, out: Path | None) -> None:
    if out:
        say(f"Wrote {counted(rows, 'row')} to {out}.")


def say_next(*arguments: str | Path) -> None:
    say(f"Next: askance {shlex.join(map(str, arguments))}")
