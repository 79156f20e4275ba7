"""A form that is sent twice, and one that fails."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import delete, select, update

import askance.server
from askance.community import accounts, receipts
from askance.store.tables.accounts import Account, Credential
from askance.store.tables.base import now
from askance.store.tables.receipts import Receipt
from tests.server.test_moderation import SITE, items, post, write
from tests.serving import sqlite_only

PASSWORD = "plum lantern ferry"


def send(client, who, path, once="a" * 22, **fields):
    """As a browser does, from the page whose key is `once`."""
    fields = {"csrf": who.get("X-CSRF-Token", ""), "once": once, **fields}
    cookie = {"Cookie": who.get("Cookie", "")}
    return client.post(path, data=fields, headers=cookie, follow_redirects=False)


def test_every_posted_form_has_the_fields_that_make_it_safe():
    templates = Path(askance.server.__file__).parent / "templates"
    forms = [
        (path.name, form)
        for path in templates.rglob("*.html")
        for form in re.findall(r"(?s)<form[^>]*method=\"post\".*?</form>", path.read_text("utf-8"))
    ]
    assert len(forms) > 25
    assert not [name for name, form in forms if not re.search(r"(csrf|reason)_field\(", form)]


def test_forms_sent_together_act_once_and_all_succeed(client, browsing):
    ann, mod = browsing("ann"), browsing("mod", "moderator")
    note, answer = write(client, ann, "note"), write(client, ann, "answer")
    appeal = post(client, ann, "/appeals", site=SITE, statement="Mine.").json()["id"]
    for who, path, fields in [
        (ann, "/ask", {"site": SITE, "text": "Twice?"}),
        (ann, "/account/tokens", {"label": "Laptop"}),
        (mod, f"/report/note/{note}", {"reason": "Untrue"}),
        (mod, f"/moderation/posts/note/{note}", {"action": "hide", "reason": "Untrue"}),
        (mod, f"/moderation/appeals/{appeal}", {"reason": "No proof"}),
        (ann, f"/answers/{answer}/delete", {}),
    ]:
        with ThreadPoolExecutor(3) as pool:
            tasks = [pool.submit(send, client, who, path, **fields) for _ in range(3)]
        [(status, _, _)] = {
            (reply.status_code, reply.headers.get("location"), reply.text)
            for reply in (task.result() for task in tasks)
        }
        assert status < 400, path
    assert len(items(client, ann, "/questions")) == 2 and len(items(client, ann, "/tokens")) == 1
    assert len(items(client, mod, "/moderation/audit")) == len(items(client, ann, "/notices")) == 2


def test_an_old_form_is_a_new_wish_but_never_fails_for_having_worked(client, browsing):
    ann = browsing("ann")
    deletion = f"/site/notes/{write(client, ann, 'note')}/delete"
    send(client, ann, deletion)
    for stars in 3, 4, 3:
        send(client, ann, "/site/rating", site=SITE, stars=stars)
    assert client.get(f"/api/v1/ratings?site={SITE}", headers=ann).json()["mine"] == 3
    assert send(client, ann, deletion).status_code == 303
    assert send(client, ann, deletion, "b" * 22).status_code == 404


@sqlite_only
def test_a_form_that_back_has_refilled_posts_nothing_new(client, browsing):
    ann, bob = browsing("ann"), browsing("bob")
    question, note = write(client, bob, "question"), write(client, bob, "note")
    for path, fields in {
        "/site/notes": {"site": SITE, "text": "Slow\r\npost."},
        "/ask": {"site": SITE, "text": "Twice?", "to": "@Bob"},
        f"/questions/{question}": {"text": "Yes."},
        f"/report/note/{note}": {"reason": "Untrue"},
        "/appeal": {"site": SITE, "statement": "Mine."},
    }.items():
        first, second = (send(client, ann, path, page * 22, **fields) for page in "ab")
        assert first.headers["location"] == second.headers["location"], path
    assert len(items(client, ann, "/me/notes")) == len(items(client, ann, "/appeals")) == 1


@sqlite_only
def test_a_kept_secret_is_for_its_own_session_and_is_not_in_the_database(
    client, database, browsing
):
    ann = browsing("ann")
    secret = re.search(r"askance_[\w-]{40,}", send(client, ann, "/account/tokens", label="a").text)[
        0
    ]
    with database.session() as db:
        [stored] = db.execute(select(Receipt.__table__)).all()
    assert secret not in str(stored) and ann["X-CSRF-Token"] not in str(stored)
    assert secret in send(client, ann, "/account/tokens", label="a").text
    for cookie in "", browsing("bob")["Cookie"]:
        assert (
            secret not in send(client, ann | {"Cookie": cookie}, "/account/tokens", label="a").text
        )


@sqlite_only
def test_a_second_sign_in_is_no_forgery(client, database):
    with database.transaction() as db:
        accounts.add(db, "ann", PASSWORD)
    cookie = send(client, {}, "/signin", name="ann", password=PASSWORD).headers["set-cookie"]
    again = send(client, {"Cookie": cookie.split(";")[0]}, "/signin", name="ann", password=PASSWORD)
    assert again.status_code == 303


@sqlite_only
def test_a_refusal_is_not_kept_and_a_dead_workers_claim_runs_out(client, database, browsing):
    ann, fields = browsing("ann"), {"site": SITE, "text": "Well?", "to": "bob"}
    assert send(client, ann, "/ask", **fields).status_code == 422
    browsing("bob")
    assert send(client, ann, "/ask", **fields).status_code == 303
    with database.transaction() as db:
        db.execute(update(Receipt).values(reply=None, expires=now() + receipts.TIME_ALLOWED / 200))
    assert send(client, ann, "/ask", **fields).status_code == 303
    assert len(items(client, ann, "/questions")) == 1


@sqlite_only
@pytest.mark.parametrize(
    ("mishap", "status"), [(delete(Credential), 401), (update(Account).values(suspended=True), 403)]
)
def test_any_failure_gives_back_the_text_and_never_a_password(
    client, database, browsing, mishap, status
):
    ann, text = browsing("ann"), "</textarea><b>Mine</b>"
    with database.transaction() as db:
        db.execute(mishap)
    reply = send(client, ann, "/appeal", site=SITE, statement=text)
    page = LexborHTMLParser(reply.text)
    assert reply.status_code == status and page.css_first("form.again textarea").text() == text
    assert page.css_first("form.again [name=site]").attributes["value"] == SITE
    assert "Newer" in send(client, ann, "/workbench/concepts", old="Older", new="Newer").text
    reply = send(client, ann | {"X-CSRF-Token": ""}, "/account/password", old="x", new=PASSWORD)
    assert reply.status_code == status and PASSWORD not in reply.text


@sqlite_only
def test_another_sites_form_is_not_offered_for_sending(client, browsing):
    headers = {"Cookie": browsing("ann")["Cookie"], "Sec-Fetch-Site": "cross-site"}
    reply = client.post("/ask", data={"site": SITE, "text": "Planted"}, headers=headers)
    assert reply.status_code == 403 and "Planted" not in reply.text


@sqlite_only
@pytest.mark.parametrize("kind", ["multipart/form-data", "multipart/form-data; boundary=b"])
def test_a_broken_form_is_refused(client, kind):
    assert (
        client.post("/ask", content=b"no\0form", headers={"Content-Type": kind}).status_code == 400
    )


def test_the_api_posts_a_repeat_once(client, browsing):
    ann, bob = browsing("ann"), browsing("bob")

    def ids(path, **body):
        with ThreadPoolExecutor(3) as pool:
            tasks = [pool.submit(post, client, ann, path, text="Slow?", **body) for _ in range(3)]
        return {task.result().raise_for_status().json()["id"] for task in tasks}

    kinds = [{}, {"private": True}, {"category": "Spam"}, {"concepts": []}]
    assert [ids("/notes", site=SITE, **kind) for kind in kinds] == [{1}, {2}, {3}, {4}]
    assert [ids("/questions", site=SITE, to=to) for to in ("", "bob")] == [{1}, {2}]
    assert [ids(f"/questions/{number}/answers") for number in (1, 2)] == [{1}, {2}]
    assert len(items(client, bob, "/notices")) == 1
