import bz2
import csv
import gzip
import io
import json
import lzma
import os
import random
import sys
from datetime import date

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from xopen import xopen

from askance.errors import AskanceError, AskanceWarning
from askance.files import workbooks
from askance.files.rows import LONGEST_ROW
from askance.files.tables import Row, open_table
from tests.memory import peak_memory

RECORDS = [{"domain": "a.com", "text": 'Café, "très" bon'}, {"domain": "b.org", "text": "x;y|z"}]
GRID = [["Domain", "Text"], *(list(record.values()) for record in RECORDS)]
SITES = {"expect": ["domain", "url"], "plain": "url"}


def as_csv(grid, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(grid)
    return text.getvalue()


def as_xlsx(*sheets):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for grid in sheets:
        sheet = workbook.create_sheet()
        for row in grid:
            sheet.append(row)
    workbook.save(file)
    return file.getvalue()


def as_parquet(table):
    file = io.BytesIO()
    pyarrow.parquet.write_table(table, file)
    return file.getvalue()


FORMS = {
    "csv": as_csv(GRID).encode(),
    "tsv": as_csv(GRID, delimiter="\t").encode(),
    "semicolons": as_csv(GRID, delimiter=";").encode("cp1252"),
    "pipes": as_csv(GRID, delimiter="|", lineterminator="\r").encode(),
    "utf-16": as_csv(GRID, delimiter="\t").encode("utf-16"),
    "quoted": as_csv(GRID, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "sep-line": ("sep=:\n" + as_csv(GRID, delimiter=":")).encode(),
    "titles": as_csv([["Domain"], ["Made", "today"], [], *GRID, ["", ""]]).encode(),
    "comments": ("# A feed\n# " + as_csv(GRID) + "# End\n").encode(),
    "padded": as_csv([[*row, ""] for row in GRID]).encode(),
    "joined": (as_csv(GRID[:2]) + as_csv(GRID[::2])).encode(),
    "jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "array": json.dumps(RECORDS, indent=2).encode(),
    "indented": "\n".join(json.dumps(each, indent=2) for each in RECORDS).encode(),
    "xlsx": as_xlsx([["Read me"]], [["Report"], [], *GRID]),
    "parquet": as_parquet(pyarrow.Table.from_pylist(RECORDS)),
}


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(opened, form, compress):
    with opened(compress(FORMS[form]), **SITES) as table:
        assert table.columns == ["domain", "text"]
        assert [row.error or row.cells for row in table] == RECORDS
        assert table.progress() == 1


def test_zstandard(tmp_path, cells):
    with xopen(tmp_path / "t.zst", "wb") as file:
        file.write(FORMS["csv"])
    assert cells((tmp_path / "t.zst").read_bytes()) == RECORDS


@pytest.mark.parametrize("form", ["csv", "jsonl", "xlsx", "parquet"])
def test_standard_input_may_be_a_pipe(monkeypatch, form):
    reading, writing = os.pipe()
    os.write(writing, FORMS[form])
    os.close(writing)
    with os.fdopen(reading) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        with open_table("-", **SITES) as table:
            assert [row.cells for row in table] == RECORDS


def test_columns_are_normalised_and_distinct(opened):
    with opened(",TLS Issuer, Sign-Up ,a,a\n0,x,,007,2\n") as table:
        assert table.require("url", "tls-issuer") == "tls_issuer"
        assert list(table) == [Row(2, {"column_1": "0", "tls_issuer": "x", "a": "007", "a_5": "2"})]
        with pytest.raises(AskanceError, match=r"'domain' or 'url'.*'tls_issuer', 'sign_up'"):
            table.require("domain", "url")


def test_typed_formats_keep_their_types(rows, cells):
    assert cells('{"ID": 7, "ok": false, "a": null, "b": " ", "c": NaN}') == [
        {"id": 7, "ok": False}
    ]
    (row,) = rows(as_xlsx([[], [None, "id", "day"], [None, 7.0, date(2023, 8, 20)]]))
    assert row == Row(3, {"id": 7, "day": date(2023, 8, 20)})
    assert type(row.cells["id"]) is int
    nanoseconds = pyarrow.array([1692525600_000000001], pyarrow.timestamp("ns"))
    assert cells(as_parquet(pyarrow.table({"t": nanoseconds})))[0]["t"].date() == date(2023, 8, 20)


def test_a_late_json_key_arrives(cells):
    assert cells('{"a": 1}\n' * 6000 + '{"Late Key": 2}')[-1] == {"late_key": 2}


def test_a_long_json_array_is_read_across_chunks(cells):
    records = [{"id": n, "text": "é]" * (n % 50 + 1)} for n in range(5000)]
    assert cells(json.dumps(records)) == records


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("a.com", ["a.com"]),
        ("# mine, new\n\na.com # why, oh why\nb.org/#top\n", ["a.com", "b.org/#top"]),
        ("http://a.com/x,y;z\nb.org/?q=1,2,\n", ["http://a.com/x,y;z", "b.org/?q=1,2,"]),
        ('URL\n"http://a.com/x,y"\n# note\nb.org/1,2\n', ["http://a.com/x,y", "b.org/1,2"]),
        ("a.com,,\nb.org,,\n", ["a.com", "b.org"]),
        ("a.com\ndomain\nb.org\n", ["a.com", "domain", "b.org"]),
        ('["a.com", "b.org"]', ["a.com", "b.org"]),
        (as_xlsx([[None, "a.com"], [None, "b.org"]]), ["a.com", "b.org"]),
    ],
    ids=range(8),
)
def test_plain_lists(cells, text, items):
    assert cells(text, **SITES) == [{"url": item} for item in items]


