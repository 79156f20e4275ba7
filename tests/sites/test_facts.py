"""What follows from the one declaration of the facts."""

from pathlib import Path

import pytest

import askance
from askance.sites import Answer, Checker, Reach, Status
from askance.sites.facts import COLUMNS, DECLARED
from askance.sites.scoring.model import default_model

pytestmark = pytest.mark.usefixtures("knowledge")
MANUAL = Path(__file__).parents[2] / "docs/check/facts.md"


def test_the_manual_has_the_table_of_facts():
    rows = [
        f"| `{name}` | {fact.source} | {COLUMNS.get(name, '')} | {fact.meaning} |"
        for name, fact in DECLARED.items()
    ]
    table = "\n".join(["| Fact | Source | As a column | Meaning |", "|---|---|---|---|", *rows])
    assert MANUAL.read_text("utf-8").endswith(f"{table}\n"), f"End {MANUAL.name} with:\n{table}"


class Stating:
    name, reach = "ours", Reach.NOBODY

    def __init__(self, **facts):
        self.facts = facts

    def ask(self, addresses):
        return [Answer(Status.FOUND, self.facts)] * len(addresses)


@pytest.mark.parametrize(
    "facts",
    [
        {"final_url": 7},
        {"ratings": {"count": 2}},
        {"allowed": "yes"},
        {"trick": "sleight"},
        {"trick": "typo"},
        {"scanners_against": 3},
        {"name_servers": "ns.example"},
        {"wot_safety": 101},
    ],
)
def test_a_malformed_fact_fails_only_its_own_source(facts):
    report = Checker("offline", sources=[Stating(**facts)]).check("wikipedia.org")
    assert report.sources["ours"] == "failed" and "malformed" in report.unchecked["ours"]
    assert report.verdict == "low-risk"


def test_a_source_may_add_facts_of_its_own():
    source = Stating(tickets=[1, 2], created="3 May 2001")
    facts = askance.check("shop.example", "offline", sources=[source]).facts
    assert (facts["tickets"], facts["created"]) == ([1, 2], "2001-05-03")


def test_one_call_checks_a_site_or_a_table(tmp_path):
    report = askance.check("paypa1.example", mode="offline")
    assert (report.verdict, report.reason, report.scope) == ("suspicious", "lookalike", "prefix")
    (tmp_path / "sites.csv").write_text("url,created\na.example,2001-02-03\nno address,\n")
    first, second = askance.check_table(tmp_path / "sites.csv", "offline", facts=["created"])
    assert first.facts["created"] == "2001-02-03" and "not a web address" in second.error


@pytest.mark.parametrize("own", [None, "sources", "model"])
def test_a_long_table_is_shared_unless_some_code_is_the_callers(tmp_path, monkeypatch, own):
    class Model(type(default_model())):
        pass

    class Silent:  # No other process could import it.
        name, reach = "silent", Reach.NOBODY

        def ask(self, addresses):
            return [Answer(Status.NOT_FOUND)] * len(addresses)

    waits = []

    def is_ready(pool):
        waits.extend(each.result() for each in pool._starting)
        return True

    monkeypatch.setattr("askance.parallel.mapping._SHARE_ALONE", -1)
    monkeypatch.setattr("askance.parallel.processes.Processes.is_ready", property(is_ready))
    monkeypatch.setattr("askance.sites.workers.core_count", lambda: 2)
    sites = [f"https://shop{number}.example/login" for number in range(3000)]
    (tmp_path / "sites.txt").write_text("\n".join(sites))
    code = {"sources": [Silent()], "model": Model(**vars(default_model()))}
    settings = {own: code[own]} if own else {}
    reports = list(askance.check_table(tmp_path / "sites.txt", "offline", **settings))
    assert reports == list(Checker("offline", **settings).check_all(sites))
    assert bool(waits) != bool(own)
