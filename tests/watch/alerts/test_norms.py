"""What is learned from made-up people's months, and what must never be."""

import pytest
import sqlalchemy as sql

from askance.store.tables.watch import Widening
from askance.watch.alerts import Recorder, norms
from askance.watch.alerts.budget import episodes, norms_of, steps_by_person, threshold_for
from askance.watch.alerts.history import last_norms
from askance.watch.alerts.noise import NOISIEST, QUIETEST
from askance.watch.events import Profile
from askance.watch.judgement import ERRAND
from tests.watch.alerts.made_up import burst, search

DAY = 1440


def month(user, *daily, team="work", days=range(12)):
    """Eight searches of work a day, and one more for each subject, or subject and query."""
    log = []
    for day in days:
        log += [search(day * DAY + 60 * hour, user=user) for hour in range(8)]
        for n, (subject, *query) in enumerate(each.split(": ") for each in daily):
            query = query[0].format(day) if query else f"{user} {day} {n}"
            log.append(search(day * DAY + 60 * n + 30, subject, user=user, query=query))
    return [each._replace(profile=Profile([team])) for each in log]


def staff(count, *daily, name="user", **settings):
    return [each for n in range(count) for each in month(f"{name}{n}", *daily, **settings)]


def alerted(log):
    people = steps_by_person(log)
    learned = norms_of(list(people.values()))
    return {
        user for user, steps in people.items() if any(episodes(steps, threshold_for(), learned))
    }


def test_what_most_people_look_for_is_no_risk_but_the_rest_of_its_subject_is():
    errands = "law: canteen {}", "law: bus {}"
    assert alerted(month("ada", *errands) + staff(8)) == {"ada"}
    assert alerted(staff(8, *errands) + month("ada", *errands, "law", "law")) == {"ada"}


def test_what_peers_need_is_usual_for_them_alone():
    log = staff(4, "law", "law", team="sales") + staff(6, name="other")
    assert alerted(log + month("ada", "law", "law")) == {"ada"}


@pytest.mark.parametrize("priers", [1, 2])
def test_slow_prying_from_the_first_day_never_becomes_normal(priers):
    log = staff(priers, "law: a {}", "law: b {}", team="pair", days=range(40))
    late = [each for each in log if each.event.user == "user0"]
    people = steps_by_person(log + staff(3, name="other"))
    found = list(episodes(people["user0"], threshold_for(), norms_of(list(people.values()))))
    assert (late[-1].event.time - found[-1].raised_by.time).days < 14


def test_a_few_who_make_the_same_searches_teach_nothing():
    log = staff(4, "law: a {}", "law: b {}", name="prier") + staff(16)
    assert alerted(log) == {f"prier{n}" for n in range(4)}


def test_less_is_needed_at_an_hour_when_the_person_never_works():
    def alerts_at(minute):
        return bool(alerted(staff(4) + burst(9 * DAY + minute, count=3, user="user0")))

    assert alerts_at(11 * 60) and not alerts_at(61)
    assert not alerted(staff(4) + burst(9 * DAY + 11 * 60, count=2, user="user0"))


def test_setting_up_excuses_a_few_strays_and_only_in_the_first_days():
    def strays(day, count):
        errands = [
            search(day * DAY + n, user="nia", judgement=ERRAND._replace(is_setup=True))
            for n in range(4)
        ]
        return errands + burst(day * DAY + 10, count=count, user="nia")

    assert not alerted(strays(0, 5))
    assert alerted(strays(0, 14)) and alerted(strays(0, 1) + strays(8, 5))


def test_what_newcomers_all_look_for_is_no_risk_in_a_newcomer():
    def joining(user, day):
        setup = [search(day * DAY + n, "law", user=user, query=f"tool {n}") for n in range(9)]
        return setup + month(user, days=range(day, day + 2))

    log = staff(12) + joining("a", 5) + joining("b", 7) + joining("c", 9)
    assert alerted(log + joining("user0", 10)[:9]) == {"user0"}


def test_daily_scans_and_a_follower_learn_as_they_go(database):
    log = staff(6, "law: canteen {}", "law: bus {}") + month("ada", "tax", "tax")
    log.sort(key=lambda each: each.event.time)
    follower, raised = Recorder(database), []
    for start in range(0, len(log), 70):
        raised += (follower if start < 400 else Recorder(database)).record(log[start : start + 70])
    assert {alert.subject for alert in raised} == {"tax"}
    with database.session() as db:
        learned = last_norms(db)
    assert learned.common and not any(word in str(learned) for word in ("canteen", "user", "p-"))


def test_stored_events_raise_nothing_more_in_a_subject_that_was_added(database):
    recorder = Recorder(database)
    [alert] = recorder.record(month("ada", "law", "law", days=range(4)))
    recorder.store(month("ada", "law", "law", days=range(4, 20)))
    with database.transaction() as db:
        db.execute(sql.insert(Widening).values(person_id=alert.person_id, name="law"))
    assert [each.subject for each in recorder.record(burst(21 * DAY, user="ada"))] == ["chemistry"]


def test_counting_wordings_takes_bounded_memory(monkeypatch):
    monkeypatch.setattr(norms, "_MOST_WORDINGS", 100)
    people = steps_by_person(staff(30, "law: canteen", "tax", "art"))
    assert len(norms_of(list(people.values())).common) == 1


def straying(count, runs, days=range(9)):
    """Each has so many strays in a row twice a week, never twice in one subject."""
    return [
        each._replace(profile=Profile([f"team{n}"]))
        for n in range(count)
        for day in days[::4]
        for each in burst(day * DAY + 200, f"subject {n} {day}", runs, user=f"user{n}")
    ]


def noise_of(log):
    return norms_of(list(steps_by_person(log).values())).noise


def test_a_quiet_organisation_alerts_on_less_but_never_on_two_events():
    def alerts(count, colleagues, minute=121):
        run = burst(8 * DAY + minute, count=count, user="user0")
        return bool(alerted(staff(colleagues, days=range(9)) + run))

    assert alerts(3, colleagues=10) and not alerts(3, colleagues=9)
    assert not alerts(2, colleagues=10, minute=11 * 60)


def test_where_most_stray_it_takes_more_but_a_minority_cannot_bring_that_about():
    work = staff(12, days=range(9))
    assert noise_of(work + straying(12, runs=2)) == NOISIEST
    assert noise_of(work + straying(6, runs=8)) == QUIETEST
    assert noise_of(staff(12, days=range(6))) == 1  # There is no whole week yet.


def test_the_noise_is_stored_with_the_other_norms(database):
    Recorder(database).record(staff(10, days=range(9)) + burst(count=1, user="user0"))
    with database.session() as db:
        assert last_norms(db).noise == QUIETEST
    assert (
        norms.Norms.restore(
            {"common": [], "setup": [], "shares": {}, "hours": [], "began": None}
        ).noise
        == 1
    )


def test_the_key_has_no_say_in_whom_the_noise_is_learned_from(database, monkeypatch):
    monkeypatch.setattr("askance.watch.alerts.noise._ENOUGH_PEOPLE", 10)
    Recorder(database).record(staff(30, days=range(9)) + straying(10, runs=2))
    with database.session() as db:
        assert last_norms(db).noise == NOISIEST
