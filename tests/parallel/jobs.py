"""Work for other processes, which must be able to import it."""

import os
import time
import uuid
from functools import partial

from askance.errors import AskanceError


def start():
    return partial(_square, uuid.uuid4().hex)


def _square(started, number):
    if number == "bad":
        raise AskanceError("That is no number.")
    time.sleep(0.03 if number % 3 == 0 else 0.005)  # So that results overtake each other.
    return number**2, os.getpid(), started


def start_twice(folder):
    """Only in the parent and in the first worker."""
    (folder / str(os.getpid())).touch()
    if len([*folder.iterdir()]) > 2:
        raise MemoryError
    return start()
