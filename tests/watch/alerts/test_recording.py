import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
import sqlalchemy as sql

from askance.errors import AskanceError
from askance.store.backup import back_up, restore
from askance.store.database import Database
from askance.store.tables import Table
from askance.store.tables.base import now
from askance.store.tables.watch import Alert, AlertState, WatchedEvent, Widening
from askance.watch.alerts import Recorder, expiry, history
from askance.watch.alerts.budget import episodes, threshold_for
from askance.watch.alerts.formats import record
from askance.watch.alerts.listing import list_alerts
from askance.watch.events import Profile
from askance.watch.judgement import EXEMPT
from tests.watch.alerts.made_up import USER, burst, busy_log, search


def rows(database):
    with database.session() as db:
        found = {name: db.execute(t.select()).all() for name, t in Table.metadata.tables.items()}
    return {name: each for name, each in found.items() if each}


def alerts(database):
    return [record(alert) for alert in list_alerts(database)]


def leads(database):
    """The risk itself depends on how much of the log there was to learn from."""
    return sorted(
        (each["person"], each["time"].date(), each["subject"]) for each in alerts(database)
    )


@pytest.fixture
def expected(tmp_path):
    with closing(Database(tmp_path / "at-once.db")) as database:
        assert len(Recorder(database).record(busy_log())) == 8
        return leads(database)


@pytest.mark.parametrize("restarts", [False, True])
def test_parts_give_the_same_alerts_as_the_whole(database, expected, restarts):
    log, recorder, raised = busy_log(), Recorder(database), []
    for start in range(0, len(log), 23):
        raised += (Recorder(database) if restarts else recorder).record(log[start : start + 30])
    assert leads(database) == expected
    assert len(raised) == len(expected)
    assert Recorder(database).record(log) == []


def test_a_log_in_any_order_gives_the_same_alerts(database, tmp_path):
    log = busy_log()
    with closing(Database(tmp_path / "in-order.db")) as in_order:
        assert Recorder(in_order).record(log)
        expected = alerts(in_order)
    random.Random(0).shuffle(log)
    Recorder(database).store(log[:300])  # And is killed.
    Recorder(database).record(log)
    assert alerts(database) == expected


def test_two_scans_at_once(database, expected):
    def scan(size):
        log, recorder = busy_log(), Recorder(database)
        return sum(len(recorder.record(log[n : n + size])) for n in range(0, len(log), size))

    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(scan, [25, 40])) == len(expected)
    assert leads(database) == expected


def test_late_events_complete_an_episode_and_never_repeat_it(database):
    recorder = Recorder(database)
    assert not recorder.record([*burst(10, count=2), search(30 * 1440)])
    assert len(recorder.record(burst(5, count=3))) == 1
    assert not recorder.record(burst(-20))
    [alert] = list_alerts(database)
    assert len(alert.evidence) == 13


@pytest.mark.parametrize("state", [AlertState.DISMISSED, AlertState.CONFIRMED])
def test_after_a_decision_another_subject_or_another_week_alerts_again(database, state):
    def record_and_decide(log):
        raised = Recorder(database).record(log)
        with database.transaction() as db:
            db.execute(sql.update(Alert).values(state=state))
        return [alert.subject for alert in raised]

    assert record_and_decide(burst()) == ["chemistry"]
    assert record_and_decide(burst(60, "law")) == ["law"]
    days = [day for day in range(1, 22) if record_and_decide(burst(1440 * day))]
    assert days == [7, 14, 21]


def test_a_late_subject_does_not_vanish_into_a_later_alert(database):
    recorder = Recorder(database)
    [first] = recorder.record([search(0, "law"), *burst(60)])
    assert first.subject == "chemistry"
    assert [alert.subject for alert in recorder.record(burst(1, "law"))] == ["law"]
    assert not Recorder(database).record([search(-1, "law"), search(70, "chemistry")])


@pytest.mark.parametrize("user", ["jsmith@corp.example", "CORP\\jsmith"])
def test_a_name_is_masked_without_its_domain_too(database, user):
    Recorder(database).record([search(0, "law", user=user, query="JSmith appraisal")])
    assert "jsmith" not in str(rows(database)).lower()


