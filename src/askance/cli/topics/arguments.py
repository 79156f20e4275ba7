"""Arguments that the topic commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Model = Annotated[Path, Argument(metavar="MODEL", help="From `askance topics fit`.")]
Copy = Annotated[
    Path | None, Option(metavar="MODEL", help="Save here, and leave the model as it was.")
]
Topic = Annotated[str, Argument(metavar="TOPIC", help="A topic's id or name.")]
