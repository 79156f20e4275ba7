"""`askance serve`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from askance.cli import options


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535, metavar="N")] = 8470,
    url: Annotated[
        str | None,
        Option("--url", metavar="URL", envvar="ASKANCE_URL", help="Where members reach it."),
    ] = None,
    database: options.Database = None,
    workers: Annotated[int, Option(min=1, max=64, metavar="N", help="Processes.")] = 1,
    signup: Annotated[bool, Option(help="Whether anyone may make an account.")] = True,
    offline: Annotated[bool, Option("--offline", help="Look nothing up.")] = False,
    passive: Annotated[bool, Option("--passive", help="Never contact a checked site.")] = False,
    using: options.With = None,
    without: options.Without = None,
    concepts: options.Concepts = None,
    model: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="A site model of your own.")
    ] = None,
) -> None:
    """Serve SmartNotes: pages, a JSON API, and the browser extension's back end."""
    from askance.server import running
    from askance.server.settings import Settings

    options.at_most_one({"--offline": offline, "--passive": passive})
    settings = Settings(
        database=database,
        url=url,
        mode="offline" if offline else "passive" if passive else "online",
        using=options.names_in(using),
        without=options.names_in(without),
        concepts=concepts or [],
        model=model,
        signup=signup,
    )
    running.serve(settings, host, port, workers)
