import openpyxl
import pyarrow.parquet
import pytest

from askance.errors import AskanceError, AskanceWarning
from askance.files.output import format_of, open_writer
from askance.files.tables import open_table


def write(path, columns, *batches):
    with open_writer(path, format_of(path), columns) as writer:
        for batch in batches:
            writer.write(batch)
    return path


def test_parquet_takes_its_types_from_every_row(tmp_path, monkeypatch):
    monkeypatch.setattr("askance.files.sheets._GROUP_BYTES", 1)
    first = {"id": 1, "score": 1, "match": True, "words": [], "big": 2**70, "late": None}
    last = {"id": "b", "score": 0.5, "match": None, "words": ["x"], "big": 1, "late": "é\ud800"}
    path = write(tmp_path / "a.parquet", list(first), [first], [], [last])
    assert pyarrow.parquet.read_table(path).to_pylist() == [
        first | {"id": "1", "big": str(2**70)},
        last | {"big": "1", "late": "é?"},
    ]


def test_xlsx_keeps_text_as_text(tmp_path):
    texts = ["=1+1", "{=A1}", "https://shop.example/", "007", "<r><t>a</r>", str(10**17 + 1)]
    records = [{"text": text, "n": 1.5} for text in [*texts[:-1], 10**17 + 1]]
    sheet = openpyxl.load_workbook(write(tmp_path / "a.xlsx", ["text", "n"], records)).active
    cells = [(a.value.strip(), a.data_type, a.hyperlink, b.value) for a, b in list(sheet)[1:]]
    assert cells == [(text, "s", None, 1.5) for text in texts]


def test_xlsx_has_limits(tmp_path, monkeypatch):
    monkeypatch.setattr("askance.files.output.MOST_SHEET_ROWS", 2)
    with pytest.warns(AskanceWarning, match="cut"):
        write(tmp_path / "a.xlsx", ["text"], [{"text": "x" * 40_000}, {"text": "y"}])
    with pytest.raises(AskanceError, match="holds 2 rows"):
        write(tmp_path / "b.xlsx", ["text"], [{"text": "x"}] * 3)
    assert [path.name for path in tmp_path.iterdir()] == ["a.xlsx"]


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx"])
@pytest.mark.parametrize("rows", [[], [{"id": 1, "text": "one\ntwo"}]])
def test_what_is_written_can_be_read(tmp_path, name, rows):
    with open_table(write(tmp_path / name, ["id", "text"], rows)) as table:
        assert (list(table.columns), [row.cells for row in table]) == (["id", "text"], rows)
