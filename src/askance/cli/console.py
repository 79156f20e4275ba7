"""Progress and warnings, which go to standard error."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from askance.files.terminal import printable

_MOST_WARNINGS = 10


def say(message: str) -> None:
    try:
        print(printable(message), file=sys.stderr)
    except BrokenPipeError:  # Nobody is listening, which is no reason to drop the work.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


@contextmanager
def warnings() -> Iterator[Callable[[str], None]]:
    """A way to warn that shows the first few warnings and counts the rest."""
    count = 0

    def warn(message: str) -> None:
        nonlocal count
        count += 1
        if count <= _MOST_WARNINGS:
            say(f"Warning: {message}")

    try:
        yield warn
    finally:
        if count > _MOST_WARNINGS:
            say(f"Warning: {count - _MOST_WARNINGS:,} more warnings are not shown.")


class _Input(Protocol):
    def progress(self) -> float | None: ...


def mean_progress(inputs: Sequence[_Input]) -> float | None:
    shares = [share for each in inputs if (share := each.progress()) is not None]
    return sum(shares) / len(shares) if shares and len(shares) == len(inputs) else None


class ProgressBar:
    """A bar on a terminal, and nothing elsewhere. It is hidden while results are printed."""

    def __init__(self, title: str) -> None:
        from rich.console import Console
        from rich.progress import Progress

        self._title = title
        self._bar = Progress(
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),
        )
        self._task = self._bar.add_task(title, total=None)

    def __enter__(self) -> "ProgressBar":
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def update(self, share: float | None, note: str = "") -> None:
        total = None if share is None else 1
        self._bar.update(
            self._task, total=total, completed=share, description=f"{self._title} {note}"
        )

    @contextmanager
    def hidden(self) -> Iterator[None]:
        in_the_way = sys.stdout.isatty() and not self._bar.disable
        if in_the_way:
            self._bar.stop()
        yield
        if in_the_way:
            self._bar.start()
