"""Visitors' files, read in processes of their own, two at a time."""

import threading
from typing import Any

from askance.errors import TooOften
from askance.files import confined

MOST_SECONDS = 30
_readers = threading.BoundedSemaphore(2)


def run(module: str, data: bytes, arguments: list[Any], if_stopped: str) -> Any:
    if not _readers.acquire(blocking=False):
        raise TooOften("Other files are being read. Try again in a moment.", 5)
    try:
        return confined.run(module, data, arguments, MOST_SECONDS, if_stopped)
    finally:
        _readers.release()
