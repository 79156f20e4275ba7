"""Where Askance keeps its state."""

import os
from pathlib import Path

from platformdirs import user_data_path

NOTE_ANSWERS = "note-answers.jsonl"  # The workbench's, unless the host names another file.


def home() -> Path:
    """`ASKANCE_HOME`, or else the platform's folder for user data. It may not exist yet."""
    return Path(os.environ.get("ASKANCE_HOME") or user_data_path("askance")).expanduser()
