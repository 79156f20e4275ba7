import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from askance.errors import AskanceError
from askance.store.database import Database
from askance.store.tables import Table
from askance.store.tables.accounts import Account
from tests.postgres import free_port


def test_the_migrations_give_the_tables_that_the_code_expects(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []


def test_several_processes_may_be_the_first_to_open_it(database_url):
    program = "import sys; from askance.store.database import Database; Database(sys.argv[1])"
    processes = [subprocess.Popen([sys.executable, "-c", program, database_url]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]


def test_a_time_keeps_its_instant(database):
    moment = datetime(2026, 3, 1, 9, 30, tzinfo=timezone(timedelta(hours=9)))
    with database.transaction() as db:
        db.add(Account(name="ada", created=moment))
    with database.session() as db:
        assert db.get(Account, 1).created == moment


def test_a_newer_schema_is_refused(database, database_url):
    with database.transaction() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(AskanceError, match=r"9999\. Upgrade Askance"):
        Database(database_url)


def test_another_programs_file_is_left_as_it_was(tmp_path):
    theirs, letter = tmp_path / "theirs.db", tmp_path / "letter.txt"
    with closing(sqlite3.connect(theirs)) as connection:
        connection.execute("CREATE TABLE notes (x)")
    letter.write_text("Dear reader, " * 100)
    for path, cause in [(theirs, "another program's tables"), (letter, "not a database")]:
        before = path.read_bytes()
        with pytest.raises(AskanceError, match=cause):
            Database(path)
        assert path.read_bytes() == before


def test_only_its_owner_can_read_a_new_file(tmp_path):
    Database(tmp_path / "new.db").close()
    assert (tmp_path / "new.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "url",
    [
        "postgres://ada:hunter2@127.0.0.1:{port}/x",
        "postgresql://127.0.0.1:{port}/x?password=hunter2",
        "mysql://ada:hunter2@127.0.0.1/x",
        "postgresql://ada:hunter2@127.0.0.1:port/x",
    ],
)
def test_an_error_never_shows_the_password(url):
    with pytest.raises(AskanceError) as raised:
        Database(url.format(port=free_port()))
    assert "hunter2" not in str(raised.value)
