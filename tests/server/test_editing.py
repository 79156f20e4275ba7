"""Editing a note. The members and texts are made up."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.test_moderation import API, CHARGE, SITE, check, items, post
from tests.serving import sqlite_only

PRAISE = "A good shop. My parcel arrived quickly."
TWO_CHARGES = "This is a scam. My order never arrived."


@pytest.fixture
def ann(browsing):
    return browsing("ann", "expert")


def write(client, who, text=CHARGE, site=SITE, **more):
    return post(client, who, "/notes", site=site, text=text, **more).json()["id"]


def edit(client, who, note, **changes):
    return client.patch(f"{API}/notes/{note}", json=changes, headers=who)


def rule(client, moderator, note, action):
    sent = {"kind": "note", "id": note, "action": action, "reason": "Made up"}
    return post(client, moderator, "/moderation/actions", **sent)


def test_the_score_follows_the_text_concepts_category_and_privacy(client, ann):
    before = check(client)["score"]
    note = write(client, ann)
    charged, [written] = check(client)["score"], items(client, {}, f"/notes?site={SITE}")
    assert charged > before and written["edited"] is None
    edited = edit(client, ann, note, text=PRAISE).json()
    assert edited["edited"] and edited["created"] == written["created"]
    assert check(client)["score"] <= before and "stole" not in str(check(client))
    for changes in {"concepts": ["phishing"]}, {"concepts": [], "category": "spyware or adware"}:
        assert edit(client, ann, note, **changes).json()["text"] == PRAISE
        assert check(client)["score"] > before
    assert edit(client, ann, note, text=CHARGE, category=None).json()["category"] is None
    edit(client, ann, note, private=True)
    assert check(client)["score"] == before and not items(client, {}, f"/notes?site={SITE}")
    assert not items(client, {}, f"/history?site={SITE}")
    edit(client, ann, note, private=False)
    assert check(client)["score"] == charged


@sqlite_only
def test_a_new_text_is_unconfirmed_and_keeps_what_was_struck_out(client, ann):
    note = write(client, ann, TWO_CHARGES, concepts=["non-delivery"])
    same = edit(client, ann, note, text=f" {TWO_CHARGES}\r\n", private=False).json()
    assert same["confirmed"] and not same["edited"]
    edited = edit(client, ann, note, text=f"{TWO_CHARGES} That was in May.").json()
    assert edited["concepts"] == ["non-delivery"] and not edited["confirmed"]


@sqlite_only
def test_a_bad_edit_changes_nothing(client, ann, browsing):
    note, secret = write(client, ann), write(client, ann, private=True)
    before, admin = items(client, ann, "/me/notes"), browsing("bob", "admin")
    for bad in (
        {"text": " "},
        {"text": "x" * 5001},
        {"text": PRAISE, "concepts": ["nonsense"]},
        {"text": PRAISE, "category": "nonsense"},
        {"site": "other.example"},
        {"hidden": False},
    ):
        assert edit(client, ann, note, **bad).status_code == 422
    assert [edit(client, admin, n, text=PRAISE).status_code for n in (note, secret)] == [403, 404]
    assert items(client, ann, "/me/notes") == before and len(before) == 2
    assert not items(client, admin, "/me/notes")


def test_a_hidden_note_stays_hidden_and_counts_against_its_writer(client, ann, browsing):
    mod, before = browsing("mod", "moderator"), check(client)["score"]
    rule(client, mod, note := write(client, ann), "hide")
    assert edit(client, ann, note, text=TWO_CHARGES, private=False).json()["hidden"]
    assert edit(client, ann, note, private=True).status_code == 409
    assert check(client)["score"] == before and not items(client, {}, f"/notes?site={SITE}")
    assert client.get(f"{API}/standing", headers=ann).json()["record"] == -2


def test_an_edit_does_not_escape_a_report(client, ann, browsing):
    mod, bob, note = browsing("mod", "moderator"), browsing("bob"), write(client, ann)

    def report():
        return post(client, bob, "/reports", kind="note", id=note, reason="Untrue").status_code

    report()
    for changes in {"text": "Nothing."}, {"private": True}, {"text": PRAISE, "private": False}:
        edit(client, ann, note, **changes)
    [case] = items(client, mod, "/moderation/reports")
    assert (case["reported_text"], case["post"]["text"]) == (CHARGE, PRAISE)
    assert report() == 409
    rule(client, mod, note, "dismiss")
    edit(client, ann, note, text=CHARGE)
    assert report() < 300 and items(client, mod, "/moderation/reports")[0]["reported_text"] is None
    rule(client, mod, note, "dismiss")
    assert report() == 409


@sqlite_only
@pytest.mark.parametrize(
    ("written", "edits", "earns"),
    [
        ({}, [{"text": f"{CHARGE} It was in May."}], True),
        ({"text": PRAISE}, [{"text": CHARGE}], False),
        ({"text": PRAISE}, [{"concepts": ["phishing"]}], False),
        ({"private": True}, [{"private": False}], False),
        ({}, [{"private": True}, {"private": False}], False),
    ],
)
def test_an_edit_earns_no_standing(client, ann, browsing, written, edits, earns):
    bob, sites = browsing("bob"), [SITE, "other.example"]
    for site in sites:
        note = write(client, bob, **{"site": site} | written)
        write(client, ann, site=site)
        for changes in edits:
            edit(client, bob, note, **changes).raise_for_status()
    assert client.get(f"{API}/standing", headers=bob).json()["record"] == 2 * earns
    assert ("bob" in client.get(f"{API}/experts").text) == earns


@pytest.mark.parametrize("edits", [[{"private": True}, {"private": False}], [{"text": PRAISE}]])
def test_an_edit_passes_no_standing_to_the_next_writer(client, ann, browsing, edits):
    first, bob = browsing("first", "expert"), browsing("bob")
    for site in SITE, "other.example":
        note = write(client, first, site=site)
        write(client, bob, site=site)
        write(client, ann, site=site)
        for changes in edits:
            edit(client, first, note, **changes).raise_for_status()
            assert client.get(f"{API}/standing", headers=bob).json()["record"] == 0
    assert "bob" not in client.get(f"{API}/experts").text


@sqlite_only
def test_edits_do_not_overturn_an_upheld_appeal(client, browsing):
    writers = [browsing(name, "expert") for name in ("ann", "bob", "cy")]
    notes = [write(client, who, TWO_CHARGES) for who in writers]
    assert check(client)["verdict"] == "likely-scam"
    appeal = post(client, browsing("owner"), "/appeals", site=SITE, statement="Mine.").json()["id"]
    upheld = {"uphold": True, "ownership_confirmed": True, "reason": "Seen"}
    post(client, browsing("mod", "moderator"), f"/moderation/appeals/{appeal}", **upheld)
    for who, note in zip(writers, notes, strict=True):
        for changes in {"private": True}, {"text": f"{TWO_CHARGES} Again.", "private": False}:
            edit(client, who, note, **changes).raise_for_status()
    assert check(client)["verdict"] != "likely-scam"


def test_edits_at_once_leave_the_score_in_step(client, ann):
    before, note = check(client)["score"], write(client, ann)
    changes = [{"private": bool(n % 2), "text": f"{CHARGE} Number {n}."} for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda each: edit(client, ann, note, **each), changes))
    assert {reply.status_code for reply in replies} <= {200, 409}
    [stored] = items(client, ann, "/me/notes")
    assert (check(client)["score"] == before) == stored["private"]
