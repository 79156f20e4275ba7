import gzip
import io
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from sqlalchemy import delete, func, select, update

from askance.community import upload_checking, uploads
from askance.community.upload_checking import check_next_part
from askance.community.upload_reading import MOST_ROWS, Sheet, read_sheet
from askance.errors import AskanceError, Conflict, NotFound
from askance.sites import Checker
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.uploads import Upload, UploadPart
from tests.serving import add_account


def read(data, column=""):
    return read_sheet("sites", data, column, {})


def parquet(column, **options):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"url": column}), file, **options)
    return file.getvalue()


def test_every_format_gives_the_same_rows():
    book, workbook = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["URL"])
    book.active.append(["a.example"])
    book.save(workbook)
    for data in (
        b"a.example\n",
        gzip.compress("url\r\na.example\r\n".encode("utf-16")),
        b'{"domain": "a.example"}',
        workbook.getvalue(),
        parquet(["a.example"]),
    ):
        assert read(data).records == [{"text": "a.example", "known": {}, "id": None}]


def test_a_named_column_ids_and_facts():
    data = f"id,Shop,created,employees\n7,a.example,{date(2020, 1, 31)},3\n".encode()
    *sheet, [notice], columns = read_sheet("sites", data, "shop", {"created": "date"})
    record = {"text": "a.example", "known": {"created": "2020-01-31"}, "id": "7"}
    record["kept"] = {"created": "2020-01-31", "employees": "3"}
    assert sheet == [[record], True, ["created"]] and columns == ["created", "employees"]
    assert notice.startswith("Passed over: employees.")


def test_the_limit_of_rows_is_exact():
    assert len(read(b"a.example\n" * MOST_ROWS).records) == MOST_ROWS
    with pytest.raises(AskanceError, match="over 10,000 rows"):
        read(gzip.compress(b"a.example\n" * (MOST_ROWS + 1)))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"url\n", "no rows"),
        (b"%PDF-1.7", "PDF"),
        (gzip.compress(b"a.example\n" * 99)[:-9], "damaged"),
        (gzip.compress(b"\n" * 2**20) * 101, "unpacks to over 100 MiB"),
        (b"1700000000.000 5 10.0.0.1 TCP_MISS/200 9 GET http://a.example/ - DIRECT/- -\n", "log"),
    ],
    ids=["empty", "header", "pdf", "cut", "blank lines", "squid"],
)
def test_unusable_files_are_refused(data, message):
    with pytest.raises(AskanceError, match=message):
        read(data)


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_a_small_file_that_stands_for_gigabytes_is_refused():
    column = pyarrow.DictionaryArray.from_arrays([0] * 1000, ["a" * 2**21])
    data = parquet(column, compression="zstd", store_schema=False, dictionary_pagesize_limit=2**23)
    assert len(data) < 2**16
    with pytest.raises(AskanceError, match=r"too large|damaged|1,000 times"):
        read(data)


def test_an_overlong_row_spoils_only_itself():
    long, short = read(b"url\na.example/" + b"x" * 5000 + b"\nb.example\n").records
    assert "4,000 characters" in long["error"] and short["text"] == "b.example"


@pytest.fixture(scope="module")
def check_all(knowledge):
    return Checker("offline").check_all


def add(database, name, count):
    records = [{"text": f"{name}{n}.example", "known": {}, "id": n} for n in range(count)]
    with database.transaction() as db:
        owner = add_account(db, name)
        return owner, uploads.add(db, owner, "sites", Sheet(records, True, [], []))


def dies(queries):
    raise SystemExit


def test_workers_share_a_list_and_check_each_row_once(database, db, check_all):
    _, upload = add(database, "ann", 260)
    seen = []

    def counting(queries):
        seen.extend(query.id for query in queries)
        return check_all(queries)

    def work(_):
        while check_next_part(database, counting):
            pass

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert sorted(seen) == [row["id"] for row in uploads.results(db, upload)] == list(range(260))


def test_a_dead_workers_part_goes_to_another(database, db, check_all):
    _, upload = add(database, "ann", 30)
    with pytest.raises(SystemExit):
        check_next_part(database, dies)
    assert check_next_part(database, check_all) and not check_next_part(database, check_all)
    assert uploads.outcomes(db, upload).total() == 5
    with pytest.raises(Conflict):
        uploads.as_csv(db, upload)
    with database.transaction() as later:
        later.execute(update(UploadPart).values(free_from=now()))
    assert check_next_part(database, check_all)
    assert len(uploads.as_csv(db, upload).splitlines()) == 31


def test_a_part_that_kills_every_worker_is_given_up(database, db, monkeypatch):
    monkeypatch.setattr(upload_checking, "HELD_FOR", timedelta())
    _, upload = add(database, "ann", 2)
    for _ in range(upload_checking.MOST_TRIES):
        with pytest.raises(SystemExit):
            check_next_part(database, dies)
    assert check_next_part(database, dies)
    assert uploads.outcomes(db, upload) == {"error": 2}


def test_a_short_list_does_not_wait_for_a_long_one(database, db, check_all):
    add(database, "ann", 200)
    _, short = add(database, "bob", 3)
    for _ in range(2):
        check_next_part(database, check_all)
    assert uploads.outcomes(db, short).total() == 3


def test_lists_go_when_they_expire_or_their_owner_does(database, db):
    (ann, old), (bob, _), _ = (add(database, name, 1) for name in ("ann", "bob", "cat"))
    db.execute(update(Upload).filter_by(id=old.id).values(expires=now()))
    with pytest.raises(NotFound):
        uploads.get(db, ann, old.id)
    uploads.remove_expired(db)
    db.execute(delete(Account).filter_by(id=bob.id))
    assert db.scalar(select(func.count()).select_from(UploadPart)) == 1


def test_only_so_many_lists_are_kept(db):
    owner, sheet = add_account(db, "ann"), Sheet([{"text": "a.example"}], False, [], [])
    for _ in range(uploads.MOST_KEPT):
        uploads.add(db, owner, "sites", sheet)
    with pytest.raises(AskanceError, match="Delete one first"):
        uploads.add(db, owner, "sites", sheet)
