"""Working through batches in order, with only a few of them in flight."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain
from typing import Any, Protocol, TypeVar

from askance.errors import AskanceError, missing_extra

Batch = TypeVar("Batch")
Result = TypeVar("Result")
_SHARE_ALONE = 0.5  # Of a worker's start-up. A job that ends sooner is not worth starting one for.


class _Workers(Protocol):
    @property
    def size(self) -> int: ...

    def submit(self, batch: Any) -> Callable[[], Any]:
        """Hand over a batch, and get a way to wait for its result."""


def core_count(wanted: int | None = None) -> int:
    """`wanted`, or else the number of cores that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return wanted or usable or 1


def ordered_map(
    start: Callable[[], Callable[[Batch], Result]],
    batches: Iterable[Batch],
    *,
    processes: int | None = None,
    cluster: str | None = None,
    start_up: float = 1.0,
) -> Generator[Result, None, None]:
    """Each batch's result, in order. Close the generator to stop the workers early.

    `start` is called once in each process, and gives the function that does the work. It, the
    batches and the results must pickle. A cluster may work on a batch twice. `start_up` is about
    how many seconds a new process needs for `start`.
    """
    if cluster:
        try:
            from askance.parallel.cluster import connect
        except ImportError:
            raise missing_extra("--cluster", "cluster") from None
        with connect(cluster, start) as workers:
            yield from _in_order(workers, iter(batches))
        return

    from askance.parallel.processes import Processes

    work, remaining, count = start(), iter(batches), core_count(processes)
    deadline = time.monotonic() + _SHARE_ALONE * start_up
    for batch in remaining:
        if count > 1 and time.monotonic() > deadline:
            break
        yield work(batch)
    else:
        return
    with Processes(start, count) as pool:
        for _ in range(count - 1):
            pool.add()
        remaining = chain([batch], remaining)
        for batch in remaining:  # This process keeps its core while the others get ready.
            yield work(batch)
            if pool.is_ready:
                pool.add()
                break
        yield from _in_order(pool, remaining)


def _in_order(workers: _Workers, batches: Iterator[Any]) -> Iterator[Any]:
    waiting: deque[Callable[[], Any]] = deque()
    while True:
        try:
            batch = next(batches)
        except StopIteration:
            break
        except AskanceError:  # What came before a bad input still counts, as it does on one core.
            yield from (result() for result in waiting)
            raise
        waiting.append(workers.submit(batch))
        while len(waiting) > 2 * workers.size:
            yield waiting.popleft()()
    while waiting:
        yield waiting.popleft()()
