"""What the last release filed under made-up links with tracking parameters and recipients."""

from contextlib import closing
from datetime import timedelta
from functools import partial

from fastapi.testclient import TestClient
from sqlalchemy import Boolean, MetaData, select

from askance.server.app import create_app
from askance.server.settings import Settings
from askance.store import migrations
from askance.store.database import Database
from askance.store.tables.accounts import AuditEntry
from askance.store.tables.base import now
from askance.store.tables.notes import FormerSubject, Rating, Site
from askance.store.tables.questions import Question

FORM = "docs.google.com/forms/d/1MadeUp"
OLD = [f"{FORM}?e=jos%C3%A9.o%27neil@corp.example", f"{FORM}?usp=sf_link&utm_source=a"]
WRAPPED = "urldefense.com/v3/__https://shop.example/__;!!A$"


def test_notes_are_found_under_the_page_itself(knowledge, database_url, monkeypatch):
    allowance = {"source": "the moderators", "reason": "Made up", "date": "2026-01-01"}
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "upgrade", partial(migrations.upgrade, target="0003"))
        released = Database(database_url)
    with closing(released), released.engine.begin() as connection:
        (schema := MetaData()).reflect(connection)

        def add(name, /, **values):
            table = schema.tables[name]
            flags = {c.name: False for c in table.c if isinstance(c.type, Boolean)}
            made = {"created": now()} if "created" in table.c else {}
            connection.execute(table.insert().values(flags | made | values))

        add("accounts", name="ada", role="member")
        add("notes", site=f"{FORM}?pli=1", author_id=1, text="First", concepts={}, suggested={})
        add("audit", action="restore", target="note 1", reason="")
        for age, site in enumerate([*OLD, WRAPPED, "no address"]):
            own = {"site": site, "author_id": 1}
            add("notes", **own, text=f"Note {age}", concepts={}, suggested={})
            add("ratings", **own, stars=age + 1, created=now() - timedelta(age))
            add("questions", **own, text="Is it safe?")
            add("merits", **own, points=-3)
            add("sites", name=site, revision=0, allowance=allowance | {"entry": site})
    app = create_app(Settings(database=database_url, mode="offline"))
    with TestClient(app, base_url="http://localhost") as client:
        for link, count in (FORM, 3), (OLD[0], 3), ("shop.example", 1), (WRAPPED, 1):
            assert len(client.get("/api/v1/notes", params={"site": link}).json()["items"]) == count
        page = client.get("/site", params={"site": OLD[0]}).text
        assert "Note 1" in page and "corp.example" not in page
    with closing(Database(database_url)) as migrated, migrated.session() as db:
        assert db.scalars(select(Rating.stars).filter_by(site=FORM)).all() == [1]
        assert set(db.scalars(select(Question.site))) == {FORM, "shop.example", "no address"}
        assert db.get(Site, FORM).allowance["entry"] == FORM and not db.get(Site, OLD[0])
        assert not db.get(Site, "shop.example").allowance
        assert not db.scalars(select(FormerSubject)).all()
        assert db.execute(select(AuditEntry.site, AuditEntry.member_id)).all() == [(FORM, 1)]
