import csv
import io
import json
import random
import sys
import unicodedata
from dataclasses import dataclass
from datetime import date
from enum import Enum
from pathlib import Path

import pytest
from rich.cells import cell_len

from askance.errors import AskanceError
from askance.files.output import before_csv, csv_file, format_of, open_writer
from askance.files.terminal import printable


class Verdict(Enum):
    BAD = "suspicious"


@dataclass
class Finding:
    verdict: Verdict
    day: date


@pytest.fixture
def printed(capsys):
    def printed(format, columns, *batches, **options):
        with open_writer(None, format, columns, **options) as writer:
            for batch in batches:
                writer.write(batch)
        return capsys.readouterr().out

    return printed


@pytest.fixture
def terminal(monkeypatch, capsys):
    """Call it in the test itself, since pytest swaps standard output after the fixtures."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    return lambda: monkeypatch.setattr(sys.stdout, "isatty", lambda: True)


@pytest.mark.parametrize(
    ("odd", "read_back"),
    [(1, 1), (2**70, 2**70), ("a\ud800", "a?"), ("\u2028\u202e\x9b\n",) * 2, ({2}, [2])],
    ids=range(5),
)
def test_json_lines_hold_whole_records(printed, odd, read_back):
    record = {"odd": odd, "finding": Finding(Verdict.BAD, date(2023, 8, 20)), "nan": float("nan")}
    (line,) = printed("jsonl", ["odd"], [record]).splitlines()
    assert line.isprintable()
    finding = {"verdict": "suspicious", "day": "2023-08-20"}
    assert json.loads(line) == {"odd": read_back, "finding": finding, "nan": None}


def test_an_int_too_long_to_print_becomes_text(printed):
    assert json.loads(printed("jsonl", [], [{"n": 10**5000}])) == {"n": "1" + "0" * 5000}


def test_csv_is_safe_in_a_spreadsheet(tmp_path):
    values = ["=1+1", " @x", "-2", -2, "café,\r\nbon\x1b", None, Verdict.BAD, ["a", "b"]]
    path = tmp_path / "out.csv"
    with open_writer(path, "csv", ["id", "value"]) as writer:
        writer.write({"id": 1, "value": value, "other": 0} for value in values)
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["\ufeffid", "value"]
    expected = ["'=1+1", "' @x", "'-2", "-2", "café,\nbon\\x1b", "", "suspicious", "a; b"]
    assert [value for _, value in rows] == expected


def test_a_failed_run_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_text("old")
    with pytest.raises(KeyError), open_writer(path, "jsonl", []) as writer:
        writer.write([{"a": 1}])
        raise KeyError
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_an_unwritable_destination_is_named(tmp_path):
    path = tmp_path / "absent" / "out.csv"
    with pytest.raises(AskanceError, match=r"Cannot write.*absent"), open_writer(path, "csv", []):
        pass


def test_the_extension_picks_the_format():
    assert [format_of(Path(name)) for name in ("a.CSV", "a.jsonl")] == ["csv", "jsonl"]
    with pytest.raises(AskanceError, match=r"\.csv, \.jsonl"):
        format_of(Path("a.docx"))


def test_a_piped_table_has_one_whole_line_a_row(printed):
    first = [{"site": "example.com", "score": 0.126, "why": "[red]new[/red]\nshop"}]
    second = [{"site": "好.cn", "why": "x" * 200}]
    assert printed("table", ["site", "score", "why"], first, [], second).splitlines() == [
        "site         score  why",
        "example.com  0.13   [red]new[/red] shop",
        "好.cn               " + "x" * 200,
    ]


def test_no_records_still_give_a_header(printed):
    assert printed("table", ["a", "b"]) == "a  b\n"
    assert printed("csv", ["a", "b"]) == "a,b\r\n"


def test_a_terminal_table_fits_and_keeps_its_first_column(printed, terminal, monkeypatch):
    terminal()
    monkeypatch.setenv("NO_COLOR", "1")
    site = "a" * 70 + ".com"
    records = [{"site": site, "why": "word " * 30}, {"site": "b.org", "why": "好" * 500}]
    text = printed("table", ["site", "why"], records)
    assert site in text.splitlines()
    assert text.count("word") == 30
    assert max(map(cell_len, text.splitlines())) <= 80


def test_styles_colour_exact_values_on_a_terminal_only(printed, terminal):
    arguments = "table", ["a", "b"], [{"a": "not suspicious", "b": Verdict.BAD}]
    assert "\x1b" not in printed(*arguments, styles={"suspicious": "red"})
    terminal()
    line = printed(*arguments, styles={"suspicious": "red"}).splitlines()[1]
    assert line == "not suspicious  \x1b[31msuspicious\x1b[0m"


def test_printable_spells_out_harmful_marks_and_keeps_writing():
    assert printable("a\x1b[2J\u202eb\r\nc") == "a\\x1b[2J\\u202eb c"
    assert printable("café 好 👩\u200d🔧") == "café 好 👩\u200d🔧"
    rng = random.Random(1)
    text = "".join(map(chr, rng.sample(range(0x10000), 0x10000)))
    for char in printable(text):
        assert unicodedata.category(char) not in ("Cc", "Cs", "Zl", "Zp")
        assert unicodedata.bidirectional(char) not in ("RLO", "LRO", "RLE", "LRE", "RLI", "LRI")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx", "txt"])
def test_a_full_disk_is_a_clear_error(tmp_path, suffix):
    (path := tmp_path / f"out.{suffix}").symlink_to("/dev/full")
    with (
        pytest.raises(AskanceError, match=rf"Cannot write .*out\.{suffix}: No space"),
        open_writer(path, format_of(path), ["a"]) as writer,
    ):
        writer.write([{"a": 1}])


def test_an_id_is_not_rounded(capsys):
    with open_writer(None, "table", ["id", "score"]) as writer:
        writer.write([{"id": 1.5, "score": 0.5}])
    assert capsys.readouterr().out.split() == ["id", "score", "1.5", "0.50"]


def test_parquet_with_no_rows_joins_one_with_some(tmp_path):
    import pyarrow.parquet

    tables = []
    for records in ([], [{"score": 0.5}]):
        with open_writer(tmp_path / "out.parquet", "parquet", ["score"]) as writer:
            writer.write(records)
        tables.append(pyarrow.parquet.read_table(tmp_path / "out.parquet"))
    joined = pyarrow.concat_tables(tables, promote_options="default")
    assert joined.to_pylist() == [{"score": 0.5}]


def test_no_cell_holds_a_formula_whatever_a_spreadsheet_splits_on():
    rng = random.Random(0)
    notes = ["x;=1+1;y", *("".join(rng.choices('ab ;,"\n\t=+@-', k=8)) for _ in range(2000))]
    for note in notes:
        text = csv_file(["site", "note"], [{"site": "a", "note": note}]).decode()
        for delimiter in ",;\t":
            for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter):
                assert not any(cell.lstrip(" ").startswith(tuple("=+@-")) for cell in row), note
        if "\t" not in note:
            assert before_csv(list(csv.reader(io.StringIO(text, newline="")))[1][1]) == note
    assert csv_file(["note"], [{"note": "a; b-c"}]).endswith(b"\na; b-c\r\n")
