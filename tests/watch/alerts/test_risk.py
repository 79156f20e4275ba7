import pytest

from askance.errors import AskanceError
from askance.watch.alerts import budget
from askance.watch.alerts.budget import (
    budget_of,
    calibrate,
    norms_of,
    steps_by_person,
    threshold_for,
)
from askance.watch.alerts.risk import LOWEST_THRESHOLD, Risk
from askance.watch.judgement import Judgement
from tests.watch.alerts.made_up import USER, burst, busy_log, search

DAY = 1440


def episodes(log, threshold=None):
    risk = Risk(threshold or threshold_for())
    return list(dict.fromkeys(filter(None, map(risk.add, steps_by_person(log)[USER]))))


def risk_after(log):
    risk = Risk()
    for step in steps_by_person(log)[USER]:
        risk.add(step)
    return risk.at(risk.time)


def test_one_subject_outweighs_scattered_curiosity():
    assert len(episodes(burst())) == 1
    assert not episodes([search(n, f"subject{n}") for n in range(8)])


def test_risk_fades():
    assert not episodes([search(7 * DAY * n, "chemistry") for n in range(20)])


def test_a_few_a_day_add_up():
    assert episodes([each for day in range(5) for each in burst(day * DAY, count=2)])


def test_neither_one_search_nor_its_repeats_can_alert():
    spellings = ["Nerve agents", "agents, nerve?", "NERVE  AGENTS"]
    log = [search(n, "chemistry", query=spellings[n % 3]) for n in range(200)]
    assert not episodes(log, LOWEST_THRESHOLD)


def test_undetermined_events_change_nothing():
    unsure = [Judgement.undetermined("No results."), Judgement.of(0.59, [], "chemistry")]
    between = [search(n + 0.5, judgement=unsure[n % 2]) for n in range(9)]
    assert risk_after(burst() + between) == risk_after(burst())


def test_no_flood_of_work_hides_a_long_burst():
    assert episodes([search(n / 10) for n in range(3000)] + burst(300, count=14))


def test_it_takes_more_to_alert_on_a_busy_person_until_the_work_fades():
    work = [search(n) for n in range(200)]
    assert episodes(work[:15] + burst(200, count=4))
    assert not episodes(work + burst(200, count=4))
    assert episodes(work + burst(30 * DAY, count=4))


def test_repeating_one_search_makes_nobody_busy():
    assert episodes([search(n, query="work") for n in range(200)] + burst(200, count=4))


def test_scattered_searches_do_not_hide_a_second_subject():
    second = [search(60 + n, f"stray{n}" if n % 5 else "law") for n in range(40)]
    assert [each.subject for each in episodes(burst() + second)] == ["chemistry", "law"]


def test_an_episode_is_one_alert_though_some_of_it_is_misfiled():
    log = [search(30 * n, "biology" if n % 5 == 4 else "chemistry") for n in range(300)]
    assert [each.subject for each in episodes(log)] == ["chemistry"]


def test_a_new_subject_or_a_later_return_is_a_new_episode():
    log = burst() + burst(60, "law") + burst(14 * DAY)
    assert [each.subject for each in episodes(log)] == ["chemistry", "law", "chemistry"]


def test_a_smaller_budget_raises_the_threshold():
    assert LOWEST_THRESHOLD == threshold_for(0.99) < threshold_for() < threshold_for(0.001)
    for share in (0, 1, 5, float("nan")):
        with pytest.raises(AskanceError, match="between 0 and 1"):
            threshold_for(share)


def test_a_budget_is_stated_in_alerts_a_month_for_a_hundred_people():
    assert threshold_for(budget_of(10)) == threshold_for() < threshold_for(budget_of(1))
    for alerts in (0, -1, 2200, float("nan")):
        with pytest.raises(AskanceError, match="hundred people"):
            budget_of(alerts)


def test_calibration_finds_the_lowest_threshold_within_the_budget():
    log = busy_log(people=8)
    found, people = calibrate(log, 0.05), list(steps_by_person(log).values())

    def raised(threshold):
        return sum(len(list(budget.episodes(s, threshold, norms_of(people)))) for s in people)

    assert (found.person_days, found.alerts_a_month) == (128, 110)
    assert raised(found.threshold) <= 0.05 * 128 < raised(found.threshold - 0.01)
    for share in (0.01, None):
        with pytest.raises(AskanceError, match="needs 300 person-days"):
            calibrate(log, share)
