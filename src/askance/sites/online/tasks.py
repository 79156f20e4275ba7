"""The one event loop on which all look-ups run, and ways of waiting on it."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Sequence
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


def halfway_to(until: float) -> float:
    """A time on the loop's clock that leaves as much again for another try."""
    return (asyncio.get_running_loop().time() + until) / 2


async def optional(work: Awaitable[T], until: float) -> T | None:
    """The result, or None if the work fails or the loop's clock reaches `until`."""
    try:
        async with asyncio.timeout_at(until):
            return await work
    except MemoryError:
        raise
    except Exception:
        return None


async def first_to_succeed(
    attempts: Sequence[Callable[[], Coroutine[Any, Any, T]]],
    head_start: float,
    discard: Callable[[T], None] = lambda _: None,
) -> T:
    """Each starts once the one before has failed or had its head start. If all fail, the first's
    error is raised. `discard` gets the results of those that tie with the winner."""
    tasks: list[asyncio.Task[T]] = []
    winner = None
    try:
        while not winner:
            if len(tasks) < len(attempts):
                tasks.append(asyncio.create_task(attempts[len(tasks)]()))
            if not (running := [task for task in tasks if not task.done()]):
                return tasks[0].result()
            done, _ = await asyncio.wait(
                running,
                timeout=head_start if len(tasks) < len(attempts) else None,
                return_when=asyncio.FIRST_COMPLETED,
            )
            winner = next((task for task in tasks if task in done and not task.exception()), None)
        return winner.result()
    finally:
        for task in tasks:
            if task is not winner and not task.cancel() and not task.exception():
                discard(task.result())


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
