"""The one event loop on which all look-ups run, and ways of waiting on it."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_starting = threading.Lock()


def submit(work: Coroutine[Any, Any, T]) -> Future[T]:
    """Start work from any thread."""
    with _starting:
        return asyncio.run_coroutine_threadsafe(work, _loop(os.getpid()))


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a fork leaves threads behind. A daemon cannot delay exit."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="askance-lookups", daemon=True).start()
    return loop


async def optional(work: Awaitable[T], until: float) -> T | None:
    """The result, or None if the work fails or the loop's clock reaches `until`."""
    try:
        async with asyncio.timeout_at(until):
            return await work
    except MemoryError:
        raise
    except Exception:
        return None


class SharedTasks:
    """Callers who want the same thing at the same time share one task, of limited duration."""

    def __init__(self, time_limit: float) -> None:
        self._time_limit = time_limit
        self._running: dict[Hashable, asyncio.Task[Any]] = {}

    async def run(self, key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
        if key not in self._running:
            self._running[key] = asyncio.create_task(self._run_alone(key, work))
            # If every caller has given up, asyncio would print the error that nobody collected.
            self._running[key].add_done_callback(lambda done: done.cancelled() or done.exception())
        task: asyncio.Task[T] = self._running[key]
        await asyncio.wait([task])  # Unlike a bare await, this leaves it running if we give up.
        return task.result()

    async def _run_alone(self, key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
        try:
            async with asyncio.timeout(self._time_limit):
                return await work()
        finally:
            del self._running[key]
