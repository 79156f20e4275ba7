"""A made-up community. Every name, site and note in it is invented."""

from datetime import timedelta
from types import SimpleNamespace

import httpx
from sqlalchemy import select, update

from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.notes import Note, ScorePoint
from tests.serving import bearer, browser_headers, session_secret

SHOP = "bargain-trainers.example"
BURST = "sudden-praise.example"
MARKUP = '<img src=x onerror="alert(1)"><b>bold</b></textarea><script>alert(2)</script>'
LONG = f"{'w' * 60}.{'m' * 60}.example"
NOTES = {
    "marta": "I paid six weeks ago and my order never arrived. Nobody answers my e-mails.",
    "idris": "This is a scam. They charged my card twice without permission.",
    "wen": "The shoes never came, and they refused to refund me. Stay away from this scam.",
}


def fill(url, database):
    """Gives the ids of what it wrote, and the session of an admin."""
    with httpx.Client(base_url=f"{url}/api/v1", trust_env=False, timeout=60) as api:
        members = {name: bearer(database, name, days_old=400) for name in (*NOTES, "owner")}
        with database.transaction() as db:
            db.execute(update(Account).where(Account.name.in_(NOTES)).values(vouched=True))

        def send(name, path, method="POST", **fields):
            reply = api.request(method, path, headers=members[name], json=fields).raise_for_status()
            return reply.json().get("id") if reply.content else None

        for name, text in NOTES.items():
            send(name, "/notes", site=SHOP, text=text)
            send(name, "/ratings", "PUT", site=SHOP, stars=2 if name == "marta" else 1)
        awkward = f"It is a scam {MARKUP} {'W' * 200}"
        note = send("wen", "/notes", site=LONG, text=awkward)
        send("marta", "/reports", kind="note", id=note, reason=awkward)
        send("wen", "/questions", site=LONG, text=awkward)
        question = send("marta", "/questions", site=SHOP, text="Has anyone got their money back?")
        send("idris", f"/questions/{question}/answers", text="My bank reversed the charge.")
        send("owner", "/appeals", site=LONG, statement="We have changed our carrier.")
        admin = session_secret(database, "robin", "admin", 400)
        members["robin"] = browser_headers(admin)
        own = send("robin", "/notes", site=LONG, text=awkward, private=True)
        send("robin", f"/notes/{own}", "PATCH", category="Spam")
        send("wen", "/questions", site=LONG, text="Would you buy there?", to="robin")
    with database.transaction() as db:
        for table in (Note, ScorePoint):  # As if it had taken some weeks.
            rows = db.scalars(select(table).filter_by(site=SHOP).order_by(table.id.desc()))
            for age, row in enumerate(rows, 1):
                row.created = now() - timedelta(days=5 * age)
        member = db.scalar(select(Account.id).filter_by(name="wen"))
    return SimpleNamespace(note=note, own=own, question=question, member=member, admin=admin)


def moderate(url, database):
    """Gives each of the moderators' pages something to show."""
    awkward = f"{MARKUP} {'W' * 200}"
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:

        def send(who, path, **fields):
            reply = client.post(f"/api/v1{path}", headers=who, json=fields)
            return reply.raise_for_status().json()["id"]

        def submit(path, **fields):
            reply = client.post(path, headers=moderator, data={"reason": awkward, **fields})
            assert reply.is_redirect, reply.text

        moderator = bearer(database, "morgan", "moderator", 400)
        for number in range(7):
            fresh = bearer(database, f"fresh{number}")
            note = send(fresh, "/notes", site=BURST, text=f"Great shop! {awkward}")
        appeal = send(fresh, "/appeals", site=f"{'m' * 60}.example", statement=awkward)
        submit(f"/moderation/appeals/{appeal}", uphold="yes", confirmed="yes")
        submit(f"/moderation/posts/note/{note}", action="hide")
        submit("/moderation/members", name="fresh6")
