"""Alembic owns the schema. Its scripts are in `versions/`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy import Connection, Engine, inspect

from askance.errors import AskanceError

_LOCK = 0x61736B61  # Any number will do, if every worker uses the same.


def configuration(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def known_revisions() -> list[str]:
    """The newest first."""
    return [each.revision for each in ScriptDirectory.from_config(configuration()).walk_revisions()]


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def upgrade(engine: Engine, target: str | None = None) -> None:
    """All steps or none, and one process at a time."""
    known = known_revisions()
    with engine.connect() as connection:
        if not _is_behind(connection, known):
            return
    with _alone(engine) as connection:
        if _is_behind(connection, known):
            command.upgrade(configuration(connection), target or known[0])


def _is_behind(connection: Connection, known: list[str]) -> bool:
    revision = revision_of(connection)
    if revision is None and inspect(connection).get_table_names() and not revision_of(connection):
        raise AskanceError("The database holds another program's tables. Name an empty one.")
    if revision and revision not in known:
        raise AskanceError(f"The database has the unknown schema {revision}. Upgrade Askance.")
    return revision != known[0]


@contextmanager
def _alone(engine: Engine) -> Iterator[Connection]:
    with engine.connect() as connection:
        if engine.dialect.name == "postgresql":
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
            yield connection
            connection.commit()
            return
        # A change of journal mode does not wait for SQLite's own lock.
        with FileLock(f"{engine.url.database}.lock"):
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # SQLite alters a table by making it anew, which must not cascade to other tables.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.detach()
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()
