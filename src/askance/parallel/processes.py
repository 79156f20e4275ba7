"""Worker processes, each at the end of its own pipe.

The standard library's pool outlives a parent that is killed, hears its Ctrl-C, and either forks
a threaded program or runs the caller's script again. loky's, too, outlives a killed parent.
A worker here ends when its pipe does.
"""

import gc
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Self

from askance.errors import AskanceError

_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


class Processes:
    def __init__(self, start: Callable[[], Callable[[Any], Any]], size: int) -> None:
        """`add` starts each of the `size` workers."""
        self.size, self._start = size, start
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._threads = ThreadPoolExecutor(size)
        self._workers: list[subprocess.Popen[bytes]] = []
        self._starting: list[Future[None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            with suppress(OSError), worker:  # Closes its pipes.
                worker.wait()

    def add(self) -> None:
        self._workers.append(worker := _launch())
        self._starting.append(self._threads.submit(self._prepare, worker))

    @property
    def is_ready(self) -> bool:
        """Raises whatever kept a worker from starting."""
        return all(each.done() and each.result() is None for each in self._starting)

    def submit(self, batch: Any) -> Callable[[], Any]:
        return self._threads.submit(self._work_on, batch).result

    def _prepare(self, worker: "subprocess.Popen[bytes]") -> None:
        """One that cannot start is given no batch."""
        _ask(worker, self._start)
        self._idle.put(worker)

    def _work_on(self, batch: Any) -> Any:
        worker = self._idle.get()
        try:
            return _ask(worker, batch)
        finally:
            self._idle.put(worker)


def _ask(worker: "subprocess.Popen[bytes]", message: Any) -> Any:
    assert worker.stdin and worker.stdout
    try:
        worker.stdin.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        worker.stdin.flush()
        result, error = pickle.load(worker.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        raise AskanceError(
            "A worker process was stopped, perhaps for lack of memory. "
            "Run the command again, with fewer --threads if it recurs."
        ) from None
    if error:
        raise error
    return result


def _launch() -> "subprocess.Popen[bytes]":
    places = [place for place in sys.path if isinstance(place, str)]  # Imports skip the rest too.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(places)},
        start_new_session=True,  # Ctrl-C is for the parent to handle.
    )


def _serve() -> None:
    """The first message makes the function, and each later one is a batch for it."""
    gc.set_threshold(100_000)
    replies, work = os.fdopen(os.dup(1), "wb"), None
    os.dup2(2, 1)  # A stray print must not pass for a reply.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError, KeyboardInterrupt):
        while True:
            message, result, error = pickle.load(sys.stdin.buffer), None, None
            try:
                if work is None:
                    work = message()
                else:
                    result = work(message)
            except Exception as raised:
                raised.add_note(f"In a worker:\n{traceback.format_exc()}")
                error = raised
            replies.write(pickle.dumps((result, error), pickle.HIGHEST_PROTOCOL))
            replies.flush()
            if work is None:
                break
    os._exit(0)  # There is nothing left to flush, and perhaps no parent.


if __name__ == "__main__":
    _serve()