@pytest.mark.parametrize(
    "text",
    ["site;note\na.com;x\n", "1,a.com\n2,b.org\n", "indicator,type\nhttp://a.com/,url\n"],
)
def test_a_table_without_the_column_is_not_a_list(opened, text):
    with opened(text, **SITES) as table, pytest.raises(AskanceError, match="no column named"):
        table.require("domain", "url")


def test_one_column_keeps_its_commas(cells):
    found = cells('text\nslow, rude\n"two\nlines"\n#scam\n', expect=["text"])
    assert found == [{"text": "slow, rude"}, {"text": "two\nlines"}, {"text": "#scam"}]


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (b"2,b,extra", "3 cells but the header has 2"),
        (b'2,"never closed', "quote"),
        (b"2,\xff\xfe", "save it as UTF-8"),
    ],
)
@pytest.mark.parametrize("last", ["d", '"d"', '"d\nd"'])
def test_a_damaged_csv_row_spoils_only_itself(rows, damaged, cause, last):
    found = rows("id,text\n1,café\n".encode() + damaged + f"\n3,c\n4,{last}\n".encode())
    assert cause in found.pop(1).error
    assert found == [
        Row(2, {"id": "1", "text": "café"}),
        Row(4, {"id": "3", "text": "c"}),
        Row(5, {"id": "4", "text": last.strip('"')}),
    ]


def test_an_unclosed_quote_may_be_followed_by_blank_lines(cells):
    (error,) = cells('a,b\n1,"x\n\n\n')
    assert "quote" in error


def test_a_quote_closed_by_chance_is_reported(cells):
    assert "lines below" in cells('a,b,c\n1,"x,y\n2,x,y\n3,x,5"\n', expect=["a"])[0]


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        ('{"id": ', "not valid JSON"),
        ("7", "not a JSON object"),
        ('{"a":' * 101 + "1" + "}" * 101, "nested"),
        ('{"a":' + "[" * 100_000, "nested"),
    ],
    ids=range(4),
)
def test_a_damaged_json_line_spoils_only_itself(cells, damaged, cause):
    error, *rest = cells(damaged + '\n{"id": 2}\n{"id": 3}\n')
    assert cause in error
    assert rest == [{"id": 2}, {"id": 3}]


UNUSABLE = {
    "empty": (b" \n", "it is empty"),
    "empty sheet": (as_xlsx([]), "it is empty"),
    "gzip": (gzip.compress(FORMS["csv"])[:-9], "cut off"),
    "long gzip": (gzip.compress(b"a,b\n" + b"1,2\n" * 50_000)[:-9], "cut off"),
    "xlsx": (FORMS["xlsx"][:-99], "cut off"),
    "parquet": (FORMS["parquet"][:-9], "cut off"),
    "array": (FORMS["array"][:-1], "cut off"),
    "pdf": (b"%PDF-1.7", "a PDF"),
    "html": (b"<!DOCTYPE html>", "a web page"),
    "noise": (random.Random(1).randbytes(5000), "binary"),
    "long line": (gzip.compress(b"a" * (LONGEST_ROW + 1), 1), "line 1 is longer"),
    "wide": (b"a," * 30_000, "columns"),
    "far cell": (as_xlsx([["a"], *[[]] * 4000, {"XFD": 1}]), "stray cells"),
}


@pytest.mark.parametrize("case", UNUSABLE)
def test_unusable_files_are_refused_by_name(rows, case):
    data, cause = UNUSABLE[case]
    with pytest.raises(AskanceError, match=f"misnamed.*{cause}"):
        rows(data)


