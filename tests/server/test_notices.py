"""Notices, and their mail. The members and addresses are made up."""

import re
import ssl
from contextlib import closing
from datetime import timedelta
from email.message import EmailMessage

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from sqlalchemy import func, select, update

from askance.community import mail, notices
from askance.errors import AskanceError
from askance.store import backup
from askance.store.database import Database
from askance.store.tables.base import now
from askance.store.tables.notices import Mailbox, Notice
from tests.server.test_editing import rule
from tests.server.test_moderation import API, CHARGE, SITE, items, post, write
from tests.serving import sqlite_only
from tests.smtp import mail_server

URL, ADDRESS = "https://notes.example", "ann@corp.example"


@pytest.fixture
def ann(browsing):
    return browsing("ann")


@pytest.fixture
def mod(browsing):
    return browsing("mod", "moderator")


def events(client, who):
    return [each["event"] for each in items(client, who, "/notices")][::-1]


def test_each_is_told_of_what_others_did_and_led_to_it(client, ann, mod, browsing):
    bob = browsing("bob")
    question = post(client, ann, "/questions", site=SITE, text="Well?", to="bob").json()["id"]
    post(client, ann, f"/questions/{question}/answers", text="Anyone?")
    answer = post(client, bob, f"/questions/{question}/answers", text="No.").json()["id"]
    for helpful in True, False, True:
        client.put(f"{API}/answers/{answer}/helpful", json={"helpful": helpful}, headers=ann)
    note = write(client, ann, "note")
    post(client, bob, "/reports", kind="note", id=note, reason="Untrue")
    rule(client, mod, note, "hide")
    rule(client, mod, note, "restore")
    appeal = post(client, ann, "/appeals", site=SITE, statement="Mine.").json()["id"]
    upheld = {"uphold": True, "ownership_confirmed": True, "reason": "Seen"}
    post(client, mod, f"/moderation/appeals/{appeal}", **upheld)
    post(client, mod, "/moderation/withdrawals", site=SITE, reason="Sold")
    post(client, mod, "/moderation/suspensions", name="ann", suspended=True, reason="Rude")
    assert events(client, ann) == (
        "answered hidden restored appeal-upheld appeal-withdrawn suspended".split()
    )
    assert events(client, bob) == ["asked", "helped", "report-upheld"] and not events(client, mod)
    assert not any(each["reason"] for each in items(client, bob, "/notices"))
    for who in ann, bob:
        for notice in items(client, who, "/notices"):
            page = client.get(notice["path"], headers=who).raise_for_status()
            address = page.history[-1].headers["location"] if page.history else notice["path"]
            assert f'id="{address.partition("#")[2] or "main"}"' in page.text


@sqlite_only
def test_a_notice_is_read_once_seen_and_goes_with_its_post(client, database, ann, mod):
    def unread():
        return sum(not each["read"] for each in items(client, ann, "/notices"))

    def answered(text):
        return post(client, mod, f"/questions/{question}/answers", text=text).json()["id"]

    question = write(client, ann, "question")
    deleted, hidden, _ = map(answered, "abc")
    client.put(f"{API}/notices/9999/read", headers=mod)
    assert unread() == 3
    client.delete(f"{API}/answers/{deleted}", headers=mod)
    post(client, mod, "/moderation/actions", kind="answer", id=hidden, action="hide", reason="No")
    assert unread() == 1
    for path in f"/questions/{question}", "/notices":
        answered(path)
        client.get(path, headers=ann)
        assert not unread()
    with database.transaction() as db:
        old = now() - timedelta(days=notices.KEPT_DAYS + 1)
        db.execute(update(Notice).where(Notice.answer_id == hidden + 1).values(created=old))
        notices.expire(db)
    assert len(events(client, ann)) == 2
    client.put(f"{API}/answers/{hidden + 1}/helpful", json={"helpful": True}, headers=ann)
    assert events(client, mod) == ["helped"]
    post(
        client, mod, "/moderation/actions", kind="question", id=question, action="hide", reason="No"
    )
    assert not events(client, mod)


@sqlite_only
def test_a_link_to_an_old_note_finds_its_page(client, ann):
    first, *_ = [write(client, ann, "note") for _ in range(21)]
    assert f'id="note-{first}"' in client.get(f"/notes/{first}").text


@sqlite_only
def test_no_address_is_asked_for_unless_the_host_sends_mail(client, ann):
    assert "e-mail" not in client.get("/notices", headers=ann).text
    assert client.post("/notices/mail", data={"address": ADDRESS}, headers=ann).status_code == 404


class Post:
    """A service whose mail goes out when the test says."""

    def __init__(self, start, database, inbox, monkeypatch):
        monkeypatch.setattr(mail.Mailer, "in_background", lambda *_: closing(database.session()))
        self.client = start(smtp=f"smtp://{inbox.place}", url=URL)
        self.database, self.inbox = database, inbox

    def sent(self):
        while self.client.app.state.mailer.send_next(self.database):
            pass
        return [self.inbox.get() for _ in range(self.inbox.qsize())]

    def subscribe(self, who, address=ADDRESS):
        return self.client.post("/notices/mail", data={"address": address}, headers=who)

    def link(self, who):
        self.subscribe(who)
        [asking] = self.sent()
        return re.search(rf"{URL}(\S+code=\S+)", asking.get_content())[1]

    def wait(self):
        with self.database.transaction() as db:
            db.execute(update(Mailbox).values(free_from=now()))


