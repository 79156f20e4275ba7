import json
from pathlib import Path

import pytest

from askance import triage
from askance.files.tables import open_table
from askance.sites import Checker
from askance.sites.helpdesk import campaigns
from tests.newcomer import askance
from tests.sites.helpdesk.mails import PARCEL, UNRELATED, mail, mailbox

BANNER = (
    "CAUTION: This email originated from outside of the organization. Do not click links or open "
    "attachments unless you recognize the sender and know the content is safe.\n\n"
)
DISCLAIMER = (
    "\n\nThis message and its attachments are confidential and meant only for the person named. If "
    "it reached you by mistake, please tell us, delete every copy, and neither use nor disclose "
    "it. Our company accepts no liability for opinions which belong to the writer alone, nor for "
    "damage caused by viruses, although reasonable precautions have been taken against them."
)


def groups(*mails):
    found = {}
    for row in triage(mailbox(*mails), "offline"):
        found.setdefault(row.campaign, []).append(int(row.result.input.rpartition("#")[2]))
    return sorted(map(sorted, found.values()))


def test_copies_join_by_wording_link_or_sender():
    assert groups(
        mail(PARCEL.format("Ada", 24) + " https://one.example/a"),
        mail(UNRELATED[0], "kim77@gmail.com"),
        mail(PARCEL.format("Ben", 12) + " https://usps-redelivery.example/b"),
        mail("Last notice for you: https://usps-redelivery.example/c"),
        mail(UNRELATED[1], headers="Reply-To: KIM77@gmail.com\n"),
        mail(UNRELATED[2], "lee@gmail.com"),
    ) == [[1, 3, 4], [2, 5], [6]]


@pytest.mark.parametrize(
    "form",
    [
        "{} https://www.wikipedia.org/",
        "{} https://www.facebook.com/ourbank https://www.youtube.com/watch?v=abc",
        "{} https://docs.google.com/forms/d/1 https://www.salesforce.com/a/b7Kq2?x=1",
        "{} https://cdn.templates.example/icons/bird.png",
        BANNER + "{}",
        "{}" + DISCLAIMER,
    ],
    ids=["famous", "social", "deep", "picture", "banner", "disclaimer"],
)
def test_what_unrelated_mails_share_joins_nothing(form):
    mails = [mail(form.format(text), "service@paypal.com") for text in UNRELATED]
    assert groups(*mails) == [[1], [2], [3]]


def test_a_forgery_does_not_join_the_real_mail():
    passed = "Authentication-Results: mx.firm.example; dmarc=pass header.from=wikipedia.org\n"
    real = passed + mail(UNRELATED[0], "news@wikipedia.org")
    assert Checker("offline").check_message(real).verdict == "low-risk"
    assert groups(real, mail(UNRELATED[0] + " https://paypa1.example/")) == [[1], [2]]


def test_a_large_campaign_outlives_the_window(monkeypatch):
    monkeypatch.setattr(campaigns, "WINDOW", 2)
    first, second, last = (mail(PARCEL.format(name, 1)) for name in ("Ada", "Ben", "Cho"))
    assert groups(first, second, *map(mail, UNRELATED), last) == [[1, 2, 6], [3], [4], [5]]


@pytest.mark.parametrize("form", ["csv", "jsonl", "xlsx", "parquet"])
def test_every_form_has_each_message_worst_first(form):
    askance("lists block bad.example --reason Ticket")
    Path("in").mkdir()
    Path("in/0.eml").write_bytes(b"")
    mailbox(
        mail(UNRELATED[0]),
        mail(PARCEL.format("Ada", 1), subject="=1+1"),
        mail("Sign in at https://paypa1.example/"),
        mail(PARCEL.format("Ben", 2) + " https://bad.example/"),
        name="in/box",
    )
    askance(f"check --offline --message in --triage --out out.{form}")
    with open_table(f"out.{form}") as table:
        rows = [(r.cells["input"], int(r.cells["campaign"]), int(r.cells["copies"])) for r in table]
    assert rows == [
        ("in/box#4", 1, 2), ("in/box#2", 1, 2), ("in/box#3", 2, 1), ("in/box#1", 3, 1),
        ("in/0.eml", 4, 1),
    ]  # fmt: skip
    shown = askance("check --offline --message in --triage").stdout
    assert "box#4" in shown and "box#2" not in shown


def test_a_table_keeps_its_columns_beside_their_rows():
    Path("in.csv").write_text("ticket,date,url\nT1,May,wikipedia.org\nT2,June,paypa1.example\n")
    shown = askance("check --offline --input in.csv --keep ticket,date --triage --json").stdout
    rows = [(r["ticket"], r["kept_date"], r["site"]) for r in map(json.loads, shown.splitlines())]
    assert rows == [("T2", "June", "paypa1.example"), ("T1", "May", "wikipedia.org")]
