"""A list's index: an SQLite file that is written once and then only read."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from askance.errors import AskanceError

# Rises when the same content would give other entries, so that an update reads it anew.
EDITION = 3


class Layout(NamedTuple):
    """The columns of the table `entries`. Of rows with one key, the `best` is kept."""

    key: str
    values: str
    best: str


class Index:
    def __init__(self, name: str, path: Path) -> None:
        self._name, self._lock = name, Lock()
        with self._reading():
            self._database = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
            )
            self._database.execute("SELECT 1 FROM entries LIMIT 1")
            [(edition,)] = self._database.execute("PRAGMA user_version")
        self.is_outdated: bool = edition < EDITION

    def __del__(self) -> None:
        if hasattr(self, "_database"):
            self._database.close()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock, self._reading():
            return self._database.execute(sql, parameters).fetchall()

    def rows(self) -> Iterator[Any]:
        with self._reading():
            yield from self._database.execute("SELECT * FROM entries")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Damage shows only when the page that it struck is read."""
        try:
            yield
        except sqlite3.Error:
            raise damaged(self._name) from None


def is_sound(path: Path) -> bool:
    try:
        return Index("", path).query("PRAGMA quick_check(1)") == [("ok",)]
    except AskanceError:
        return False


def damaged(name: str) -> AskanceError:
    return AskanceError(
        f"The index of the list {name} is missing or damaged. "
        f"To build it again: askance lists update {name}"
    )


def build(path: Path, layout: Layout, rows: Iterable[Sequence[object]]) -> int:
    """Write an index and count its entries. SQLite sorts them on disk, so memory stays flat."""
    columns = f"{layout.key}, {layout.values}"
    marks = ", ".join("?" * len(columns.split(",")))
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(f"""
                PRAGMA journal_mode = OFF;
                PRAGMA user_version = {EDITION};
                PRAGMA cache_size = -131072;
                CREATE TEMP TABLE unsorted ({columns});
                CREATE TABLE entries ({columns}, PRIMARY KEY ({layout.key})) WITHOUT ROWID;
            """)
            database.executemany(f"INSERT INTO unsorted VALUES ({marks})", rows)
            return database.execute(
                "INSERT OR IGNORE INTO entries "
                f"SELECT * FROM unsorted ORDER BY {layout.key}, {layout.best}"
            ).rowcount
    except sqlite3.Error as error:
        raise AskanceError(f"its index could not be written ({error}).") from error
