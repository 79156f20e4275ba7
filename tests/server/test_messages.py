from sqlalchemy import select

from askance.store.tables.base import Table
from tests.serving import sqlite_only
from tests.sites.messages.made_up import mail, pdf, with_file

pytestmark = sqlite_only
API, LINK = "/api/v1/checks/message", "https://paypa1.example/login"


def test_the_box_gives_a_verdict_on_a_text_and_a_file(client):
    saved = bytes(with_file(mail(subject="<i>Fee</i>"), "a.pdf", pdf(LINK)))
    text, file = {"text": f"Ann, sign in at {LINK}"}, {"file": ("a.eml", saved)}
    for reply in client.post("/search", data=text), client.post("/search", files=file):
        assert not reply.history and "It links to paypa1.example" in reply.text
        assert "1 link in that message" in reply.text and "<i>" not in reply.text
    assert "&lt;i&gt;Fee" in reply.text


def test_the_api_stores_nothing_of_a_message(client, db):
    reply = client.post(API, data={"text": f"Quokka {LINK}"}, files={"file": pdf(LINK, "Quokka")})
    for item in (items := reply.json()["items"]):
        assert (item["kind"], item["verdict"]) == ("message", "suspicious")
        assert [link["site"] for link in item["links"]] == ["paypa1.example"]
    stored = str([db.execute(select(table)).all() for table in Table.metadata.sorted_tables])
    assert len(items) == 2 and "Quokka" not in stored and "paypa1" not in stored


def test_what_cannot_be_read_gets_its_cause(client):
    assert "empty" in client.post(API).json()["detail"]
    assert "damaged" in client.post("/search", files={"file": ("a.pdf", b"%PDF-1.4 cut")}).text
