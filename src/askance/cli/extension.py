"""`askance extension`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from askance.cli.console import say


def extension(
    folder: Annotated[Path, Option("--out", metavar="FOLDER", help="Where to put the packages.")],
    server: Annotated[
        str | None,
        Option(metavar="URL", help="The server that it starts with, if not http://127.0.0.1:8470."),
    ] = None,
) -> None:
    """Package the browser extension for Chrome and for Firefox."""
    from askance.extension import package

    made = package(folder, server)
    for browser, (unpacked, archive) in made.items():
        say(f"For {browser.title()}: {unpacked} and {archive}")
    say("In Chrome, open chrome://extensions, switch on Developer mode, and Load unpacked.")
    say("In Firefox, open about:debugging, then This Firefox, and Load Temporary Add-on.")
