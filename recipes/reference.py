"""The manual's reference of all commands, from the commands themselves."""

import sys
from collections.abc import Iterator
from inspect import cleandoc
from pathlib import Path
from typing import Any

from typer.main import get_command

from askance.cli import app
from askance.cli.commands import help_row

_OPENING = """# Commands

Every command and option, as `--help` gives them. `make reference` writes this page from the code.
"""


def reference() -> str:
    commands = list(_commands(get_command(app), ()))
    index = [_index_row(*each) for each in commands]
    sections = (_section(*each) for each in commands)
    return "\n".join([_OPENING, "| Command | Does |", "|---|---|", *index, "", *sections])


def _commands(command: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Those that do something themselves, in the order of `--help`."""
    children = getattr(command, "commands", {})
    if path and (not children or command.invoke_without_command):
        yield " ".join(path), command
    headed = [name for names in getattr(command, "headings", {}).values() for name in names]
    for name in dict.fromkeys([*headed, *children]):
        if not children[name].hidden:
            yield from _commands(children[name], (*path, name))


def _index_row(name: str, command: Any) -> str:
    summary = _help(command).partition("\n\n")[0]
    return f"| [`{name}`](#{name.replace(' ', '-')}) | {_cell(summary)} |"


def _section(name: str, command: Any) -> str:
    context = command.context_class(command, info_name=name)
    records = filter(None, (help_row(param, context) for param in command.params))
    rows = [f"| `{_cell(usage)}` | {_cell(meaning)} |" for usage, meaning in records]
    table = ["| Takes | Meaning |", "|---|---|", *rows, ""] if rows else []
    return "\n".join([f"## {name}", "", _help(command), "", *table])


def _help(command: Any) -> str:
    return cleandoc(command.help).replace("\b\n", "")


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), "utf-8")
