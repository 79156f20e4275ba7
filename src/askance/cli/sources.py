"""`askance sources`"""

from typing import Annotated, Any

from typer import Argument, Context

from askance.cli import options
from askance.cli.commands import App
from askance.cli.printing import print_json, print_line

app = App(help="Show the online sources, with their terms and what they disclose, and choose.")
Names = Annotated[list[str], Argument(metavar="SOURCE...", help="As `askance sources` names them.")]


@app.callback(invoke_without_command=True)
def show(context: Context, json: options.Json = False) -> None:
    if not context.invoked_subcommand:
        _print(_records(), json)


@app.command(no_args_is_help=True)
def enable(context: Context, names: Names, json: options.Json = False) -> None:
    """Ask these sources in every online check."""
    _switch(context, names, True, json)


@app.command(no_args_is_help=True)
def disable(context: Context, names: Names, json: options.Json = False) -> None:
    """Stop asking these sources."""
    _switch(context, names, False, json)


def _switch(context: Context, names: list[str], on: bool, json: bool) -> None:
    from askance.sites.sources.choice import switch

    json = json or bool(context.parent and context.parent.params["json"])
    switch(names := options.names_in(names), on)
    _print([record for record in _records() if record["name"] in names], json)


def _records() -> list[dict[str, Any]]:
    from askance.sites.sources.choice import all_sources, chosen

    on = chosen()
    return [
        {
            "name": name,
            "state": "off" if name not in on else "needs-key" if info.missing_keys() else "on",
            "gives": info.gives,
            "discloses": info.discloses,
            "terms": info.terms,
            "needs": info.missing_keys(),
        }
        for name, info in all_sources().items()
    ]


def _print(records: list[dict[str, Any]], json: bool) -> None:
    if json:
        print_json(records)
        return
    for record in records:
        print_line(f"{record['name']} ({record['state']}): {record['gives']}")
        print_line(f"  Discloses  {record['discloses']}")
        print_line(f"  Terms      {record['terms']}")
        if record["needs"]:
            print(f"  Needs      {', '.join(record['needs'])} in the environment")
