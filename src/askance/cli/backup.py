"""`askance backup` and `askance restore`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from askance.cli import options
from askance.cli.console import say
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.store.backup import Contents


def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="Where to save it, such as askance.zip.")],
    watch_key: Annotated[
        bool | None,
        Option(
            help="Put the key to watch's pseudonyms in the file. By default, it goes beside it."
        ),
    ] = None,
    database: options.Database = None,
) -> None:
    """Save the database, lists, blocks and allowances in one file, while the service runs."""
    from askance.store.backup import back_up, is_backup, key_beside
    from askance.store.home import WATCH_KEY

    if file.exists() and not is_backup(file):
        raise AskanceError(f"{file} exists, and is not a backup. Name another file.")
    with options.open_database(database) as opened:
        contents = back_up(opened, file, watch_key=watch_key)
    say(f"Saved {_listed(contents)} from {contents.database} to {file}.")
    if WATCH_KEY in contents.files:
        say("It can unmask watched people.")
    elif watch_key is None and key_beside(file).exists():
        say(f"The key to watch's pseudonyms is in {key_beside(file)}. Store the two apart.")
    elif contents.rows["watch_settings"]:
        say("It lacks the key to watch's pseudonyms, which a restored service will need.")


def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A file from `askance backup`.")],
    database: options.Database = None,
) -> None:
    """Fill an empty database, of either kind, from a backup."""
    from askance.store import backup

    contents = backup.restore(file, database)
    say(f"Restored {_listed(contents)} to {contents.database}.")
    for name in contents.left_alone:
        say(f"Warning: Askance's home has its own {name}, so the backup's was not restored.")


def _listed(contents: "Contents") -> str:
    counts = [f"{contents.rows[name]:,} {name}" for name in ("accounts", "notes")]
    return f"{', '.join([*counts, *contents.files])} ({sum(contents.rows.values()):,} rows in all)"
