import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from sqlalchemy import event, func, null, select, update

from askance.errors import Conflict
from askance.server.charts import risk_chart
from askance.store.tables.accounts import Account, AuditEntry
from askance.store.tables.base import now
from askance.store.tables.watch import Alert, AlertState, Person, WatchedEvent
from askance.watch.alerts import Recorder
from askance.watch.review import decisions, people, queries, timeline, trail
from tests.serving import add_account, sqlite_only
from tests.watched import START, USER, raise_alert, searches


@pytest.fixture
def alert(database):
    alert = raise_alert(database)
    alert.page, alert.timeline = (
        f"/watch/alerts/{alert.id}",
        f"/watch/people/{alert.person.pseudonym}",
    )
    return alert


@pytest.fixture
def client(client):
    client.follow_redirects = False
    return client


@pytest.fixture
def rita(browsing):
    return browsing("rita", "reviewer")


def acts(database):
    with database.session() as db:
        return [(each.action, each.reason) for each in trail.page(db, decisions=True).items][::-1]


def count(database, table):
    with database.session() as db:
        return db.scalar(select(func.count()).select_from(table))


def test_an_admin_grants_the_role_to_others_only(client, browsing):
    ada, bea = browsing("ada", "admin"), browsing("bea")

    def grant(member, reviewer):
        path = f"/admin/members/{member}/reviewer"
        return client.post(path, data={"reviewer": reviewer}, headers=ada).status_code

    assert grant(1, "True") == client.get("/watch", headers=ada).status_code == 403
    assert grant(2, "True") == 303 and client.get("/watch", headers=bea).status_code == 200
    assert grant(2, "False") == 303 and client.get("/watch", headers=bea).status_code == 403
    entries = client.get("/api/v1/moderation/audit", headers=ada).json()["items"]
    assert [entry["action"] for entry in entries] == ["withdraw reviewer", "make reviewer"]


def test_pages_name_nobody_and_keep_text_as_text(client, rita, alert):
    for path in ("/watch", alert.page, alert.timeline, "/watch/trail"):
        page = client.get(path, headers=rita).text
        assert "not a finding" in page and USER not in page and "<img src=x" not in page
        assert ("&lt;img src=x" in page) == (path in (alert.page, alert.timeline))
    for path in ("/watch/people/p-0", "/watch/people/%00", "/watch/alerts/99"):
        assert client.get(path, headers=rita).status_code == 404


def test_the_queue_and_the_timeline_are_paged(client, rita, database):
    everyone = [each for n in range(22) for each in searches(f"user{n}", usual=60 * (n == 0))]
    recorder = Recorder(database, threshold=4)
    recorder.record(everyone)

    def gathered(path, pattern):
        pages = []
        while path:
            text = client.get(path, headers=rita).text
            pages.append(set(re.findall(pattern, text)))
            path = "".join(re.findall('rel="next" href="(.*?)"', text)).replace("&amp;", "&")
        return len(pages), len(set().union(*pages))

    assert gathered("/watch", r"/alerts/\d+") == (2, 22)
    assert gathered("/watch?state=confirmed", r"/alerts/\d+") == (1, 0)
    person = f"/watch/people/{recorder.pseudonyms.of('user0')}"
    assert gathered(person, r"(?:seal|bid) \d+") == (2, 72)


def test_a_decision_needs_a_reason_and_overwrites_none(client, rita, browsing, alert, database):
    def send(who, action, reason, seen=""):
        form = {"action": action, "reason": reason, "seen": seen}
        return client.post(alert.page, data=form, headers=who)

    sam = browsing("sam", "reviewer")
    assert [send(rita, "confirmed", bad).status_code for bad in (" ", "\0", "x" * 501)] == [422] * 3
    assert send(rita, "confirmed", "Odd").status_code == 303
    late = send(sam, "dismissed", "My draft")
    assert late.status_code == 409 and "Confirmed by" in late.text and "My draft" in late.text
    seen = re.search('name="seen" value="(.+?)"', late.text)[1]
    assert send(sam, "open", "A second look", seen).status_code == 303
    assert send(rita, "dismissed", "From a page older than the reopening").status_code == 409
    assert acts(database) == [("confirm alert 1", "Odd"), ("reopen alert 1", "A second look")]


