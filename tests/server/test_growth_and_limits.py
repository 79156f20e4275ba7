"""What must hold in a large community, and for a visitor with many addresses. All is made up."""

import threading
import time

from fastapi import Request
from sqlalchemy import insert

from askance.community import experts
from askance.server.access import client_of
from askance.store.tables.notes import Note
from tests.serving import add_account


def test_a_large_communitys_experts_are_found_outside_requests(client, database, monkeypatch):
    threads, credits = set(), experts._credits

    def noted(db):
        threads.add(threading.current_thread().name)
        return credits(db)

    monkeypatch.setattr(experts, "_credits", noted)
    with database.transaction() as db:
        members = add_account(db, "eve"), add_account(db, "mod", "moderator")
        said = {"text": "Made up.", "concepts": {"phishing": ""}}
        rows = [{"site": f"s{n}.example", "author_id": m.id} for n in range(300) for m in members]
        db.execute(insert(Note), [row | said for row in rows])
    deadline = time.monotonic() + 60
    while not (found := client.get("/api/v1/experts").json()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert found[0]["experts"][0]["name"] == "eve" and threads == {"Experts"}


def test_one_ipv6_subscriber_is_one_client():
    hosts = "2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"
    first, same, other = (client_of(Request({"type": "http", "client": (h, 1)})) for h in hosts)
    assert first == same != other
