import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import func, select
from typer.testing import CliRunner

from askance.cli import app as command_line
from askance.community import scorer
from askance.community.rates import Rate
from askance.server.checking import Checks
from askance.sites import Answer, Status
from askance.sites.online.guard import is_public
from askance.store.tables import Table
from tests.community.test_scores import REPORTS, SITE, Forum, online
from tests.serving import bearer, sqlite_only
from tests.sites.online.servers import Internet


def check(client, site=SITE):
    return client.get("/api/v1/check", params={"site": site})


def post(client, headers, **fields):
    note = {"site": SITE, "text": REPORTS[0], **fields}
    return client.post("/api/v1/notes", content=json.dumps(note), headers=headers | JSON)


def run(*arguments):
    result = CliRunner().invoke(command_line, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def use(client, new_scorer):
    client.app.state.scorer, client.app.state.checks = new_scorer, Checks(new_scorer)


JSON = {"Content-Type": "application/json"}


@sqlite_only
def test_a_check_is_the_command_lines_and_stores_nothing(client, db):
    printed, reply = json.loads(run("check", SITE, "--offline", "--json")), check(client).json()
    assert reply.keys() == {*printed, "subject"} and reply["evidence"] == printed["evidence"]
    sites = [SITE, "no address", "a\0b.example", "\ud800", "a.example and b.com, or c.com"]
    batch = client.post("/api/v1/checks", content=json.dumps({"sites": sites}), headers=JSON)
    first, *rest = batch.json()["items"]
    assert first == reply and all("error" in each for each in rest) and len(rest) == 4
    assert client.post("/api/v1/checks", json={"sites": [SITE] * 101}).status_code == 422
    for table in Table.metadata.tables.values():
        assert not db.scalar(select(func.count()).select_from(table))


def test_a_note_reaches_another_workers_kept_check(start, database):
    one, other, ann = start(), start(), bearer(database, "ann")
    before = check(other).json()
    assert check(other).json() == before
    note = post(one, ann).json()
    assert note["author"] == "ann" and "non-delivery" in note["concepts"]
    assert check(other).json()["score"] > before["score"]
    assert len(other.get("/api/v1/history", params={"site": SITE}).json()["items"]) == 2
    assert one.delete(f"/api/v1/notes/{note['id']}", headers=ann).status_code == 204
    assert check(other).json() == before


def test_who_sees_and_deletes_a_note(client, database):
    ann, admin = bearer(database, "ann"), bearer(database, "root", "admin")
    private = post(client, ann, private=True).json()["id"]
    public = [post(client, ann, text=f"Note {n}.").json()["id"] for n in range(21)][::-1]

    def seen(headers):
        page = client.get("/api/v1/notes", params={"site": SITE}, headers=headers).json()
        query = {"site": SITE, "before": page["next"]}
        rest = client.get("/api/v1/notes", params=query, headers=headers).json()
        return [note["id"] for note in page["items"] + rest["items"]]

    assert seen({}) == seen(admin) == public and seen(ann) == [*public, private]
    assert client.delete(f"/api/v1/notes/{private}", headers=admin).status_code == 404
    assert client.delete(f"/api/v1/notes/{public[0]}", headers=admin).status_code == 403


def test_bad_notes_are_refused(client, database):
    ann = bearer(database, "ann")
    faults = [{"text": " "}, {"text": "a\0"}, {"text": "a" * 5001}, {"site": "?"}, {"privat": True}]
    for fault in [*faults, {"category": "x"}, {"concepts": ["\ud800"]}]:
        assert post(client, ann, **fault).status_code == 422, fault
    assert not client.get("/api/v1/notes", params={"site": SITE}).json()["items"]


@sqlite_only
def test_drafts_categories_and_ratings(client, database):
    found = client.post(
        "/api/v1/concepts/read", json={"text": "It is not a scam. Nothing arrived."}
    )
    ids = {concept["id"] for concept in found.json()["concepts"]}
    assert "non-delivery" in ids and "scam-claim" not in ids
    assert ids <= {concept["id"] for concept in client.get("/api/v1/concepts").json()}
    assert len(client.get("/api/v1/categories").json()) == 17
    rated = client.put(
        "/api/v1/ratings", json={"site": SITE, "stars": 2}, headers=bearer(database, "ann")
    )
    assert rated.json() == {"count": 1, "mean": 2, "mine": 2}
    assert client.get("/api/v1/ratings", params={"site": SITE}).json()["mine"] is None


@sqlite_only
def test_an_admin_vouches(client, database, browsing):
    members, admin = (
        [bearer(database, name) for name in ("ann", "bob", "cat")],
        browsing("root", "admin"),
    )
    for headers, text in zip(members, REPORTS, strict=True):
        post(client, headers, text=text)
    assert (
        client.put("/api/v1/standing", json={"name": "ann"}, headers=members[0]).status_code == 403
    )
    for name in "ann", "bob":
        assert (
            client.put("/api/v1/standing", json={"name": name}, headers=admin).json()["weight"] == 1
        )
    assert check(client).json()["verdict"] != "likely-scam"
    client.post("/admin/members/3/vouch", data={"vouched": "True"}, headers=admin)
    page = client.get("/admin/members?search=cat", headers=admin)
    assert "Stop vouching" in page.text and check(client).json()["verdict"] == "likely-scam"


@sqlite_only
def test_lists_are_judged_by_address_and_not_given_away(start, tmp_path, monkeypatch):
    home = tmp_path / "home"
    monkeypatch.setenv("ASKANCE_HOME", str(home))
    client, page = start(), f"https://{SITE}/login"
    assert check(client, page).json()["verdict"] == "unknown"
    (feed := tmp_path / "secret-feed.txt").write_text(page + "\n")
    run("lists", "add", "feed", feed)
    listed = check(client, page)
    assert listed.json()["verdict"] == "likely-scam" != check(client).json()["verdict"]
    next(home.rglob("lists.json")).write_text("{")
    broken = check(client, page)
    assert broken.json()["sources"]["lists"] == "failed"
    assert str(tmp_path) not in listed.text + broken.text and "secret" not in listed.text


@sqlite_only
def test_look_ups_are_limited_and_hold_nothing_up(client, database, monkeypatch):
    monkeypatch.setattr(scorer, "LOOK_UPS", Rate("look-ups", 11, 10))
    waiting, release = threading.Semaphore(0), threading.Event()

    class Slow(Forum):
        def ask(self, addresses):
            if addresses[0].site != SITE:
                waiting.release()
                release.wait(60)
            return super().ask(addresses)

    use(client, online(database, Slow(Answer(Status.NOT_FOUND))).scorer)
    check(client)
    with ThreadPoolExecutor(10) as threads:
        slow = [threads.submit(check, client, f"slow{n}.example") for n in range(10)]
        try:
            assert all(waiting.acquire(timeout=30) for _ in slow)
            assert check(client).is_success and check(client, "more.example").status_code == 429
            assert post(client, bearer(database, "ann"), site="b.example").status_code == 201
            assert not any(each.done() for each in slow)
        finally:
            release.set()
    assert all(each.result().is_success for each in slow)


@sqlite_only
@pytest.mark.parametrize("site", ["kettles.com", "127.0.0.1"])
def test_a_check_cannot_reach_the_hosts_network(client, database, site):
    """The mock site is on loopback, and so stands for a private server."""
    with Internet() as internet:
        internet.add_site("kettles.com")
        network = replace(internet.network, may_connect=is_public)
        use(client, scorer.Scorer(database, "online", without=["registration"], network=network))
        reply = check(client, site).json()
    assert reply["sources"]["page"] == reply["sources"]["certificate"] == "no-data"
    assert "private" in reply["unchecked"]["page"] and "addresses" not in reply["facts"]


def test_a_page_moves_only_its_own_check(client):
    html = "<title>PayPal: Log in</title><input type=password><!-- marker -->" + " " * 2**20
    reply = client.post("/api/v1/checks/page", json={"site": SITE, "html": html})
    assert reply.json()["reason"] == "false-login" and "marker" not in reply.text
    assert client.get("/api/v1/check", params={"site": SITE}).json()["reason"] != "false-login"
