"""What an appeal excuses, and what the pages say of it. All is made up."""

from datetime import date, timedelta
from functools import partial

import pytest
from sqlalchemy import select

from askance.community import allowances, scorer, scores
from askance.community.rulings import Rulings
from askance.sites import Checker
from askance.sites.listing import is_overtaken
from askance.sites.lists import rules
from askance.sites.lists.selection import Selection
from askance.sites.lists.store import ListStore
from askance.store.tables.notes import Note
from tests.server.test_warnings import block, holds, own_lists  # noqa: F401
from tests.serving import bearer, sqlite_only

SITE = "kettles.example"


class Service:
    def __init__(self, client, database):
        self.client, self.database, self.writers = client, database, 0
        self.mod, self.owner = bearer(database, "mod", "moderator"), bearer(database, "owner")

    def post(self, path, headers, **body):
        return self.client.post(f"/api/v1{path}", json=body, headers=headers).raise_for_status()

    def report(self, count=3, role="expert", text="Scam, never arrived"):
        for _ in range(count):
            self.writers += 1
            writer = bearer(self.database, f"writer{self.writers}", role)
            note = self.post("/notes", writer, site=SITE, text=text).json()
        return note["id"], writer

    def appeal(self, site=SITE):
        return self.post("/appeals", self.owner, site=site, statement="It is clean.").json()

    def uphold(self, site=SITE):
        decision = {"uphold": True, "ownership_confirmed": True, "reason": "It is."}
        return self.post(
            f"/moderation/appeals/{self.appeal(site)['id']}", self.mod, **decision
        ).json()

    def check(self):
        return self.client.get("/api/v1/check", params={"site": SITE}).json()

    def page(self, path, headers=None):
        return self.client.get(path, headers=headers or self.mod).text

    def is_shown_as_cleared(self):
        shown = {
            SITE in self.page("/moderation/cleared"),
            SITE in self.page("/api/v1/moderation/cleared"),
            "appeal was upheld" in self.page(f"/site?site={SITE}"),
            "allowed" in self.check()["facts"],
            holds(self.client, f"appeal {SITE}"),
        }
        assert len(shown) == 1
        return shown.pop()


@pytest.fixture
def service(own_lists, client, database):  # noqa: F811
    return Service(client, database)


def test_only_later_reports_condemn_a_cleared_site(service):
    service.report()
    assert service.check()["verdict"] == "likely-scam"
    service.uphold()
    assert service.check()["summary"] == "The moderators have cleared this site on appeal."
    service.report(2)
    service.report(4, "member")
    assert service.check()["verdict"] != "likely-scam" and service.is_shown_as_cleared()
    last, _ = service.report(1)
    assert service.check()["reason"] == "reported" and not service.is_shown_as_cleared()
    assert holds(service.client, f"notes {SITE}")
    assert "members have reported fraud since" in service.page("/appeal", service.owner)

    service.post(
        "/moderation/actions", service.mod, kind="note", id=last, action="hide", reason="x"
    )
    assert service.is_shown_as_cleared()
    service.post("/moderation/withdrawals", service.mod, site=SITE, reason="A mistake.")
    assert service.check()["facts"]["comments"]["reports"] == 5


@sqlite_only
def test_an_appeal_of_the_first_release_excuses_its_whole_day(service, database):
    service.report()
    day = date.today() - timedelta(days=3)
    stored = {"source": "the moderators", "entry": SITE, "reason": "", "undated": []}
    with database.transaction() as db:
        scores.set_allowance(db, SITE, stored | {"date": str(day)})
    assert service.check()["verdict"] == "likely-scam"
    with database.transaction() as db:
        for note in db.scalars(select(Note)):
            note.created -= timedelta(days=3)
        scores.evidence_changed(db, [SITE])
    assert service.check()["verdict"] == "low-risk"


@sqlite_only
def test_a_listing_from_later_that_day_ends_it(service, tmp_path):
    block(tmp_path, "other.example")
    service.uphold()
    assert service.is_shown_as_cleared()
    block(tmp_path, "other.example", SITE)
    assert service.check()["verdict"] == "likely-scam" and not service.is_shown_as_cleared()
    assert "has been listed since" in service.page("/appeal", service.owner)
    service.uphold()
    block(tmp_path, SITE)
    assert service.is_shown_as_cleared()


@sqlite_only
def test_a_later_entry_counts_beside_an_excused_one_of_its_list(service, tmp_path):
    def is_condemned(page):
        reply = service.client.get("/api/v1/check", params={"site": SITE + page})
        return reply.json()["verdict"] == "likely-scam"

    block(tmp_path, f"http://{SITE}/a", f"http://{SITE}/b/c")
    service.uphold()
    block(tmp_path, *(f"http://{SITE}{page}" for page in ("/a", "/a/new", "/b", "/b/c")))
    assert [*map(is_condemned, ["/a", "/a/new", "/b", "/b/c"])] == [False, True, True, True]
    assert holds(service.client, f"excused 1 {SITE} /a")


