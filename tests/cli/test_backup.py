import resource
import zipfile
from contextlib import closing

import httpx
import pytest
from sqlalchemy import delete
from typer.testing import CliRunner

from askance.cli import app
from askance.errors import AskanceError
from askance.store import backup
from askance.store.database import Database
from askance.store.tables import Table
from askance.store.tables.accounts import Account
from tests.serving import add_account, bearer, served, sqlite_only


def all_rows(database):
    with database.engine.connect() as connection:
        return {
            name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in Table.metadata.tables.items()
            if name != "rate_windows"
        }


def test_a_running_service_moves_to_the_other_kind_of_database(
    askance, database, database_url, new_postgresql, tmp_path, knowledge, askance_home
):
    old, new = ({"ASKANCE_HOME": str(tmp_path / name)} for name in ("old", "new"))
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "knowledge").symlink_to(askance_home / "knowledge")
    (tmp_path / "bad.txt").write_text("listed-shop.example\n")
    askance("lists", "add", "ours", "bad.txt", env=old)
    other = new_postgresql() if database.is_sqlite else str(tmp_path / "other.db")
    ada = bearer(database, "ada")
    note = {"site": "boots.example", "text": "They took my money and never shipped. ✓"}
    with served(database_url, env=old) as server:
        httpx.post(f"{server.url}/api/v1/notes", json=note, headers=ada).raise_for_status()
        assert "1 notes" in askance("backup", "b.zip", "--database", database_url, env=old).stderr
    askance("restore", "b.zip", "--database", other, env=new)

    assert (tmp_path / "b.zip").stat().st_mode & 0o077 == 0
    with closing(Database(other)) as restored:
        for table in ("accounts", "credentials", "notes"):
            assert all_rows(restored)[table] == all_rows(database)[table] != []
    with served(other, env=new) as server:
        api = f"{server.url}/api/v1"
        assert httpx.post(f"{api}/notes", json=note | {"text": "Hm"}, headers=ada).json()["id"] == 2
        assert httpx.get(f"{api}/check?site=listed-shop.example").json()["verdict"] == "likely-scam"
        assert httpx.get(f"{api}/check?site=boots.example").json()["concepts"]


@pytest.fixture
def saved(database, tmp_path):
    with database.transaction() as db:
        add_account(db, "ada")
        add_account(db, "gone")
        db.execute(delete(Account).where(Account.name == "gone"))
    backup.back_up(database, tmp_path / "b.zip")
    return tmp_path / "b.zip"


def test_a_deleted_rows_id_is_not_given_out_again(saved, new_postgresql, tmp_path):
    for url in (new_postgresql(), tmp_path / "other.db"):
        backup.restore(saved, url)
        with closing(Database(url)) as restored, restored.transaction() as db:
            assert add_account(db, "bo").id == 3


def test_a_database_in_use_is_not_overwritten(saved, database, database_url):
    before = all_rows(database)
    with pytest.raises(AskanceError, match="is not empty"):
        backup.restore(saved, database_url)
    assert all_rows(database) == before


@sqlite_only
@pytest.mark.parametrize("name", ["note-answers.jsonl", "watch.key"])
def test_another_services_files_stop_a_restore(name, database, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path))
    with database.transaction() as db:
        add_account(db, "ada")
    (tmp_path / name).write_text("ours")
    backup.back_up(database, tmp_path / "b.zip")
    (tmp_path / name).write_text("else")
    with closing(Database(tmp_path / "other.db")) as other:
        with pytest.raises(AskanceError, match=f"{name} is not from this backup"):
            backup.restore(tmp_path / "b.zip", other.name)
        assert (tmp_path / name).read_text() == "else" and not all_rows(other)["accounts"]
        (tmp_path / name).write_text("ours")
        assert not backup.restore(tmp_path / "b.zip", other.name).left_alone


@sqlite_only
def test_damaged_and_newer_backups_are_refused(saved, tmp_path):
    saved.write_bytes(saved.read_bytes()[:-200])
    with pytest.raises(AskanceError, match="damaged"):
        backup.restore(saved, tmp_path / "new.db")
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("backup.json", '{"format": 2}')
    with pytest.raises(AskanceError, match="newer format 2"):
        backup.restore(saved, tmp_path / "new.db")
    assert not list(tmp_path.glob("new.db*"))


@sqlite_only
@pytest.mark.parametrize("room", [10, 2**20], ids=["for the tables", "for the rows"])
def test_a_backup_that_has_no_room_names_its_file(database, tmp_path, room):
    with database.transaction() as db:
        add_account(db, "ada").password_hash = "x" * 2 * room
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        with pytest.raises(AskanceError, match=r"to \S+b\.zip: disk I/O error$"):
            backup.back_up(database, tmp_path / "b.zip")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert all(path.name.startswith("askance.db") for path in tmp_path.iterdir())


@sqlite_only
def test_a_backup_into_a_missing_folder_names_its_file(database, tmp_path):
    with pytest.raises(AskanceError, match=r"Cannot write \S+b\.zip: there is no folder"):
        backup.back_up(database, tmp_path / "typo" / "b.zip")


@pytest.mark.parametrize("content", [b"", b"\n"])
def test_a_blank_file_is_no_database_to_save(content, tmp_path):
    (blank := tmp_path / "blank.db").write_bytes(content)
    done = CliRunner().invoke(app, ["backup", str(tmp_path / "b.zip"), "--database", str(blank)])
    assert "no database" in str(done.exception)
    assert list(tmp_path.iterdir()) == [blank] and blank.read_bytes() == content


def test_a_mistyped_name_neither_saves_nothing_nor_overwrites(askance, tmp_path):
    assert "no database" in askance("backup", "b.zip", "--database", "typo.db", status=2).stderr
    Database(tmp_path / "real.db").close()
    assert "overwrite" in askance("backup", "real.db", "--database", "real.db", status=2).stderr


def test_an_empty_database_is_not_backed_up_or_given_tables(askance, new_postgresql, saved):
    before, empty = saved.read_bytes(), new_postgresql()
    for _ in range(2):
        assert "is empty" in askance("backup", saved, "--database", empty, status=2).stderr
    assert saved.read_bytes() == before


@sqlite_only
def test_another_zip_archive_is_not_overwritten(askance, database, database_url, tmp_path):
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("cat.jpg", "made up")
    refused = askance("backup", "photos.zip", "--database", database_url, status=2)
    assert "is not a backup" in refused.stderr
