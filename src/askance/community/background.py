"""Work that a worker does between requests."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Wake = Callable[[], None]
_IDLE_SECONDS = 1.0


@contextmanager
def repeating(name: str, step: Callable[[], bool], pause: float = 0.0) -> Iterator[Wake]:
    """`step` tells whether there may be more to do. If so, it is called again after `pause`.

    What this gives ends the wait, for a caller that has just left it work.
    """
    stopping, woken = threading.Event(), threading.Event()

    def work() -> None:
        is_busy = False
        while True:
            woken.wait(pause if is_busy else _IDLE_SECONDS)
            woken.clear()
            if stopping.is_set():
                return
            try:
                is_busy = step()
            except Exception as error:  # Its message could quote a note or someone's list.
                logging.getLogger("uvicorn.error").error("%s: %s", name, type(error).__name__)
                is_busy = False

    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    try:
        yield woken.set
    finally:
        stopping.set()
        woken.set()
        thread.join(5)