def test_no_name_or_key_is_stored(database, home):
    recorder = Recorder(database)
    [alert] = recorder.record([*burst(), search(9, "chemistry", query=f"{USER.upper()} \0\ud800")])
    stored = str(rows(database)).lower()
    assert USER not in stored
    assert (home / "watch.key").read_text().strip() not in stored
    assert (home / "watch.key").stat().st_mode & 0o777 == 0o600
    assert recorder.pseudonyms.unseal(alert.person.sealed_name) == USER


def test_exempt_and_unplaced_events_leave_no_trace(database):
    recorder = Recorder(database)
    before = rows(database)
    recorder.record([*burst(judgement=EXEMPT), *burst(user="")])
    assert rows(database) == before
    assert recorder.unplaced == 8


def test_a_wrong_or_lost_key_is_an_error(database, home, monkeypatch):
    Recorder(database).record(burst())
    key = (home / "watch.key").read_text()
    (home / "watch.key").unlink()
    with pytest.raises(AskanceError, match="is missing"):
        Recorder(database)
    assert not (home / "watch.key").exists()
    for wrong, message in (("x" * 40, "is not the one"), ("secret", "too short")):
        monkeypatch.setenv("ASKANCE_WATCH_KEY", wrong)
        with pytest.raises(AskanceError, match=message):
            Recorder(database)
    monkeypatch.setenv("ASKANCE_WATCH_KEY", key)
    assert not Recorder(database).record(burst())


def test_a_restored_service_has_the_key_unless_it_was_left_out(database, tmp_path, monkeypatch):
    Recorder(database).record(burst())
    back_up(database, tmp_path / "with.zip", watch_key=True)
    back_up(database, tmp_path / "beside.zip")
    shutil.copy(tmp_path / "beside.zip", tmp_path / "alone.zip")
    assert (tmp_path / "beside.zip.watch.key").stat().st_mode & 0o077 == 0
    back_up(database, tmp_path / "without.zip", watch_key=False)

    def restored(name):
        monkeypatch.setenv("ASKANCE_HOME", str(tmp_path / name))
        restore(tmp_path / f"{name}.zip")
        return closing(Database())

    for name in ("with", "beside"):
        with restored(name) as copy:
            assert not Recorder(copy).record(burst())
            assert alerts(copy) == alerts(database)
    for name in ("without", "alone"):
        with restored(name) as copy, pytest.raises(AskanceError, match="is missing"):
            Recorder(copy)


def test_expiry_takes_everything_and_a_rescan_brings_nothing_back(database, monkeypatch):
    recorder = Recorder(database, keep_days=10)
    assert recorder.record(burst())  # Though the log is years old.
    first = now()
    Recorder(database).record(burst())
    with monkeypatch.context() as patch:
        patch.setattr(expiry, "now", lambda: first + timedelta(days=9))
        assert expiry.expire(database) == 0
        patch.setattr(expiry, "now", lambda: first + timedelta(days=10))
        assert expiry.expire(database) == 8
    assert not recorder.record(burst())
    assert set(rows(database)) == {"watch_settings", "watch_expired"}
    assert recorder.record(burst(20))


def test_widenings_belong_to_one_person(database):
    [alert] = Recorder(database).record(burst())
    with database.transaction() as db:
        db.add(Widening(person_id=alert.person_id, name="chemistry"))
    assert Recorder(database).widenings(USER.title()) == Profile(("chemistry",))
    assert Recorder(database).widenings("bob") == Profile()


def test_an_alert_of_the_release_keeps_its_risk(tmp_path):
    stored = Path(__file__).parents[2] / "fixtures" / "database-0002.db"
    with closing(Database(shutil.copy(stored, tmp_path))) as database, database.session() as db:
        alert = db.get(Alert, 1)
        steps = history.steps_where(db, WatchedEvent.person_id == alert.person_id)
        [episode] = episodes(steps, threshold_for(), history.last_norms(db))
        assert episode.subject == alert.subject
        assert episode.raised_by.id in {event.id for event in alert.evidence}
