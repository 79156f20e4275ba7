"""Copying every row from one database to another, of either kind."""

import sqlalchemy as sql

from askance.errors import AskanceError
from askance.store.database import Database
from askance.store.tables import Table
from askance.store.tables.accounts import RateWindow
from askance.store.tables.receipts import Receipt

_ROWS_AT_ONCE = 2000
_SHORT_LIVED = RateWindow.__table__, Receipt.__table__


def copy_database(source: Database, target: Database) -> dict[str, int]:
    """All rows as they stood at one moment, or none. Gives the count for each table."""
    tables = [each for each in Table.metadata.sorted_tables if each not in _SHORT_LIVED]
    counts = dict.fromkeys((table.name for table in tables), 0)
    with source.engine.connect() as reading, target.engine.begin() as writing:
        if any(writing.execute(table.select().limit(1)).first() for table in tables):
            raise AskanceError(f"The database {target.name} is not empty. Name an empty one.")
        reading.exec_driver_sql(
            "BEGIN" if source.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        )
        for table in tables:
            query = table.select().order_by(*table.primary_key)
            rows = reading.execute(query.execution_options(yield_per=_ROWS_AT_ONCE))
            for batch in rows.mappings().partitions():
                writing.execute(table.insert(), [dict(row) for row in batch])
                counts[table.name] += len(batch)
            if table.autoincrement_column is not None:
                _go_on_from(writing, table, _last_id(reading, table))
    return counts


def _last_id(connection: sql.Connection, table: sql.Table) -> int:
    """The highest id that was ever given out, even if its row is gone."""
    query = (
        "SELECT seq FROM sqlite_sequence WHERE name = :table"
        if connection.dialect.name == "sqlite"
        else "SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, 'id')::regclass)"
    )
    given = connection.scalar(sql.text(query), {"table": table.name})
    return int(max(given or 0, connection.scalar(sql.select(sql.func.max(table.c.id))) or 0))


def _go_on_from(connection: sql.Connection, table: sql.Table, last: int) -> None:
    queries = (
        [
            "DELETE FROM sqlite_sequence WHERE name = :table",
            "INSERT INTO sqlite_sequence VALUES (:table, :last)",
        ]
        if connection.dialect.name == "sqlite"
        else ["SELECT setval(pg_get_serial_sequence(:table, 'id'), greatest(:last, 1), :last > 0)"]
    )
    for query in queries:
        connection.execute(sql.text(query), {"table": table.name, "last": last})
