"""What earlier versions saved, from made-up data. Every later version must open these files as
they are: add new ones for a new format, and never make these again."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
import time_machine
from fastapi.testclient import TestClient
from sqlalchemy import inspect, select

from askance import sift, sites, topics, watch
from askance.community import credentials, signing_in
from askance.community.rulings import Rulings
from askance.concepts.labelling import Journal, Legend
from askance.server.app import create_app
from askance.server.settings import Settings
from askance.sites import Checker
from askance.store import backup
from askance.store.database import Database
from askance.store.home import NOTE_ANSWERS, home
from askance.store.tables import Table
from askance.store.tables.notes import Note
from askance.store.tables.watch import Alert
from askance.watch.alerts.pseudonyms import Pseudonyms
from tests.newcomer import askance, fresh_start

FIXTURES = Path(__file__).parent / "fixtures"
RECORDED = json.loads((FIXTURES / "recorded.json").read_text("utf-8"))
RELEASE = FIXTURES / "0.1.0"
RELEASED = json.loads((RELEASE / "recorded.json").read_text("utf-8"))
RELEASE_DAY = datetime.fromisoformat(RELEASED["day"]).replace(hour=12, tzinfo=UTC)


def rows_in(database):
    """Through the tables' own types, so that each value is decoded."""
    with database.engine.connect() as connection:
        return {
            name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in Table.metadata.tables.items()
        }


@pytest.fixture
def stored(tmp_path):
    """A copy, since opening a database migrates it."""
    with closing(Database(shutil.copy(FIXTURES / "database-0002.db", tmp_path))) as database:
        yield database


def test_the_database_opens_whole(stored):
    rows, recorded = rows_in(stored), RECORDED["database"]
    assert {name: len(rows[name]) for name in recorded["rows"]} == recorded["rows"]
    assert all(recorded["rows"].values())
    with stored.transaction() as db:
        assert signing_in.sign_in(stored, db, "ada", recorded["password"], "").has_role("admin")
        assert credentials.holder(db, recorded["token"], is_session=False).name == "ada"
        assert db.get(Note, 1).concepts == recorded["concepts"]
    with closing(sqlite3.connect(stored.name)) as raw:
        assert not raw.execute("PRAGMA foreign_key_check").fetchall()


def test_a_new_database_has_the_constraints_that_the_release_made(stored, tmp_path):
    """By name too, since a later migration can alter only a constraint whose name it knows."""

    def constraints(database):
        found = inspect(database.engine)
        kinds = found.get_foreign_keys, found.get_unique_constraints, found.get_indexes
        return {
            table: {(each["name"], str(each.get("options"))) for of in kinds for each in of(table)}
            for table in found.get_table_names()
        }

    with closing(Database(tmp_path / "new.db")) as new:
        assert constraints(new) == constraints(stored)


def test_the_backup_restores_whole(knowledge, stored, database, database_url, tmp_path):
    recorded = RECORDED["backup"]
    with fresh_start(tmp_path):
        contents = backup.restore(FIXTURES / "backup-format-1.zip", database_url)
        assert contents.files == recorded["files"]
        assert rows_in(database) == rows_in(stored) | {"rate_windows": []}
        with Rulings(database_url, pytest.fail).following() as rulings:
            day = date.fromisoformat(recorded["day"])
            checker = Checker("offline", as_of=day, recall=rulings.recall)
            blocked = {
                site: checker.check(site).verdict == "likely-scam" for site in recorded["blocked"]
            }
        assert blocked == recorded["blocked"]
        with database.session() as db:
            key, person = Pseudonyms.load(db), db.get(Alert, 1).person
            assert key.unseal(person.sealed_name) == recorded["user"]
            assert key.of(recorded["user"]) == person.pseudonym
            legend = Legend(db.scalars(select(Note.text)).all())
        [answer] = Journal(home() / NOTE_ANSWERS, legend).answers
        assert [answer.by, answer.concepts] == recorded["answer"]


@pytest.mark.parametrize(
    "name", ["sift-format-1.model", "sift-paper-format-1.model", "sift-answers.model"]
)
def test_a_detector_scores_as_it_did(name):
    model, recorded = sift.load_model(FIXTURES / name), RECORDED[name]
    assert model.forums_ == recorded["forums"]
    assert model.scores(recorded["texts"])[:, 0] == pytest.approx(recorded["scores"], abs=1e-4)
    assert model.words(recorded["texts"]) == recorded["words"]


def test_an_exploration_chooses_as_it_did():
    name = "exploration-format-1.model"
    exploration, recorded = sift.load_exploration(FIXTURES / name), RECORDED[name]
    assert [topic.words for topic in exploration.topics] == recorded["words"]
    assert np.allclose(exploration.concentration_of([0]), recorded["concentration"], atol=1e-4)
    choice = sift.choose(exploration, sift.Subject(about=recorded["about"]))
    assert choice.sides() == recorded["forums"]


@pytest.mark.parametrize(
    ("name", "recorded"),
    [
        ("searches-format-1.model", RECORDED["searches-format-1.model"]),
        ("assignment-format-1.model", RECORDED["assignment-format-1.model"]),
        ("0.1.0/voting.model", RELEASED["voting"]),
    ],
)
def test_a_watch_model_judges_as_it_did(name, recorded):
    model = watch.load_model(FIXTURES / name)
    events = [watch.Event(**fields) for fields in recorded["events"]]
    judged = model.judge(events, [watch.Profile(recorded["categories"])] * len(events))
    assert [each.off_topic for each in judged] == pytest.approx(recorded["off_topic"], abs=1e-3)
    assert [each.subject for each in judged] == recorded["subjects"]


