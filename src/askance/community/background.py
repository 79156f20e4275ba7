"""Work that a worker does between requests."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_IDLE_SECONDS = 1.0


@contextmanager
def repeating(name: str, step: Callable[[], bool], pause: float = 0.0) -> Iterator[None]:
    """`step` tells whether there may be more to do. If so, it is called again after `pause`."""
    stopping = threading.Event()

    def work() -> None:
        is_busy = False
        while not stopping.wait(pause if is_busy else _IDLE_SECONDS):
            try:
                is_busy = step()
            except Exception as error:  # Its message could quote a note or someone's list.
                logging.getLogger("uvicorn.error").error("%s: %s", name, type(error).__name__)
                is_busy = False

    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(5)
