"""Plain help with headings. Typer's own needs Rich, which would make `--help` slow."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from typer.core import TyperCommand, TyperGroup


class Group(TyperGroup):
    """Lists each command with its whole first sentence, under `headings` if there are any."""

    headings: ClassVar[Mapping[str, Iterable[str]]] = {}

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, names in (self.headings or {"Commands": self.commands}).items():
            rows = [(name, self.commands[name].get_short_help_str(200)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)


class Sectioned(TyperCommand):
    """Lists each option under its `rich_help_panel`."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        for param in self.get_params(ctx):
            usual = f"{param.param_type_name.title()}s"
            if row := param.get_help_record(ctx):
                sections[getattr(param, "rich_help_panel", None) or usual].append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)