@pytest.fixture
def mails(start, database, monkeypatch):
    with mail_server() as inbox:
        yield Post(start, database, inbox, monkeypatch)


def new_note(client, who):
    number = len(items(client, who, "/me/notes"))
    return post(client, who, "/notes", site=SITE, text=f"{CHARGE} {number}").json()["id"]


def test_mail_goes_to_a_confirmed_address_until_it_is_stopped(mails, ann, mod):
    def hide():
        rule(client, mod, note := new_note(client, ann), "hide")
        return note

    client, link = mails.client, mails.link(ann)
    assert client.get(link, headers=mod).status_code == 404
    assert client.get(f"{link}x", headers=ann).status_code == 404
    hide()
    assert not mails.sent()
    client.get(link, headers=ann).raise_for_status()
    note = hide()
    [message] = mails.sent()
    assert message.recipients == [ADDRESS] and message["From"] == "Askance <askance@notes.example>"
    assert f"{URL}/notes/{note}\r\n" in message.get_content()
    assert not any(words in message.as_string() for words in (SITE, CHARGE, "Made up"))
    client.post("/notices/mail/stop", headers=ann)
    hide()
    assert not mails.sent()


@sqlite_only
def test_mail_that_fails_is_gathered_and_tried_again(mails, ann, mod, caplog):
    client, mails.inbox.refusal = mails.client, f"451 4.3.0 Not now, {ADDRESS}"
    mails.subscribe(ann)
    assert not mails.sent()
    mails.inbox.refusal = None
    mails.wait()
    client.get(re.search(r"/notices\S+", mails.sent()[0].get_content())[0], headers=ann)
    for refusal, subjects in ("451 4.3.0 Not now", ["2 new notices"]), ("550 5.1.1 Nobody", []):
        mails.inbox.refusal = refusal
        for _ in range(2):
            rule(client, mod, new_note(client, ann), "hide")
            assert not mails.sent()
        mails.inbox.refusal = None
        mails.wait()
        assert [each["Subject"] for each in mails.sent()] == subjects
    assert "Mail was not sent" in caplog.text and ADDRESS not in caplog.text


@sqlite_only
def test_an_address_is_one_address_and_is_not_pestered(mails, browsing, ann):
    for bad in "", "ann", f"{ADDRESS}, b@corp.example", f"{ADDRESS}\r\nBcc: b@corp.example":
        assert mails.subscribe(ann, bad).status_code == 422
    askers = (browsing(f"m{n}") for n in range(mail.ADDRESSES.most + 1))
    assert [mails.subscribe(each).status_code for each in askers][-2:] == [200, 429]


def test_export_backup_and_erasure_cover_them(mails, database, ann, mod, tmp_path):
    def counts(database):
        with database.session() as db:
            return [db.scalar(select(func.count()).select_from(t)) for t in (Notice, Mailbox)]

    client = mails.client
    mails.link(ann)
    rule(client, mod, write(client, ann, "note"), "hide")
    tables = client.get(f"{API}/me/export", headers=ann).json()["tables"]
    assert tables["notices"][0]["reason"] == "Made up"
    assert tables["mailboxes"][0]["address"] == ADDRESS and "digest" not in tables["mailboxes"][0]
    backup.back_up(database, tmp_path / "b.zip")
    backup.restore(tmp_path / "b.zip", tmp_path / "new.db")
    with closing(Database(tmp_path / "new.db")) as restored:
        assert counts(restored) == [1, 1]
    post(client, ann, "/me/erasure", name="ann").raise_for_status()
    assert counts(database) == [0, 0]


@pytest.mark.parametrize(
    ("smtp", "sender", "url", "cause"),
    [
        ("mail.example:25", None, URL, "--smtp must be like"),
        ("smtp://u:hunter2@mail.example:port", None, URL, "--smtp must be like"),
        ("smtp+plain://u:hunter2@mail.example", None, URL, "would show the password"),
        ("smtp://u:hunter2%C3%A9@mail.example", None, URL, "must be ASCII"),
        ("smtp://mail.example", None, None, "needs --url"),
        ("smtp://mail.example", "nobody", URL, "--mail-from must be like"),
    ],
)
def test_a_wrong_setting_is_told_at_the_start(smtp, sender, url, cause):
    with pytest.raises(AskanceError, match=cause) as refusal:
        mail.Mailer(smtp, sender, url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_a_password_goes_only_to_a_server_with_a_good_certificate(scheme, tmp_path, monkeypatch):
    def accept(server, session, envelope, mechanism, login):
        return AuthResult(success=True, auth_data=login)

    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    message = EmailMessage()
    message["From"] = message["To"] = ADDRESS
    secure = {"ssl_context" if scheme == "smtps" else "tls_context": tls}
    with mail_server(**secure, authenticator=accept, auth_require_tls=scheme == "smtp") as inbox:
        server = mail.Server(f"{scheme}://ann:p%40ss@{inbox.place}")
        with pytest.raises(ssl.SSLCertVerificationError):
            server.send(message, "notes.example")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        server.send(message, "notes.example")
        assert inbox.get(timeout=5).login.password == b"p@ss"
