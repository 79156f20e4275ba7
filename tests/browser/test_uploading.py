"""An uploaded workbook. All is made up."""

import csv

from playwright.sync_api import expect

from tests.browser.usable import assert_usable
from tests.files.test_hyperlinks import TARGET, workbook


def test_a_workbook_comes_back_with_its_columns(visit, tmp_path):
    rows = ["Ticket", "URL", "Verdict"], ["T-1", ("PayPal", TARGET), "ours"], ["T-2", "a.example"]
    (path := tmp_path / "tickets.xlsx").write_bytes(workbook(*rows))
    page = visit("/lists", "member", viewport={"width": 360, "height": 700})
    page.set_input_files("#file", path)
    page.get_by_role("button", name="Upload and check").click()
    first = page.locator(".results tbody tr").first
    expect(first).to_contain_text("paypa1.example/pay")
    expect(first).to_contain_text("ticket: T-1")
    assert_usable(page)
    download = page.request.get(f"{page.url}/results.csv").body().decode("utf-8-sig")
    linked, plain = csv.DictReader(download.splitlines())
    assert (linked["site"], linked["url_label"]) == ("paypa1.example", "PayPal")
    assert (linked["verdict"], linked["kept_verdict"]) == ("suspicious", "ours")
    assert (plain["ticket"], plain["url_label"]) == ("T-2", "")
