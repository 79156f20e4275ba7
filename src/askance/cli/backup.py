"""`askance backup` and `askance restore`"""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from askance.cli import options
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.store.backup import Contents


def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="Where to save it, such as askance.zip.")],
    database: options.Database = None,
) -> None:
    """Save the database, lists and allowances in one file, while the service runs."""
    from zipfile import is_zipfile

    from askance.cli.console import say
    from askance.store.backup import back_up
    from askance.store.database import Database

    options.protect_inputs(file)
    if file.exists() and not is_zipfile(file):
        raise AskanceError(f"{file} exists, and is not a backup. Name another file.")
    with closing(Database(database, must_exist=True)) as opened:
        say(f"Saved {_listed(back_up(opened, file))} from {opened.name} to {file}.")


def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A file from `askance backup`.")],
    database: options.Database = None,
) -> None:
    """Fill an empty database, of either kind, from a backup."""
    from askance.cli.console import say
    from askance.store import backup
    from askance.store.database import Database

    with closing(Database(database)) as opened:
        contents = backup.restore(file, opened)
    say(f"Restored {_listed(contents)} to {opened.name}.")
    for name in contents.left_alone:
        say(f"Warning: Askance's home has its own {name}, so the backup's was not restored.")


def _listed(contents: "Contents") -> str:
    counts = [f"{contents.rows[name]:,} {name}" for name in ("accounts", "notes")]
    return f"{', '.join([*counts, *contents.files])} ({sum(contents.rows.values()):,} rows in all)"