@pytest.mark.parametrize("action", ["confirmed", "dismissed", "widen"])
def test_a_double_click_succeeds_and_decides_once(client, rita, browsing, alert, database, action):
    form = {"action": action, "reason": "Odd", "subject": "mergers"}
    assert [client.post(alert.page, data=form, headers=rita).status_code for _ in "12"] == [303] * 2
    sam = browsing("sam", "reviewer")
    assert client.post(alert.page, data=form, headers=sam).status_code == 409
    assert client.post(alert.page, data=form | {"reason": "New"}, headers=rita).status_code == 409
    assert len(acts(database)) == 1 + (action == "widen")


def test_the_same_decision_twice_at_once_is_saved_once(database, alert):
    with database.transaction() as db:
        reviewer = add_account(db, "rita", "reviewer").id
    both_have_read = Barrier(2)

    def decide(state):
        with database.transaction() as db:
            account, read = db.get(Account, reviewer), queries.alert(db, alert.id)
            both_have_read.wait(20)
            return decisions.decide(db, account, read, state, "At once")

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(decide, [AlertState.CONFIRMED] * 2)) == [False, True]
    assert len(acts(database)) == 1


def test_an_alert_shows_the_profile_and_no_part_of_the_name(client, rita, database):
    scanned = [
        each._replace(event=each.event._replace(query=f"Vale, Imogen {each.event.query}"))
        for each in searches()
    ]
    [alert] = Recorder(database, threshold=4).record(scanned)
    page = client.get(f"/watch/alerts/{alert.id}", headers=rita).text
    assert "pumps" in re.search('(?s)id="profile".*?</section>', page)[0]
    assert not re.search("(?i)imogen|vale", page)
    with database.transaction() as db:
        db.execute(update(WatchedEvent).values(profile=null()))  # As an earlier release left them.
    assert "No profile was recorded" in client.get(f"/watch/alerts/{alert.id}", headers=rita).text


def test_of_two_decisions_at_once_one_is_saved(database, alert):
    with database.transaction() as db:
        reviewer = add_account(db, "rita", "reviewer").id
    both_have_read = Barrier(2)

    def decide(state):
        try:
            with database.transaction() as db:
                account, read = db.get(Account, reviewer), queries.alert(db, alert.id)
                both_have_read.wait(20)
                decisions.decide(db, account, read, state, "At once")
        except Conflict:
            return None
        return state

    with ThreadPoolExecutor(2) as pool:
        (saved,) = filter(None, pool.map(decide, [AlertState.CONFIRMED, AlertState.DISMISSED]))
    with database.session() as db:
        assert db.get(Alert, alert.id).state == saved and len(acts(database)) == 1


def test_a_widening_reaches_later_scans_until_it_is_undone(client, rita, alert, database):
    form = {"action": "widen", "reason": "Seconded"}
    assert client.post(alert.page, data=form | {"subject": "all"}, headers=rita).status_code == 422
    client.post(alert.page, data=form | {"subject": "mergers"}, headers=rita)
    assert "Dismissed by" in client.get(alert.page, headers=rita).text
    assert Recorder(database).widenings(USER).categories == ("mergers",)
    undo = f"{alert.timeline}/widenings/1/undo"
    replies = [
        client.post(undo, data={"reason": why}, headers=rita) for why in ("", "Over", "Over", "Too")
    ]
    assert [reply.status_code for reply in replies] == [422, 303, 303, 409]
    assert not any(Recorder(database).widenings(USER))
    assert acts(database)[1:] == [
        ("widen profile", "mergers: Seconded"),
        ("undo widening", "mergers: Over"),
    ]


