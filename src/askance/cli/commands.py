"""What all commands share: plain help, since Typer's own needs Rich and would make `--help` slow,
and the guards against a repeated option and an overwritten input."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from typer import Typer
from typer.core import TyperCommand, TyperGroup

from askance.files.atomic import check_writable, protecting

_F = TypeVar("_F", bound=Callable[..., Any])


class Group(TyperGroup):
    """Lists each command with its whole first sentence, under `headings` if there are any."""

    headings: ClassVar[Mapping[str, Iterable[str]]] = {}

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, names in (self.headings or {"Commands": self.commands}).items():
            rows = [(name, self.commands[name].get_short_help_str(200)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)


class Command(TyperCommand):
    """Any file that is named by a parameter other than `outputs` is an input."""

    outputs: ClassVar[tuple[str, ...]] = ("out", "chart", "ocsf", "cef", "report")

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for param, count in Counter[Any](given).items():
            if count > 1 and not (param.multiple or param.is_flag):  # The last would win.
                ctx.fail(f"{param.opts[0]} is given more than once, and takes only one value.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with protecting(self._inputs(ctx.params)):
            for out in filter(None, map(ctx.params.get, self.outputs)):
                check_writable(Path(out))  # Now, and not after a long run.
            return super().invoke(ctx)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Lists each option under its `rich_help_panel`."""
        sections = defaultdict(list)
        for param in self.get_params(ctx):
            usual = f"{param.param_type_name.title()}s"
            if row := help_row(param, ctx):
                sections[getattr(param, "rich_help_panel", None) or usual].append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)

    def _inputs(self, values: Mapping[str, Any]) -> Iterator[Path]:
        yield Path("/dev/stdin")
        for param in self.params:
            if param.name in self.outputs:
                continue
            given = values.get(param.name or "")
            # Only a pile of posts is a folder whose every file is read.
            exists = os.path.exists if param.nargs < 0 else os.path.isfile
            for each in given if isinstance(given, list | tuple) else [given]:
                if isinstance(each, str | Path) and exists(each):
                    yield Path(each)


def help_row(param: Any, ctx: Any) -> tuple[str, str] | None:
    """Less the Python type that Typer puts after an argument."""
    row = param.get_help_record(ctx)
    is_argument = row and param.param_type_name == "argument"
    return (row[0].partition(" <")[0], row[1]) if is_argument else row


def editing(parameter: str) -> type[Command]:
    """For a command whose very job is to change the file that this parameter names."""
    return type("Editing", (Command,), {"outputs": (*Command.outputs, parameter)})


def taking(**groups: Callable[..., Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Lets commands share options. A group is a function whose parameters are options: they take
    the place of the command's parameter of that name, which gets what the function returns."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        shared = {name: signature(group).parameters for name, group in groups.items()}

        @wraps(command)
        def run(**given: Any) -> None:
            made = {
                name: groups[name](**{option: given.pop(option) for option in options})
                for name, options in shared.items()
            }
            command(**given, **made)

        parameters = [
            each.replace(kind=Parameter.KEYWORD_ONLY)
            for name, own in signature(command).parameters.items()
            for each in shared.get(name, {name: own}).values()
        ]
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


class App(Typer):
    def __init__(self, cls: type[Group] = Group, **settings: Any) -> None:
        super().__init__(cls=cls, **settings)

    def command(self, name: str | None = None, **settings: Any) -> Callable[[_F], _F]:
        return super().command(name, **{"cls": Command, **settings})