@pytest.fixture
def clock(knowledge, tmp_path):
    """Works among copies of the release's files, on the day when it wrote them, since lists age."""
    with fresh_start(tmp_path), time_machine.travel(RELEASE_DAY) as clock:
        shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
        yield clock


on_release_day = pytest.mark.usefixtures("clock")


def printed(line):
    return [json.loads(each) for each in askance(f"{line} --json").stdout.splitlines()]


def condemned(addresses):
    reports = printed(f"check --offline {' '.join(addresses)}")
    return {report["input"]: report["verdict"] == "likely-scam" for report in reports}


@on_release_day
def test_every_list_and_allowance_is_shown():
    shown = printed("lists show")
    for recorded in RELEASED["lists"]:
        assert any(recorded.items() <= each.items() for each in shown), recorded


@on_release_day
def test_lists_cover_what_they_did():
    assert condemned(RELEASED["blocked"]) == RELEASED["blocked"]


@on_release_day
def test_a_change_to_the_lists_keeps_the_rest():
    askance("lists withdraw excused.example")
    assert condemned(RELEASED["blocked"]) == RELEASED["blocked"] | {"excused.example": True}


def test_only_feeds_and_dated_entries_fade(clock):
    clock.shift(timedelta(days=1000))
    holds = dict.fromkeys(["own.example", "hosts.example", "undated.example"], True)
    holds |= dict.fromkeys(["recent.example", "catalogue.example", "excused.example"], False)
    assert condemned(holds) == holds


@on_release_day
def test_ranks_and_address_data_give_their_facts():
    ranked, hosted = (each["facts"] for each in printed("check --offline ranked.example 192.0.2.7"))
    assert (ranked["rank"], ranked["inbound_links"]) == (7, 40)
    assert (hosted["asn"], hosted["host_country"], hosted["latitude"]) == (64500, "CL", -33.4)


@on_release_day
@pytest.mark.parametrize("form", ["rpz", "hosts", "adblock", "json"])
def test_an_earlier_export_is_up_to_date(form):
    [changes] = printed(f"lists export --out export.{form}")
    assert changes["rules"]
    assert (changes["added"], changes["removed"]) == ([], [])


@on_release_day
def test_an_installed_extension_gets_the_list_that_it_knows():
    app = create_app(Settings(database="new.db", mode="offline"))
    with TestClient(app, base_url="http://localhost") as client:
        assert client.get("/api/v1/warnings").content == Path("warnings.bin").read_bytes()


@on_release_day
@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx", "parquet"])
def test_a_saved_result_blocks_its_scams_and_no_more(form):
    shutil.rmtree("home/lists")
    os.utime(f"verdicts.{form}", (RELEASE_DAY.timestamp(),) * 2)
    askance(f"lists export --verdicts verdicts.{form} --out reviewed.adblock")
    rules = Path("reviewed.adblock").read_text().splitlines()[1:]
    addresses = {rule.partition("://")[2].removeprefix("www.").rstrip("/^|") for rule in rules}
    scams = {"own.example", "pages.example/pay", "front.example", "outlet-boots-sale.example"}
    assert addresses == scams
    assert all(rule.endswith("/|") for rule in rules if "front.example" in rule)  # That page alone.


@on_release_day
def test_the_choice_of_sources_holds():
    states = {each["name"]: each["state"] for each in printed("sources")}
    chosen = {"wayback": "on", "crtsh": "on", "page": "off", "dns": "on", "hackernews": "off"}
    assert chosen.items() <= states.items()


@on_release_day
def test_the_key_unmasks_its_database():
    shutil.copy(FIXTURES / "database-0002.db", "watch.db")
    [person] = printed("watch unmask p-82e2c0ca1cf4f7b1 --reason Review --database watch.db")
    assert person["user"] == RECORDED["backup"]["user"]


@on_release_day
def test_an_audit_reports_as_it_did():
    [report] = printed("sift audit sheet.csv --key sheet.key.jsonl")
    figures = {name: report[name]["value"] for name in RELEASED["audit"]}
    assert figures == pytest.approx(RELEASED["audit"])


@on_release_day
@pytest.mark.parametrize("format", [1, 2])
def test_answers_are_all_there_but_those_undone_or_changed(format):
    Path("notes.txt").write_text("The roses need compost\nViolins and weeds\n")
    command = f"concepts label notes.txt --answers answers-format-{format}.jsonl -c garden:roses"
    review = askance(command, typed="r\nq\n").output
    assert re.findall(r"\d (\w+: .*)", review) == [
        "garden: The roses need compost",
        "music: A piano in the café",
        "none: Rain is due",
        "skipped: Who knows",
        "garden: topic roses, compost, piano",
    ]


@on_release_day
@pytest.mark.parametrize(("name", "scores"), RELEASED["sites"]["scores"].items())
def test_a_site_model_scores_as_it_did(name, scores):
    checker = Checker("offline", model=sites.load_model(name))
    for facts, score in zip(RELEASED["sites"]["facts"], scores, strict=True):
        known = {"created": facts["created"]} if "additive" in name else facts
        assert checker.check("shop77.example", **known).score == pytest.approx(score, abs=1e-3)


@pytest.mark.parametrize(("name", "shares"), RELEASED["topics"]["shares"].items())
def test_a_topic_model_infers_as_it_did(name, shares):
    model = topics.load_model(RELEASE / name)
    assert np.allclose(model.transform(RELEASED["topics"]["texts"]), shares, atol=1e-3)
