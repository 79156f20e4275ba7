import html
import re

import pytest

from askance.store.database import CONNECTIONS
from askance.store.paging import PAGE_SIZE
from tests.serving import sqlite_only


def write(client, headers, text, **fields):
    data = {"site": "shop.example", "text": text, **fields}
    reply = client.post("/site/notes", headers=headers, data=data, follow_redirects=False)
    return client.get(reply.headers["location"], headers=headers) if reply.is_redirect else reply


@sqlite_only
def test_a_defanged_address_leads_to_its_page(client):
    reply = client.post("/search", data={"text": "hxxps://shop[.]example/pay"})
    assert reply.url.params["site"] == "hxxps://shop[.]example/pay"


@pytest.mark.parametrize("text", ["", "no <links> here", "javascript:alert(1)", "a\0b"])
def test_what_is_not_an_address_comes_back(client, text):
    for reply in (
        client.post("/search", data={"text": text}),
        client.get("/site", params={"site": text}),
    ):
        assert reply.status_code == 422 and 'role="alert"' in reply.text
        assert f">{html.escape(text)}</textarea>" in reply.text


def test_notes_are_paged(client, browsing):
    ann = browsing("ann")
    for number in range(PAGE_SIZE + 1):
        page = write(client, ann, f"Visit number {number}.", private="true").text
    assert "number 0." not in page and "number 1." in page
    older = html.unescape(re.search('rel="next" href="(.*?)"', page)[1])
    assert re.findall(r"number \d+", client.get(older, headers=ann).text) == ["number 0"]


def test_only_its_writer_deletes_a_note(client, browsing):
    ann, bob = browsing("ann"), browsing("bob")
    delete = re.search(r"/site/notes/\d+/delete", write(client, ann, "Slow post.").text)[0]
    page = client.get("/site?site=shop.example", headers=bob).text
    assert delete not in page and "/report/note/" in page
    site = {"site": "shop.example"}
    assert client.post(delete, headers=bob, data=site).status_code in (403, 404)
    assert "Slow post." not in client.post(delete, headers=ann, data=site).text


@sqlite_only
def test_an_unknown_concept_or_category_loses_no_text(client, browsing):
    ann = browsing("ann")
    for wrong in ({"added": "nonsense"}, {"category": "nonsense"}):
        reply = write(client, ann, "Slow post.", **wrong)
        assert reply.status_code == 422 and ">Slow post.</textarea>" in reply.text


@sqlite_only
def test_a_refused_note_holds_no_transaction_during_its_check(client, browsing, monkeypatch):
    ann, state, free = browsing("ann"), client.app.state, []
    write(client, ann, "For my eyes.", private="true")
    checked = state.scorer.checked

    def watched(*arguments):
        free.append(state.transactions._value)
        return checked(*arguments)

    monkeypatch.setattr(state.scorer, "checked", watched)
    reply = write(client, ann, "Slow post.", site="shop.example/new", category="nonsense")
    assert free == [CONNECTIONS]
    assert reply.status_code == 422 and "For my eyes." in reply.text and "Sign out" in reply.text


@sqlite_only
def test_a_note_on_what_is_not_an_address_is_refused(client, browsing):
    reply = write(client, browsing("ann"), "Slow post.", site="")
    assert reply.status_code == 422 and "The address is empty." in reply.text


@pytest.mark.parametrize("path", ["/nowhere", "/questions/7)", "/static/nothing.css"])
def test_a_missing_page_knows_who_is_signed_in(client, browsing, path):
    reply = client.get(path, headers=browsing("ann"))
    assert reply.status_code == 404 and "There is no page at this address" in reply.text
    assert "Sign out" in reply.text and "Sign in" not in reply.text
    assert "Sign in" in client.get(path).text


@pytest.mark.parametrize("days_old", [0, 30])
def test_readers_are_told_of_a_new_account(client, browsing, days_old):
    write(client, browsing("ann", days_old=days_old), "A great shop.")
    assert ("New account" in client.get("/site?site=shop.example").text) == (days_old == 0)
