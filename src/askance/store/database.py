"""The database: SQLite in Askance's home unless a PostgreSQL URL is given.

Both behave alike here. A read sees what is committed, and the first write takes the lock.
"""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event, inspect, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError
from sqlalchemy.orm import Session, sessionmaker

from askance.errors import AskanceError, missing_extra
from askance.store import migrations
from askance.store.home import DATABASE, home
from askance.store.tables import Table

CONNECTIONS = 8  # Kept open by each worker. As many again are opened when they are needed.
_SECONDS_FOR_LOCK = 30


class Database:
    """Opening one creates its tables, or brings them up to date."""

    def __init__(self, place: str | Path | None = None, *, must_exist: bool = False) -> None:
        url = _url(place or home() / DATABASE)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        shown = url.set(drivername="postgresql", query={})  # As text, it hides the password.
        self.name = str(url.database if self.is_sqlite else shown)
        if must_exist and self.is_sqlite and _is_blank(Path(self.name)):
            raise AskanceError(
                f"There is no database {self.name}. Name one with --database, or make one with"
                " `askance watch scan --record` or `askance serve`."
            )
        self.engine = _sqlite(url) if self.is_sqlite else _postgresql(url)
        self._sessions = sessionmaker(self.engine, expire_on_commit=False)
        try:
            if must_exist and not inspect(self.engine).get_table_names():
                self.close()
                raise AskanceError(
                    f"The database {self.name} is empty. Name Askance's with --database."
                )
            migrations.upgrade(self.engine)
        except DatabaseError as error:
            self.close()
            message = f"Cannot open the database {self.name}: {cause_of(error)}"
            raise AskanceError(message) from error

    def transaction(self) -> AbstractContextManager[Session]:
        """A session that commits when its block ends, and rolls back on an error."""
        return self._sessions.begin()

    def session(self) -> Session:
        return self._sessions()

    def close(self) -> None:
        self.engine.dispose()


def cause_of(error: BaseException) -> str:
    """In one line, and without the statement that failed."""
    return str(getattr(error, "orig", error)).strip().partition("\n")[0]


def upsert(db: Session, table: type[Table]) -> postgresql.Insert | sqlite.Insert:
    """An insert that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
    is_sqlite = db.get_bind().dialect.name == "sqlite"
    return sqlite.insert(table) if is_sqlite else postgresql.insert(table)


def _is_blank(path: Path) -> bool:
    """SQLite takes a file of one byte, or of none, for a new database."""
    return not path.exists() or (path.is_file() and path.stat().st_size <= 1)


def _url(place: str | Path) -> URL:
    if "://" not in str(place):
        return URL.create("sqlite", database=str(Path(place).expanduser()))
    try:
        url = make_url(str(place))
    except (ArgumentError, ValueError):
        raise AskanceError("The database's URL cannot be read.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url
    raise AskanceError("The database must be a file, or a URL such as postgresql://user@host/name.")


def _sqlite(url: URL) -> Engine:
    path = Path(str(url.database))
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # It holds private notes and password hashes.
    engine = create_engine(
        url,
        pool_size=CONNECTIONS,
        max_overflow=-1,
        hide_parameters=True,
        connect_args={"isolation_level": "IMMEDIATE", "timeout": _SECONDS_FOR_LOCK},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    try:
        return create_engine(
            url,
            pool_size=CONNECTIONS,
            max_overflow=CONNECTIONS + 4,
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"connect_timeout": 10},
        )
    except ImportError:
        raise missing_extra("PostgreSQL", "postgres") from None
