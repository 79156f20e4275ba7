"""Where Askance keeps its state."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_data_path

DATABASE = "askance.db"  # Unless the host names another.
NOTE_ANSWERS = "note-answers.jsonl"  # The workbench's, unless the host names another file.
ORGANISATIONS = "organisations.toml"
SIFT_ANSWERS = "sift"  # A folder of the examples and answers that were given on the page.
WATCH_KEY = "watch.key"
_borrowed: ContextVar[Path | None] = ContextVar("borrowed", default=None)


def home() -> Path:
    """`ASKANCE_HOME`, or else the platform's folder for user data. It may not exist yet."""
    return Path(os.environ.get("ASKANCE_HOME") or user_data_path("askance")).expanduser()


def made_home() -> Path:
    """The home, which only its owner can enter if it is made here."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return home()


def settings_folder() -> Path:
    """Where the user's lists and choice of sources are: the home, except on a cluster's worker."""
    return _borrowed.get() or home()


@contextmanager
def borrowing_settings(folder: Path) -> Iterator[None]:
    token = _borrowed.set(folder)
    try:
        yield
    finally:
        _borrowed.reset(token)
