"""Made-up workbooks whose cells lead elsewhere than they say."""

import io
import zipfile

import openpyxl
import pytest

from askance.errors import AskanceError
from askance.files import hyperlinks
from askance.files.tables import open_table

TARGET = "https://paypa1.example/pay#now"


def workbook(*rows, left=1):
    """A cell that is a pair is a label with a hyperlink."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.title, sheet = "Empty", book.create_sheet("Sites & more")
    for line, row in enumerate(rows, 2):
        for column, value in enumerate(row, left):
            label, target = value if isinstance(value, tuple) else (value, None)
            sheet.cell(line, column, label).hyperlink = target
    book.save(file)
    return file.getvalue()


def read(data, links=("url",)):
    file = io.BytesIO(data)
    with open_table("made-up.xlsx", plain="url", links=links, file=file) as table:
        return table.columns, [row.error or row.cells for row in table]


@pytest.mark.parametrize("left", [1, 3])
def test_only_the_named_columns_are_read_by_their_targets(left):
    ticket = ("T-1", "https://desk.example/1")
    data = workbook(["Ticket", ("URL", TARGET)], [ticket, ("paypal.com", TARGET)], left=left)
    cells = {"ticket": "T-1", "url": TARGET, "url_label": "paypal.com"}
    assert read(data) == (["ticket", "url", "url_label"], [cells])
    assert read(data, links=()) == (["ticket", "url"], [{"ticket": "T-1", "url": "paypal.com"}])


@pytest.mark.parametrize(
    "target", ["http://a.example/", "mailto:jo@b.example", "#Empty!A1", "file:///C:/notes.txt"]
)
def test_a_link_to_itself_or_to_no_site_changes_nothing(target):
    assert read(workbook([("a.example", target)])) == (["url"], [{"url": "a.example"}])


@pytest.mark.parametrize(
    ("formula", "target"),
    [
        (f'=HYPERLINK("{TARGET}", "paypal.com")', TARGET),
        ('=hyperlink("https://" & B3 & "/a&b", "Open")', "https://shop.example/a&b"),
        ("=HYPERLINK($B$3)", "shop.example"),
    ],
)
def test_a_formula_is_followed(formula, target):
    assert read(workbook(["url", "shop"], [formula, "shop.example"]))[1][0]["url"] == target
    assert read(workbook(["url"], [f'=HYPERLINK("{TARGET}")']))[1] == [{"url": TARGET}]


def test_a_formula_that_is_filled_down_or_too_hard():
    rows = [["=HYPERLINK(B3)", "a.example"], ["=1", "b.example"], ["=HYPERLINK(LOWER(B5))", "C"]]
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(["url", "shop"], *rows))) as old,
        zipfile.ZipFile(file, "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name).replace(b"<f>1</f>", b'<f t="shared" si="0"/>')
            first = b'<f t="shared" ref="A3:A4" si="0">HYPERLINK(B3)'
            new.writestr(name, part.replace(b"<f>HYPERLINK(B3)", first))
    first, second, third = read(file.getvalue())[1]
    assert (first["url"], second["url"]) == ("a.example", "b.example")
    assert "cannot be followed" in third


def test_too_many_hyperlinks_are_refused(monkeypatch):
    monkeypatch.setattr(hyperlinks, "MOST_LINKED", 1)
    with pytest.raises(AskanceError, match="over 1 hyperlinks"):
        read(workbook([("a", TARGET)], [("b", TARGET)]))
