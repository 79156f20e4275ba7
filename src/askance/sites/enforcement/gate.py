"""Deciding which requests to block. Whatever goes wrong, they pass."""

import time
from collections import OrderedDict
from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

from askance.errors import AskanceError
from askance.sites.checker import Checker
from askance.sites.enforcement.requests import check_requests, list_failure, reason
from askance.sites.report import Report, Verdict
from askance.sites.scoring.visitors import for_visitors

REMEMBER_SECONDS, RETRY_SECONDS = 60, 30
MOST_REMEMBERED, LONGEST_REMEMBERED = 50_000, 500


class Block(NamedTuple):
    site: str
    verdict: Verdict
    reason: str


class Gate:
    """Blocks the `blocked` verdicts. `load` builds the checker, and is retried if it fails.

    `edition` tells of changes in what the checker knows, other than in its lists.
    """

    def __init__(
        self,
        load: Callable[[], Checker],
        blocked: Set[Verdict],
        warn: Callable[[str], None],
        clock: Callable[[], float] = time.monotonic,
        edition: Callable[[], object] = lambda: None,
    ) -> None:
        self._edition = edition
        self._load, self._blocked, self._warn, self._clock = load, blocked, warn, clock
        self._checker: Checker | None = None
        self._next_load = self._next_warning = clock()
        self._version: object = None
        # Each address's decision and when it lapses, oldest first.
        self._recent: OrderedDict[str, tuple[Block | None, float]] = OrderedDict()
        self.decide([])  # Load now, before anyone waits.

    def decide(self, addresses: Sequence[str]) -> list[Block | None]:
        """For each address, why it is blocked, or None."""
        try:
            if checker := self._ready_checker():
                return self._decide(checker, addresses)
        except Exception as error:
            self._checker, self._next_load = None, self._clock() + RETRY_SECONDS
            self._warn(f"Every request passes, until a retry works: {_worded(error)}")
        return [None] * len(addresses)

    def _ready_checker(self) -> Checker | None:
        if self._checker is None and self._clock() >= self._next_load:
            self._checker = self._load()
        return self._checker

    def _decide(self, checker: Checker, addresses: Sequence[str]) -> list[Block | None]:
        recent, now = self._recent, self._clock()
        if (version := (checker.version(), self._edition())) != self._version:
            self._version = version
            recent.clear()
        decided = {}
        for address in addresses:
            if (known := recent.get(address)) and now < known[1]:
                decided[address] = known[0]
        if new := [address for address in dict.fromkeys(addresses) if address not in decided]:
            for address, block in zip(new, self._judge(checker, new), strict=True):
                decided[address] = block
                if len(address) <= LONGEST_REMEMBERED:
                    recent[address] = block, now + REMEMBER_SECONDS
                    recent.move_to_end(address)
            while len(recent) > MOST_REMEMBERED:
                recent.popitem(last=False)
        return [decided[address] for address in addresses]

    def _judge(self, checker: Checker, addresses: Sequence[str]) -> list[Block | None]:
        """An address that breaks the checker passes, and takes no other with it."""
        try:
            results = check_requests(checker, addresses)
        except Exception as error:
            if len(addresses) > 1:
                return [self._judge(checker, [address])[0] for address in addresses]
            self._warn_sparingly(f"A request passes unchecked: {_worded(error)}")
            return [None]
        if trouble := next(filter(None, map(list_failure, results)), None):
            self._warn_sparingly(trouble)
        return [
            Block(result.site, result.verdict, reason(for_visitors(result)))
            if isinstance(result, Report) and result.verdict in self._blocked
            else None
            for result in results
        ]

    def _warn_sparingly(self, message: str) -> None:
        if self._clock() >= self._next_warning:
            self._next_warning = self._clock() + RETRY_SECONDS
            self._warn(message)


def _worded(error: Exception) -> str:
    return str(error) if isinstance(error, AskanceError) else f"{type(error).__name__}: {error}"
