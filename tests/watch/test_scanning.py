import csv
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
import yaml

from askance.errors import AskanceError
from askance.watch.alerts.budget import episodes, steps_by_person, threshold_for
from askance.watch.alerts.norms import Norms
from askance.watch.alerts.steps import as_recorded, counts
from askance.watch.coverage import Coverage
from askance.watch.events import Event, Profile
from askance.watch.judgement import EXEMPT, Judgement, Outcome
from askance.watch.profiles import Exempt, Profiles, document_of
from askance.watch.profiles.proposing import histories
from askance.watch.scanning import Scanner, scan
from askance.watch.searches.model import SearchModel

START = datetime(2026, 3, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def model():
    with (Path(__file__).parents[2] / "examples/watch/library.csv").open() as file:
        rows = list(csv.DictReader(file))
    return SearchModel().fit([row["text"] for row in rows], [row["category"] for row in rows])


class Noting:
    def __init__(self):
        self.seen = []

    def judge(self, events, profiles):
        self.seen += [event.query or event.text for event in events]
        return [Judgement.of(0.1, []) for _ in events]


def test_each_event_gets_its_result_in_order(model):
    events = [
        Event("ada", query="card refund"),
        Event("nobody", query="card refund"),
        Event("ada", error="broken"),
        Event("ada"),
        Event("ada", text="The prototype battery has a new cathode"),
    ]
    results = list(scan(events, model, Profiles({"ada": {"categories": ["Payments"]}})))
    assert [bool(each.event.error) for each in results] == [False, True, True, False, False]
    assert results[0].judgement.level < 3 and results[3].judgement.level == 3
    assert results[4].judgement.is_off and results[4].judgement.subject == "research"


def test_a_scanner_counts_what_became_of_each_event(model):
    scanner = Scanner(model, Profiles({"ada": ["payments"]}))
    events = [Event("ada", query=query) for query in ("card refund", "my union rep", "zxqv", "")]
    scanner.scan([*events, Event("ada", error="broken"), Event(query="a"), Event("bo", query="a")])
    assert scanner.counts == dict.fromkeys(set(Outcome) - {Outcome.NO_MODEL}, 1)
    scanner = Scanner(None, scanner.profiles)
    scanner.scan(events[:1])
    assert scanner.counts == {Outcome.NO_MODEL: 1}


def test_an_anonymous_search_is_judged_by_the_default_and_proposes_nothing(model):
    events = [Event(query="prototype battery")] * 5
    assert next(scan(events, model, Profiles({"default": ["payments"]}))).judgement.is_off
    assert "names no user" in next(scan(events, model, Profiles({"ada": ["payments"]}))).event.error
    assert not histories(events, model)


def test_exempt_events_reach_no_judge_and_keep_nothing():
    judge = Noting()
    events = [
        Event("ada", START, "my union rep", result_texts=["a"], key="k"),
        Event("ada", START, text="Page one", led_by="ethics hotline"),
        Event("ada", START, "SQL union"),
    ]
    first, second, _ = scan(events, judge)
    assert judge.seen == ["SQL union"]
    assert first == second and first.judgement is EXEMPT and first.event == Event("ada", START)


def test_exempt_categories_come_from_the_model(model):
    profiles = Profiles({"ada": ["payments"], "exempt": {"categories": ["wellbeing"]}})
    events = [Event("ada", query="back pain physiotherapy"), Event("ada", query="card refund")]
    private, work = scan(events, model, profiles)
    assert private.judgement is EXEMPT and not private.event.query
    assert work.judgement.level < 3 and "wellbeing" not in str(work.judgement)
    with pytest.raises(AskanceError, match="exempt categories"):
        list(scan(events, None, profiles))


def test_an_unknown_category_is_refused_before_any_event(model):
    with pytest.raises(AskanceError, match=r"roles: clerk.*paymets"):
        list(scan([], model, Profiles({"roles": {"clerk": ["paymets"]}})))


def test_declared_topics_judge_documents_and_categories_judge_searches(model):
    declared = Noting()
    profiles = Profiles({"ada": {"categories": ["payments"], "areas": ["Peru"]}})
    events = [Event("ada", query="card refund"), Event("ada", text="Lima")]
    Scanner(model, profiles, declared=declared).scan(events)
    assert declared.seen == ["Lima"]


def test_a_declared_profile_comes_before_a_learned_assignment():
    learned = Noting()
    events = [Event(user, text="Copper mines in Chile are on strike") for user in ("ada", "ben")]
    profiles = Profiles({"ada": {"topics": ["wheat"], "areas": ["Peru"]}})
    ada, ben = scan(events, learned, profiles)
    assert ada.judgement.is_off and not ben.judgement.is_off and len(learned.seen) == 1


def test_proposals_leave_out_curiosity_and_exempt_matter(model):
    def on(days, query):
        return [Event("ada", START + timedelta(days=day), query) for day in days]

    events = on(range(12), "card refund") + on(range(12), "back pain physiotherapy")
    events += on([3] * 6, "prototype battery") + on([1, 5], "container customs")
    events += on(range(12), "container customs my union rep")
    found = histories(
        events, model, Profiles({"exempt": {"categories": ["wellbeing"], "phrases": ["union rep"]}})
    )
    assert found["ada"].habits() == ["payments"]


def test_a_history_counts_days_in_the_given_zone(model):
    times = [datetime(2026, 3, 2, 23, tzinfo=UTC), datetime(2026, 3, 3, 1, tzinfo=UTC)]
    events = [Event("ada", time, "card refund") for time in times]
    for zone, days in (UTC, 2), (timezone(timedelta(hours=10)), 1):
        assert len(histories(events, model, zone=zone)["ada"].days["payments"]) == days


@pytest.mark.parametrize("user", ["007", "no", "default", "Exempt", "users", "a: b"])
def test_a_proposal_reads_back(tmp_path, user):
    document = document_of({user: ["1.0"]}, Exempt(phrases=["x"], built_in=False))
    (tmp_path / "p").write_text(yaml.safe_dump(document))
    profiles = Profiles.load(tmp_path / "p")
    assert profiles.of(user).categories == ("1.0",) and not profiles.of("other").categories
    assert profiles.exempt.phrases == ("x",) and not profiles.exempt.built_in


def session(*queries, field="query"):
    return [
        Event("ben", START + timedelta(minutes=n), key=str(n), **{field: query})
        for n, query in enumerate(queries)
    ]


def alerts_of(events, judge, profiles=None):
    people = steps_by_person(scan(events, judge, profiles and Profiles(profiles)))
    return list(episodes(people.get("ben", []), threshold_for(), Norms()))


PRYING = ["prototype cell", "cathode formula", "battery patent", "electrolyte loss", "coating"]


@pytest.mark.parametrize("added", ["", ' -"union rep"', " vpn password reset", " zxq vbn wrt"])
def test_no_added_words_hide_prying(model, added):
    events = session(*(query + added for query in PRYING))
    assert [each.subject for each in alerts_of(events, model, {"ben": ["shipping"]})] == [
        "research"
    ]


def test_a_newcomers_errands_raise_nothing_though_they_are_someones_subject():
    texts = ["Reset a password", "Install the VPN", "An SSH key", "Phishing and malware", "Wifi"]
    texts += ["Pallets", "Freight rates", "Customs forms", "A parcel", "The port"]
    model = SearchModel().fit(texts, ["security"] * 5 + ["shipping"] * 5)
    events = session("vpn", "new password", "ssh keys", "wifi", "phishing course", "malware")
    assert sum(each.is_off for each in model.judge(events, [Profile(["shipping"])] * 6)) == 6
    assert not alerts_of(events, model, {"ben": ["shipping"]})


@pytest.mark.parametrize(
    "query", ["car battery prices", "formula one tickets", "driving test", "zxqv", "payslip"]
)
def test_a_search_about_nothing_that_is_held_is_not_recorded(model, query):
    for categories in (["shipping"], ["research"]):
        [scanned] = scan(session(query), model, Profiles({"ben": categories}))
        assert not counts(scanned)


def test_set_up_is_recorded_without_its_words(model):
    [scanned] = scan(session("wifi password hunter2"), model, Profiles({"ben": ["shipping"]}))
    assert counts(scanned) and "hunter" not in str(as_recorded(scanned))


def test_against_declared_topics_a_search_counts_only_as_someone_elses_work():
    events = session(
        *(f"copper {word}" for word in "ore mine price wire smelter stock pipe scrap".split())
    )
    assert not alerts_of(events, None, {"ben": {"topics": ["wheat"]}})
    assert alerts_of(events, None, {"ben": {"topics": ["wheat"]}, "ada": {"topics": ["copper"]}})


def test_off_topic_documents_count_together_though_each_has_its_own_subject():
    class OneAssignment:
        def judge(self, events, profiles):
            return [Judgement.of(0.75, [], event.text) for event in events]

    events = session(*(f"subject{n}" for n in range(40)), field="text")
    assert len(alerts_of(events, OneAssignment())) == 1
    assert not alerts_of(events[:4], OneAssignment())


def test_private_words_that_are_added_to_work_are_not_kept(model):
    events = session("cathode coating patent chemotherapy")
    [scanned] = scan(events, model, Profiles({"ben": ["shipping"]}))
    assert scanned.judgement.is_off and "chemotherapy" not in str(scanned)


@pytest.mark.parametrize(("exempt", "fails"), [(0, True), (30, True), (50, False), (60, False)])
def test_a_log_of_unknown_words_fails_though_some_are_taken_for_private(model, exempt, fails):
    scanner = Scanner(model, Profiles({"ben": ["shipping"]}))
    queries = ["rehab for alcohol"] * exempt + ["compiler flags"] * (60 - exempt)
    scanner.scan([Event("ben", query=query) for query in queries])
    assert bool(Coverage(scanner).failure()) == fails


def test_words_that_a_search_excludes_add_nothing_to_a_history(model):
    events = [Event("ada", START, 'refund -"container customs" -container -customs')]
    assert histories(events, model)["ada"].events == {"payments": 1}
