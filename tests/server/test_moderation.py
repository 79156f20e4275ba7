"""Reports, suspensions and appeals. The members, texts and lists are made up."""

from datetime import date, timedelta

import pytest
from typer.testing import CliRunner

from askance.cli import app
from askance.store.tables.notes import Note
from tests.server.test_warnings import holds
from tests.serving import add_account, sqlite_only

API, SITE = "/api/v1", "shop.example"
CHARGE = "It is a phishing site, and it stole my password."


@pytest.fixture(autouse=True)
def own_lists(knowledge, tmp_path, monkeypatch):
    """A home of its own, with the slowly built index of the shared one."""
    from askance.sites.address.index import index_path

    index = index_path()
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path / "home"))
    if index_path() != index:
        index_path().parent.mkdir(parents=True)
        index_path().symlink_to(index)


@pytest.fixture
def mod(browsing):
    return browsing("mod", "moderator")


def post(client, who, path, **body):
    return client.post(API + path, json=body, headers=who)


def items(client, who, path):
    return client.get(API + path, headers=who).json()["items"]


def check(client):
    return client.get(f"{API}/check", params={"site": SITE}).json()


def write(client, who, kind):
    if kind == "answer":
        question = post(client, who, "/questions", site=SITE, text="Well?").json()
        return post(client, who, f"/questions/{question['id']}/answers", text=CHARGE).json()["id"]
    return post(client, who, f"/{kind}s", site=SITE, text=CHARGE).json()["id"]


@pytest.mark.parametrize("kind", ["note", "question", "answer"])
def test_a_reported_text_is_hidden_and_restored(client, browsing, mod, kind):
    ann, bob, cat = browsing("ann", days_old=400), browsing("bob"), browsing("cat")
    clean = check(client)["score"]
    target = {"kind": kind, "id": write(client, ann, kind)}
    charged = check(client)["score"]
    assert (charged > clean) == (kind == "note")

    def is_seen_by(who):
        path = f"{API}/{'notes' if kind == 'note' else 'questions'}?site={SITE}"
        return CHARGE in client.get(path, headers=who).text

    def act(action, reason="Untrue.", who=mod):
        return post(client, who, "/moderation/actions", **target, action=action, reason=reason)

    sent = [
        post(client, w, "/reports", **target, reason="<i>").status_code for w in (bob, cat, bob)
    ]
    assert sent == [204, 204, 409]
    assert [case["count"] for case in items(client, mod, "/moderation/reports")] == [2]
    assert "&lt;i&gt;" in client.get("/moderation", headers=mod).text
    assert (act("hide", " ").status_code, act("hide", who=bob).status_code) == (422, 403)

    assert act("hide").status_code == 204
    assert [is_seen_by(who) for who in ({}, bob, ann, mod)] == [False, False, True, True]
    assert client.get(f"/report/{kind}/{target['id']}", headers=bob).status_code == 404
    assert CHARGE in client.get(f"/moderation/hidden?kind={kind}", headers=mod).text
    assert (check(client)["score"], items(client, mod, "/moderation/reports")) == (clean, [])

    assert act("restore", "True after all.").status_code == 204
    assert is_seen_by({}) and check(client)["score"] == pytest.approx(charged, abs=1e-3)
    post(client, browsing("dan"), "/reports", **target, reason="Rude.")
    assert [act("dismiss").status_code for _ in range(2)] == [204, 409]
    trail = [(e["actor"], e["action"]) for e in items(client, mod, "/moderation/audit")]
    assert trail == [("mod", "dismiss"), ("mod", "restore"), ("mod", "hide")]
    assert "True after all." in client.get("/moderation/audit", headers=mod).text


def test_a_private_note_is_as_one_that_does_not_exist(client, browsing):
    note = post(client, browsing("ann"), "/notes", site=SITE, text=CHARGE, private=True).json()
    admin = browsing("root", "admin")

    def replies(number):
        target = {"kind": "note", "id": number, "reason": "Why not."}
        tries = [post(client, admin, "/reports", **target)]
        for action in ("hide", "restore", "dismiss"):
            tries.append(post(client, admin, "/moderation/actions", **target, action=action))
        for page in ("/report/note", "/moderation/posts/note"):
            tries.append(client.get(f"{page}/{number}", headers=admin))
        return [(each.status_code, each.text) for each in tries]

    assert replies(note["id"]) == replies(999)
    assert {status for status, _ in replies(999)} == {404}


def test_a_moderator_suspends_only_those_below(client, browsing, mod):
    ann, clean = browsing("ann", days_old=400), check(client)["score"]
    browsing("peer", "moderator")
    write(client, ann, "note")

    def suspend(name, suspended=True):
        body = {"name": name, "suspended": suspended, "reason": "Spam."}
        return post(client, mod, "/moderation/suspensions", **body).status_code

    assert list(map(suspend, ["peer", "mod", "nobody", "Ann", "ann"])) == [403, 403, 404, 204, 409]
    assert post(client, ann, "/questions", site=SITE, text="Why?").status_code == 403
    assert check(client)["score"] == clean
    assert suspend("ann", False) == 204 and check(client)["score"] > clean
    assert "ann" in client.get("/moderation/audit", headers=mod).text


