import openpyxl

from askance.files.documents import open_documents
from askance.files.posts import open_posts
from askance.watch.logs import open_log


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_row_of_several_sheets_is_named_by_its_own(tmp_path):
    rows = [["user", "time", "text"], ["ada", "2026-03-01T09:00:00", "a note"]]
    path = workbook(tmp_path / "w.xlsx", May=rows, June=rows)
    with open_posts(path) as posts, open_documents(path) as (_, texts), open_log(path) as events:
        for items in posts, texts, events:
            assert [item.line for item in items] == ["May!2", "June!2"]
