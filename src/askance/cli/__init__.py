"""The command line. A command parses, calls the library and prints.

Commands import the library when they run, so that `--help` stays quick.
"""

import atexit
import gc
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

from askance.cli import (
    backup,
    check,
    concepts,
    extension,
    lists,
    members,
    model,
    proxy,
    serve,
    sift,
    sources,
    topics,
    watch,
)
from askance.cli.commands import App, Group, editing
from askance.cli.console import say
from askance.cli.printing import discard_output
from askance.errors import AskanceError, AskanceWarning
from askance.files.terminal import printable


class _ByJob(Group):
    headings = {  # noqa: RUF012
        "The main job": ("check",),
        "Two more jobs": ("sift", "watch"),
        "What a check knows": ("lists", "sources", "model"),
        "For a team": ("serve", "members", "extension", "proxy", "backup", "restore"),
        "The engine, on its own": ("concepts", "topics"),
    }

    def invoke(self, ctx: Any) -> None:
        """A reader such as `head` may stop early. Typer would call that a failure."""
        try:
            super().invoke(ctx)
            sys.stdout.flush()  # Or a failure would come as Python exits, too late to explain.
        except BrokenPipeError:
            discard_output()


app = App(
    cls=_ByJob,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(no_args_is_help=True)(check.check)
app.command()(serve.serve)
app.command(cls=editing("file"), no_args_is_help=True)(backup.backup)
app.command(no_args_is_help=True)(backup.restore)
app.command(no_args_is_help=True)(extension.extension)
app.command(cls=proxy.FailingOpen)(proxy.proxy)
app.add_typer(members.app, name="members")
app.add_typer(sources.app, name="sources")
app.add_typer(lists.app, name="lists")
app.add_typer(model.app, name="model")
app.add_typer(sift.app, name="sift")
app.add_typer(watch.app, name="watch")
app.add_typer(concepts.app, name="concepts")
app.add_typer(topics.app, name="topics")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"askance {version('askance')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Can I trust this link, page or message? Askance answers on your own machine, with reasons.

    \b
    askance check --offline paypa1.example
    askance check --offline --message suspect.eml
    """


def main() -> None:
    gc.set_threshold(100_000)  # Bulk work makes millions of small objects, and no cycles.
    atexit.register(gc.freeze)  # Or Python would search all that was loaded, as it exits.
    warnings.formatwarning = partial(_worded, warnings.formatwarning)
    try:
        app(prog_name="askance")
    except AskanceError as error:
        _fail(str(error))
    except MemoryError:
        _fail("This machine ran out of memory. Split the input, or close other programs.")
    except OSError as error:
        _fail(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))
    except Exception as error:
        from sqlalchemy.exc import OperationalError

        if not isinstance(error, OperationalError):  # Full, locked or out of reach.
            raise
        _fail(f"The database failed: {error.orig}")


def _worded(usual: Callable[..., str], message: Warning | str, category: type, *place: Any) -> str:
    """Askance's own warnings are for the user, who has no use for a line number."""
    if category is AskanceWarning:
        return f"Warning: {printable(str(message))}\n"
    return usual(message, category, *place)


def _fail(message: str) -> None:
    try:
        sys.stdout.flush()
    except OSError:
        discard_output()
    say(f"Error: {message}")
    sys.exit(2)
