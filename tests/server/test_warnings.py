import json
from datetime import date
from hashlib import sha256

import pytest

from askance.community import scores, warnlist
from askance.sites.lists.registry import Subscription
from askance.sites.lists.store import ListStore
from tests.extension.made_up import COMPLAINTS
from tests.serving import bearer, sqlite_only

LIST = "/api/v1/warnings"


@pytest.fixture(autouse=True)
def own_lists(tmp_path, monkeypatch, askance_home, knowledge):
    (tmp_path / "knowledge").symlink_to(askance_home / "knowledge")
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path))
    monkeypatch.setattr(warnlist, "FRESH_SECONDS", 0)


def block(folder, *entries):
    (folder / "made-up.txt").write_text("\n".join(entries) + "\n")
    ListStore().add("made-up", Subscription(str(folder / "made-up.txt")))


def holds(client, key):
    head, _, records = client.get(LIST).content.partition(b"\n")
    digest = sha256(key.encode())
    return digest.hexdigest() in json.loads(head)["hashes"] or digest.digest() in records


def test_it_follows_notes_and_appeals(client, database):
    assert not holds(client, "notes shop.example")
    for number, text in enumerate(COMPLAINTS):
        member = bearer(database, f"elder{number}", "expert", days_old=900)
        client.post("/api/v1/notes", json={"site": "shop.example", "text": text}, headers=member)
    assert holds(client, "notes shop.example")
    allowance = {"source": "an appeal", "entry": "shop.example", "reason": "made up"}
    with database.transaction() as db:
        scores.set_allowance(db, "shop.example", allowance | {"date": str(date.today())})
    assert holds(client, "appeal shop.example") and not holds(client, "notes shop.example")


def test_a_listing_that_was_checked_leaves_with_its_list(client, tmp_path, database):
    block(tmp_path, "scam.example")
    note = {"site": "scam.example", "text": "The parcel came on time."}
    client.post("/api/v1/notes", json=note, headers=bearer(database, "ann")).raise_for_status()
    assert holds(client, "block 3 scam.example ")
    block(tmp_path, "other.example")
    assert not holds(client, "block 3 scam.example ") and not holds(client, "notes scam.example")


@sqlite_only
def test_it_is_built_once_and_tagged_by_its_content(client, tmp_path):
    block(tmp_path, "scam.example")
    reply = client.get(LIST)
    assert reply.headers["etag"] == f'"{sha256(reply.content).hexdigest()}"'
    assert b"example" not in reply.content
    tagged = {"If-None-Match": reply.headers["etag"]}
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(warnlist, "Hashed")
        assert client.get(LIST, headers=tagged).status_code == 304
    ListStore().allow("scam.example", "made up")
    assert client.get(LIST, headers=tagged).status_code == 200


@sqlite_only
def test_a_block_reaches_the_list_and_the_pages(client, tmp_path):
    block(tmp_path, "scam.example")
    ListStore().block("pots.example", "Took a deposit", by="Ada Quill")
    assert sha256(b"block 3 pots.example ").digest() in client.get(LIST).content
    page = client.get("/site?site=pots.example").text
    assert "Took a deposit" in page and "Ada Quill" not in page


@sqlite_only
def test_a_long_list_has_prefixes_and_shards(client, tmp_path, monkeypatch):
    monkeypatch.setattr(warnlist, "MOST_IN_FULL", 10)
    names = [f"scam-{number}.example" for number in range(600)]
    block(tmp_path, *names)
    hashes = sorted(sha256(f"block 3 {name} ".encode()).digest() for name in names)
    assert client.get(LIST).content.partition(b"\n")[2] == b"".join(each[:4] for each in hashes)
    for number in range(64):
        expected = b"".join(each for each in hashes if each[0] >> 2 == number)
        assert client.get(f"{LIST}/shards/{number}").content == expected
    assert client.get(f"{LIST}/shards/64").is_client_error