def test_a_later_listing_that_has_faded_ends_nothing():
    def listed(days_ago):
        day = str(date.today() - timedelta(days_ago))
        return [{"source": "feed", "entry": SITE, "threat": "scam", "date": day, "covers": True}]

    allowance = {"date": str(date.today() - timedelta(400)), "undated": []}
    assert is_overtaken(allowance, listed(9)) and not is_overtaken(allowance, listed(300))


def test_an_export_keeps_what_notes_condemn_while_lists_change(service, database):
    service.report()
    scores._reconsider_condemned(service.client.app.state.scorer)
    with database.session() as db:
        assert allowances.decided(db).condemned == [SITE]


@sqlite_only
def test_a_moderator_is_told_of_the_hosts_block(service):
    ListStore().block(SITE, "Made up")
    service.appeal()
    for path in "/moderation", "/api/v1/moderation/appeals":
        assert f"The host has blocked {SITE}, and no appeal lifts that" in service.page(path)
    ListStore().withdraw(SITE)
    assert "no appeal lifts" not in service.page("/moderation")


@sqlite_only
@pytest.mark.parametrize("decision", ["allow", "block"])
def test_the_hosts_lists_are_not_called_the_visitors(service, decision):
    assert "askance lists" not in service.page(f"/site?site={SITE}")
    getattr(ListStore(), decision)(SITE, "Made up")
    for path in "/site", "/api/v1/check":
        words = service.client.get(path, params={"site": SITE}).text.lower()
        assert "the host" in words and "your own" not in words and "your allow" not in words


@sqlite_only
def test_the_trail_keeps_its_subject_until_erasure(service):
    note, writer = service.report(1)
    act = {"kind": "note", "id": note, "action": "hide", "reason": "It names a neighbour."}
    service.post("/moderation/actions", service.mod, **act)
    assert "since removed" not in service.page("/moderation/audit")
    service.client.delete(f"/api/v1/notes/{note}", headers=writer).raise_for_status()
    for path in "/moderation/audit", "/api/v1/moderation/audit":
        assert all(words in service.page(path) for words in (SITE, "writer1", "neighbour"))
    assert f"/moderation/posts/note/{note}" not in service.page("/moderation/audit")
    assert "audit.member_id" not in service.page("/api/v1/me/export", writer)
    service.post("/me/erasure", writer, name="writer1")
    trail = service.page("/moderation/audit")
    assert SITE in trail and "writer1" not in trail and "neighbour" not in trail


@sqlite_only
def test_the_same_words_after_an_appeal_are_a_new_report(service, browsing):
    writers = [browsing(name, "expert") for name in ("ann", "bob", "cy")]
    for _ in range(2):
        for writer in writers:
            note = {"site": SITE, "text": "Scam, never arrived"}
            service.client.post("/site/notes", data=note, headers=writer).raise_for_status()
        assert service.check()["verdict"] == "likely-scam"
        service.uphold()


FORM = "docs.google.com/forms/d/e/1MadeUp"
VIEW, EDIT = f"{FORM}/viewform", f"{FORM}/edit"


@sqlite_only
@pytest.mark.parametrize(
    ("listed", "appealed", "later", "condemned"),
    [
        ([FORM], VIEW, [], {FORM, EDIT}),
        ([], VIEW, [FORM], {FORM, VIEW, EDIT}),
        ([FORM], FORM, [], set()),
        ([FORM], FORM, [EDIT], {EDIT}),
        ([VIEW], FORM, [], {VIEW}),
    ],
)
def test_all_agree_on_links_within_links(
    service, database, knowledge, tmp_path, monkeypatch, listed, appealed, later, condemned
):
    def by_service(link):
        reply = service.client.get("/api/v1/check", params={"site": link})
        return reply.json()["verdict"] == "likely-scam"

    def by_export(link):
        is_blocked = any(f"|https://{each}^" in exported for each in (FORM, link))
        return is_blocked and f"@@|https://{link}|" not in exported

    def by_extension(link):
        keys = [f"1 docs.google.com {each[each.index('/') :]}" for each in (FORM, link)]
        has = partial(holds, service.client)
        is_blocked = any(has(f"block {key}") and not has(f"excused {key}") for key in keys)
        return is_blocked and not has(f"appeal {link}")

    def by_proxy(link):
        return Checker("offline", recall=rulings.recall).check(link).verdict == "likely-scam"

    monkeypatch.setattr(scorer, "BRIEF_SECONDS", 0)
    block(tmp_path, "other.example", *listed)
    assert by_service(VIEW) == bool(listed)
    assert not service.uphold(appealed)["obstacle"]
    if later:
        block(tmp_path, "other.example", *listed, *later)
    with database.session() as db:
        selection = Selection(knowledge, date.today(), **allowances.decided(db)._asdict())
    exported = rules.adblock(selection)
    with Rulings(database.name, print).following() as rulings:
        for judge in by_service, by_export, by_extension, by_proxy:
            assert set(filter(judge, [FORM, VIEW, EDIT])) == condemned, judge.__name__