def test_who_learns_of_an_unmasking(client, rita, browsing, alert):
    unmask, pseudonym = f"{alert.timeline}/unmask", alert.person.pseudonym
    for refused in (client.get(unmask, headers=rita), client.post(unmask, headers=rita)):
        assert refused.is_client_error and USER not in refused.text
    client.post(alert.page, data={"action": "confirmed", "reason": "Quoted"}, headers=rita)
    shown = client.post(unmask, data={"reason": "Case 41"}, headers=rita)
    assert USER in shown.text and shown.headers["cache-control"] == "no-store"
    assert USER not in client.get(alert.timeline, headers=rita).text

    ada, morgan = browsing("ada", "admin"), browsing("morgan", "moderator")
    for who in (rita, ada):
        page = client.get("/watch/trail?decisions=true", headers=who).text
        assert "Case 41" in page and pseudonym in page and ("Quoted" in page) == (who is rita)
    for who, path in [
        (morgan, "/moderation/audit"),
        (morgan, "/api/v1/moderation/audit"),
        (rita, "/api/v1/me/export"),
    ]:
        text = client.get(path, headers=who).raise_for_status().text
        assert not any(word in text for word in (USER, pseudonym, "Case 41", "Quoted", "mergers"))


def test_no_name_without_a_commit(database, alert):
    def fail(_):
        raise OSError("The disk is full.")

    event.listen(database.engine, "commit", fail)
    with pytest.raises(OSError, match="full"):
        people.unmask(database, None, alert.person.pseudonym, "Case 41")
    event.remove(database.engine, "commit", fail)


@sqlite_only
def test_the_wrong_key_unmasks_nobody(client, rita, alert, database, monkeypatch):
    monkeypatch.setenv("ASKANCE_WATCH_KEY", "k" * 40)
    reply = client.post(f"{alert.timeline}/unmask", data={"reason": "Case 41"}, headers=rita)
    assert reply.status_code == 422 and "is not the one" in reply.text and not acts(database)


def test_erasure_takes_one_person_for_good(database, alert):
    raise_alert(database, user="another")
    people.unmask(database, None, alert.person.pseudonym, "About Imogen")
    with database.transaction() as db:
        assert people.erase(db, None, *people.pseudonyms_of(db, USER), "Request 7") == 42
    assert not Recorder(database, threshold=4).record(searches())
    assert [count(database, table) for table in (Person, Alert, WatchedEvent)] == [1, 1, 42]
    assert acts(database) == [("unmask", ""), ("erase", "Request 7")]
    with database.session() as db:
        assert set(db.scalars(select(AuditEntry.target))) == {"person (erased)"}


def test_the_service_expires_events_and_reasons(start, database, alert):
    people.unmask(database, None, alert.person.pseudonym, "Case 41")
    with database.transaction() as db:
        reviewer, read = add_account(db, "rita", "reviewer"), queries.alert(db, alert.id)
        decisions.decide(db, reviewer, read, AlertState.CONFIRMED, "It quotes a search")
        db.execute(update(WatchedEvent).values(recorded=now() - timedelta(days=91)))
        db.execute(update(AuditEntry).values(created=now() - timedelta(days=91)))
        assert not queries.events(db, read).items
    start()
    deadline = time.monotonic() + 30
    while acts(database) != [("unmask", "Case 41"), ("confirm alert 1", "")]:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert not any(count(database, table) for table in (Person, Alert, WatchedEvent))


@sqlite_only
def test_the_chart_agrees_with_the_alert(db, alert):
    points = timeline.of(db, alert.person, alert.threshold)
    assert risk_chart(points, alert.threshold).peak.risk == pytest.approx(alert.peak, abs=0.01)
    assert next(point.time for point in points if point.risk >= alert.threshold) == alert.time


@pytest.mark.parametrize("size", [1, 20_000])
def test_a_chart_stays_small_and_keeps_its_peak(size):
    points = [
        timeline.Point(START + timedelta(minutes=n), 1, 8.0 * (n == size // 3)) for n in range(size)
    ]
    chart = risk_chart(points, None)
    assert len(chart.line) < 1000 and min(y for _, y in chart.line) == 0
    assert all(0 <= place <= 100 for pair in chart.line for place in pair)
