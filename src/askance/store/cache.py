"""Short-lived JSON values, shared between processes. Losing them costs only time."""

import json
import sqlite3
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any

from askance.store.home import home

_SCHEMA = """
PRAGMA synchronous = OFF;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT, expires REAL);
CREATE INDEX IF NOT EXISTS by_expiry ON entries (expires);
"""
_LOCK_WAIT, _READ_WAIT = 0.25, 0.02
_BACKOFF = 5.0  # Seconds to leave a failing file alone, so that waits for its lock cannot add up.


class Cache:
    """Never raises on account of its file: while that fails, entries are kept in memory."""

    def __init__(self) -> None:
        self.path = home() / "cache.sqlite"
        self._memory = sqlite3.connect(":memory:", check_same_thread=False)
        self._lock = threading.Lock()
        self._retry_at = 0.0
        self._reader: tuple[int, sqlite3.Connection] | None = None  # With the file's inode.

    def __del__(self) -> None:
        self._memory.close()
        self._close_reader()

    def get(self, key: str) -> Any:
        """The value, or None if it is absent or has expired."""
        rows = self._execute(
            "SELECT value FROM entries WHERE key = ? AND expires > ?", key, time.time()
        )
        try:
            return json.loads(rows[0][0]) if rows else None
        except (TypeError, ValueError):
            return None

    def get_many(self, keys: Sequence[str]) -> list[Any]:
        """As `get` for each key. It is quick, and never makes the file."""
        statement = (
            "SELECT key, value FROM entries WHERE key IN (SELECT value FROM json_each(?)) "
            "AND expires > ? AND json_valid(value)"
        )
        found = dict(self._read(statement, json.dumps(keys), time.time()))
        return [json.loads(found[key]) if key in found else None for key in keys]

    def put(self, key: str, value: Any, lifetime: float) -> None:
        """Keep a value for `lifetime` seconds, and erase whatever has expired."""
        now = time.time()
        self._execute("DELETE FROM entries WHERE expires <= ?", now)
        self._execute(
            "REPLACE INTO entries VALUES (?, ?, ?)", key, json.dumps(value), now + lifetime
        )

    def _read(self, statement: str, *parameters: object) -> list[Any]:
        """Through a connection that stays open: opening one costs far more than the query."""
        with self._lock, suppress(OSError, sqlite3.Error):
            inode = self.path.stat().st_ino  # It changes if the file is deleted and made again.
            if not self._reader or self._reader[0] != inode:
                self._close_reader()
                uri = f"{self.path.absolute().as_uri()}?mode=ro"
                reader = sqlite3.connect(uri, _READ_WAIT, uri=True, check_same_thread=False)
                self._reader = inode, reader
            return self._reader[1].execute(statement, parameters).fetchall()
        return []

    def _close_reader(self) -> None:
        if self._reader:
            self._reader[1].close()
        self._reader = None

    def _execute(self, statement: str, *parameters: object) -> list[Any]:
        with self._lock:
            if time.monotonic() >= self._retry_at:
                try:
                    with closing(self._connect()) as database:
                        return _run(database, statement, parameters)
                except (OSError, sqlite3.OperationalError):  # Locked, full or unwritable.
                    self._retry_at = time.monotonic() + _BACKOFF
                except sqlite3.DatabaseError:  # Damaged: the next use starts afresh.
                    with suppress(OSError):
                        self.path.unlink()
            return _run(self._memory, statement, parameters)

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.touch(mode=0o600)  # It amounts to a browsing history.
        return sqlite3.connect(self.path, timeout=_LOCK_WAIT)


def _run(database: sqlite3.Connection, statement: str, parameters: tuple[object, ...]) -> list[Any]:
    database.executescript(_SCHEMA)
    with database:
        return database.execute(statement, parameters).fetchall()
