"""A help desk checks a workbook of made-up sites and comments, and hands on a spreadsheet."""

from datetime import date

import openpyxl
import pytest

from askance.errors import AskanceError
from tests.newcomer import askance, fresh_start

TICKETS = [
    ["Sites that customers asked about"],
    [],
    ["Ticket No", "Customer", "Website", "Score", "Date", "Category"],
    ["007", "Zoë", "https://www.boots-outlet.example/cart", 1, None, "shop"],
    ["008", "=1+1", "wikipedia.org"],
    ["009", "Cy", "I forget the name"],
    ["010", "Di", "hxxps://paypa1[.]example/signin"],
    ["011", "Ed", "quiet-pottery.example"],
]
COMPLAINTS = [
    "This site is a scam. They took my money and never shipped anything.",
    "Paid for winter boots five weeks ago and nothing arrived. Thieves.",
    "What came was a cheap counterfeit, and my card was charged again. Total fraud.",
    "Fake shop. My order never came and the phone number does not exist.",
]
CHECK = "check --offline --input desk.xlsx --comments desk.xlsx --as-of 2026-12-01"


@pytest.fixture(autouse=True)
def workbook(knowledge, tmp_path):
    book = openpyxl.Workbook()
    for row in TICKETS:
        book.active.append(row)
    book.active["B5"].data_type = "s"
    said = book.create_sheet("What they said")
    said.append(["Website", "Date", "Comment"])
    for text in COMPLAINTS:
        said.append(["boots-outlet.example", date(2026, 11, 20), text])
    said.append(["quiet-pottery.example", date(2026, 11, 2), "The mug came late."])
    with fresh_start(tmp_path):
        book.save("desk.xlsx")
        yield


def test_the_colleague_gets_each_ticket_with_its_verdict_and_reasons():
    askance(f"{CHECK} --keep 'Ticket No,customer' --out verdicts.xlsx")

    sheet = openpyxl.load_workbook("verdicts.xlsx").active
    header, *cells = sheet.values
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    assert [(row["ticket_no"], row["customer"], row["verdict"]) for row in rows] == [
        ("007", "Zoë", "likely-scam"),
        ("008", "=1+1", "low-risk"),
        ("009", "Cy", "error"),
        ("010", "Di", "suspicious"),
        ("011", "Ed", "unknown"),
    ]
    assert "nothing arrived" in rows[0]["against"] or "never shipped" in rows[0]["against"]
    assert "paypal.com" in rows[3]["advice"] and rows[2]["error"]
    assert sheet["B3"].data_type == "s"  # Not a formula.
    assert sheet["A1"].font.bold and sheet.auto_filter.ref == sheet.dimensions
    assert sheet.column_dimensions["C"].width > len(rows[0]["input"])
    assert sheet["H2"].alignment.wrap_text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--keep agent", "no column named 'agent'"),
        ("--keep customer shop.example", "no other sites"),
    ],
)
def test_a_column_that_cannot_be_kept_is_refused(options, cause):
    with pytest.raises(AskanceError, match=cause):
        askance(f"{CHECK} {options}")
