"""What earlier versions saved, from made-up data. Every later version must open these files as
they are: add new ones for a new format, and never make these again."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import select

from askance import sift, watch
from askance.community import credentials, signing_in
from askance.community.rulings import Rulings
from askance.concepts.labelling import Journal, Legend
from askance.sites import Checker
from askance.store import backup
from askance.store.database import Database
from askance.store.home import NOTE_ANSWERS, home
from askance.store.tables import Table
from askance.store.tables.notes import Note
from askance.store.tables.watch import Alert
from askance.watch.alerts.pseudonyms import Pseudonyms
from tests.newcomer import fresh_start

FIXTURES = Path(__file__).parent / "fixtures"
RECORDED = json.loads((FIXTURES / "recorded.json").read_text("utf-8"))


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


@pytest.mark.parametrize("name", ["sift-format-1.model", "sift-paper-format-1.model"])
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


@pytest.mark.parametrize("name", ["searches-format-1.model", "assignment-format-1.model"])
def test_a_watch_model_judges_as_it_did(name):
    model, recorded = watch.load_model(FIXTURES / name), RECORDED[name]
    events = [watch.Event(**fields) for fields in recorded["events"]]
    judged = model.judge(events, [watch.Profile(recorded["categories"])] * len(events))
    assert [each.off_topic for each in judged] == pytest.approx(recorded["off_topic"], abs=1e-3)
    assert [each.subject for each in judged] == recorded["subjects"]