def test_a_burst_is_of_public_notes_from_fresh_accounts(client, database, mod):
    with database.transaction() as db:
        for n in range(5):
            fresh, old = add_account(db, f"new{n}"), add_account(db, f"old{n}", days_old=90)
            db.add(Note(site=SITE, author=fresh, text="Public.", concepts={}))
            db.add(Note(site="calm.example", author=old, text="Public.", concepts={}))
            for site in (SITE, "calm.example"):
                db.add(Note(site=site, author=fresh, text="Secret.", concepts={}, private=True))
    assert items(client, mod, "/moderation/bursts") == [{"site": SITE, "writers": 5, "notes": 5}]
    page = client.get(f"/moderation/burst?site={SITE}", headers=mod).text
    assert "Public." in page and "Secret." not in page


def import_feed(folder, text):
    (feed := folder / "feed.csv").write_text(text)
    CliRunner().invoke(app, ["lists", "remove", "feed"])
    result = CliRunner().invoke(app, ["lists", "add", "feed", str(feed)])
    assert result.exit_code == 0, result.output


def decide(client, who, appeal, **changes):
    body = {"uphold": True, "ownership_confirmed": True, "reason": "It is clean now."} | changes
    return post(client, who, f"/moderation/appeals/{appeal['id']}", **body).status_code


def test_an_appeal_counts_from_being_upheld_until_it_is_withdrawn(start, browsing, mod, tmp_path):
    old_feed = f"domain,date\n{SITE},{date.today() - timedelta(days=9)}\n"
    import_feed(tmp_path, old_feed)
    client, owner = start(), browsing("owner", "moderator")
    appeal = post(client, owner, "/appeals", site=SITE, statement="We cleaned it.").json()
    assert post(client, owner, "/appeals", site=SITE, statement="Again.").status_code == 409
    assert appeal["token"] in client.get("/moderation", headers=mod).text
    assert decide(client, owner, appeal) == 403
    assert decide(client, mod, appeal, ownership_confirmed=False) == 422
    assert check(client)["verdict"] == "likely-scam"

    assert [decide(client, mod, appeal) for _ in range(2)] == [200, 409]
    assert check(client)["verdict"] != "likely-scam"
    assert "It is clean now." in client.get("/appeal", headers=owner).text
    assert items(client, mod, "/moderation/cleared") == [SITE]
    import_feed(tmp_path, old_feed)
    assert check(start())["verdict"] != "likely-scam"

    assert post(client, mod, "/moderation/withdrawals", site=SITE, reason="No.").status_code == 204
    assert check(client)["verdict"] == "likely-scam"
    [seen] = items(client, owner, "/appeals")
    assert (seen["outcome"], seen["reason"]) == ("withdrawn", "No.")
    assert items(client, mod, "/appeals") == []


@sqlite_only
@pytest.mark.parametrize("is_dated", [True, False])
def test_an_appeal_excuses_an_undated_entry_but_not_a_later_one(
    start, browsing, mod, tmp_path, monkeypatch, is_dated
):
    class Earlier(date):
        @classmethod
        def today(cls):
            return date.today() - timedelta(days=5)

    import_feed(tmp_path, f"domain,date\n{SITE},{date.today()}\n" if is_dated else f"{SITE}\n")
    monkeypatch.setattr("askance.community.appeals.date", Earlier)
    client = start()
    appeal = post(client, browsing("owner"), "/appeals", site=SITE, statement="Clean.").json()
    assert decide(client, mod, appeal) == 200
    assert (check(client)["verdict"] == "likely-scam") == is_dated
    assert holds(client, f"appeal {SITE}") != is_dated


@sqlite_only
def test_no_appeal_clears_a_shared_host(client, browsing):
    owner = browsing("owner")
    shared = ["github.io", "sites.google.com", "blogspot.com", "bit.ly", "bit.ly/made-up"]
    own = ["made-up.github.io", "sites.google.com/view/made-up", "192.0.2.7", "[2001:db8::1]"]
    sent = [post(client, owner, "/appeals", site=s, statement="Mine.") for s in shared + own]
    assert [reply.status_code for reply in sent] == [422] * 5 + [201] * 4


@sqlite_only
def test_the_forms_keep_what_was_typed(client, browsing, mod):
    ann = browsing("ann")
    refused = client.post("/appeal", data={"site": "github.io", "statement": "Mine!"}, headers=ann)
    assert refused.status_code == 422 and "Mine!" in refused.text
    client.post("/appeal", data={"site": SITE, "statement": "Mine!"}, headers=ann)
    form = {"uphold": "yes", "reason": "Looks fine."}
    refused = client.post("/moderation/appeals/1", data=form, headers=mod)
    assert refused.status_code == 422 and "Looks fine." in refused.text
    client.post("/moderation/appeals/1", data={"reason": "No token."}, headers=mod)
    page = client.get("/appeal", headers=ann).text
    assert "Rejected" in page and "No token." in page
    assert items(client, mod, "/moderation/cleared") == []