def test_missing_files_and_folders(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(AskanceError, match="Cannot read"), open_table(path):
            pass


def test_a_workbook_that_unpacks_too_far_is_refused(rows, monkeypatch):
    monkeypatch.setattr(workbooks, "LARGEST_EXPANSION", 1000)
    with pytest.raises(AskanceError, match="unpacks to over 1,000"):
        rows(FORMS["xlsx"])


def test_a_column_settles_its_date_order(opened):
    text = "uk,us,open\n01/02/2024,01/02/2024,01/02/2024\n13/02/2024,02/13/2024,N/A\n"
    with opened(text) as table:
        first, second = table
        assert table.date(first, "uk") == date(2024, 2, 1)
        assert table.date(first, "US") == date(2024, 1, 2)
        assert table.date(second, "open") is None
        with pytest.raises(AskanceError, match=r"line 2, column 'open'.*01/02/2024.*--date-order"):
            table.date(first, "open")
    with opened(text, date_order="mdy") as table:
        assert table.date(next(iter(table)), "open") == date(2024, 1, 2)


def test_a_column_settles_its_decimal_mark(opened):
    with opened("de;en;open\n1.234;1,234;1.234\n4,5;4.5;7\n") as table:
        first, _ = table
        assert table.number(first, "de") == table.number(first, "en") == 1234
        assert table.number(first, "absent") is None
        with pytest.raises(AskanceError, match=r"column 'open'.*could be 1\.234 or 1234"):
            table.number(first, "open")
    with opened("id,score\n1,1.234\n") as table:
        assert table.number(next(iter(table)), "score") == 1.234


def test_memory_stays_flat(tmp_path, monkeypatch):
    monkeypatch.setattr("askance.files.tables.ROWS_AHEAD", 50)
    monkeypatch.setattr("askance.files.decoding._EVIDENCE_BYTES", 5000)
    path = tmp_path / "long.csv"
    path.write_text("id,text\n" + ("1," + "x" * 2000 + "\n") * 15_000)

    def read():
        with open_table(path) as table:
            assert 0 < table.progress() < 0.5
            assert sum(1 for _ in table) == 15_000

    assert peak_memory(read) < path.stat().st_size / 3


@pytest.mark.parametrize("seed", range(60))
def test_any_csv_reads_back(cells, seed):
    rng = random.Random(seed)
    columns = ["id", "text", "title"][: rng.randint(2, 3)]
    grid = [
        [
            str(n),
            *("".join(rng.choices('ab é好,;|\t"\n#{', k=rng.randrange(9))) for _ in columns[1:]),
        ]
        for n in range(rng.randint(1, 30))
    ]
    text = as_csv([columns, *grid], delimiter=rng.choice(",;|\t"), quoting=rng.choice([0, 1]))
    assert cells(text, expect=["text"]) == [
        {name: cell.strip() for name, cell in zip(columns, row, strict=True) if cell.strip()}
        for row in grid
    ]


@pytest.mark.parametrize("form", FORMS)
def test_random_damage_never_escapes_as_another_error(rows, form):
    rng = random.Random(form)
    for _ in range(25):
        data = bytearray(FORMS[form])
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert all(row.cells or row.error for row in rows(data, **SITES))
        except AskanceError as error:
            assert "misnamed" in str(error)


def test_every_sheet_with_the_wanted_columns_is_read_and_any_other_is_named(rows):
    may, june = [["user", "query"], ["ann", "tax"]], [["June"], ["query", "user"], ["vat", "bob"]]
    with pytest.warns(AskanceWarning, match="not read: 'Sheet2'"):
        found = rows(as_xlsx(may, [["user", "room"], ["cy", 4]], june), expect=["user", "query"])
    assert [(row.cells["query"], row.place) for row in found] == [
        ("tax", "sheet 'Sheet1', line 2"),
        ("vat", "sheet 'Sheet3', line 3"),
    ]
    assert found[0].line < found[1].line


def test_sheets_that_are_plain_lists_are_all_read(cells):
    found = cells(as_xlsx([["a.example"]], [["b.example"]]), **SITES)
    assert found == [{"url": "a.example"}, {"url": "b.example"}]


@pytest.mark.parametrize(
    "column",
    [
        pyarrow.DictionaryArray.from_arrays([0] * 4000, ["a" * 2**21]),
        pyarrow.ListArray.from_arrays([0, 2**25], pyarrow.nulls(2**25, pyarrow.int8())),
    ],
    ids=["a repeated text", "a run of nulls"],
)
def test_a_small_parquet_file_that_stands_for_a_huge_one_is_refused(opened, column):
    file = io.BytesIO()
    table = pyarrow.table({"text": column})
    pyarrow.parquet.write_table(
        table, file, compression="zstd", store_schema=False, dictionary_pagesize_limit=2**30
    )
    with pytest.raises(AskanceError, match="1,000 times"), opened(file.getvalue()) as table:
        for _ in table:
            assert pyarrow.total_allocated_bytes() < 2**29


@pytest.mark.parametrize(
    ("whole", "end", "is_cut"),
    [
        ("a.example,x\n" * 10, "shop.co", True),
        ('"a.example","x"\n' * 10, '"shop.co"', True),
        ("a.example,x\n" * 10, "shop.co\n", False),
        ("a.example,x\n" * 10, "shop.co,", False),
        ("a.example,x\n" * 2, "shop.co", False),
        ("a.example,x\n" * 10 + "b.example\n", "shop.co", False),
    ],
)
def test_a_short_last_row_after_whole_ones_is_cut_off(whole, end, is_cut, tmp_path):
    (path := tmp_path / "t.csv").write_text(f"url,note\n{whole}{end}")
    with open_table(path, expect=["url"]) as table:
        *rest, last = table
    assert not any(row.error for row in rest) and ("cut off" in (last.error or "")) == is_cut
