"""Checks, kept off the event loop and out of the threads and transactions that other routes use."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from fastapi import Request
from sqlalchemy import Connection, Engine, bindparam, select
from sqlalchemy.exc import SQLAlchemyError

from askance.community.scorer import Checked, Scorer
from askance.server.access import client_of
from askance.store.tables.notes import Site

ONLINE_THREADS, OFFLINE_THREADS = 32, 2  # Look-ups wait. Offline, more would only crowd the loop.
_Result = TypeVar("_Result")


class _Revisions:
    """Reads them for one thread, in one round trip. The pool would add a ping and a transaction."""

    _QUERY = select(Site.name, Site.revision).where(Site.name.in_(bindparam("s", expanding=True)))

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Connection | None = None

    def read(self, subjects: set[str]) -> dict[str, int]:
        if self._connection:
            with suppress(SQLAlchemyError):  # The database may have restarted since.
                return self._read(self._connection, subjects)
            self.close()
        self._connection = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        return self._read(self._connection, subjects)

    def close(self) -> None:
        if connection := self._connection:
            self._connection = None
            connection.invalidate()  # So that the pool never lends it out with this setting.
            connection.close()

    def _read(self, connection: Connection, subjects: set[str]) -> dict[str, int]:
        return dict(connection.execute(self._QUERY, {"s": list(subjects)}).all())


class Checks:
    """A kept check is good only if no worker has changed the site since. Requests that arrive
    together share one query for that, which begins after the last of them arrived."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._threads = ThreadPoolExecutor(
            ONLINE_THREADS if scorer.checker.is_online else OFFLINE_THREADS
        )
        self._reader, self._turn = ThreadPoolExecutor(1), asyncio.Lock()
        self._revisions = _Revisions(scorer.database.engine)
        self._next: tuple[set[str], asyncio.Task[dict[str, int]]] | None = None

    async def check(self, text: str, client: str) -> Checked:
        kept = self._scorer.kept(text)
        if kept and kept.revision == await self._revision(kept.subject):
            return kept
        return await self.in_thread(lambda: self._scorer.checked(text, client))

    async def in_thread(self, work: Callable[[], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._reader.submit(self._revisions.close)
        self._reader.shutdown(wait=False)

    async def _revision(self, subject: str) -> int | None:
        if not self._next:
            wanted: set[str] = set()
            self._next = wanted, asyncio.create_task(self._read(wanted))
        wanted, reading = self._next
        wanted.add(subject)
        return (await asyncio.shield(reading)).get(subject)

    async def _read(self, subjects: set[str]) -> dict[str, int]:
        async with self._turn:
            self._next = None
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._reader, self._revisions.read, subjects)


def checks_of(request: Request) -> Checks:
    checks: Checks = request.app.state.checks
    return checks


async def check(request: Request, text: str) -> Checked:
    """Await it before a `Db` is opened: in a dependency that comes first, for a page."""
    return await checks_of(request).check(text, client_of(request))
