"""An insider-risk team goes from a folder of made-up documents and a log to a reviewed alert."""

import csv
import json
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from askance.errors import AskanceError
from askance.server.app import create_app
from askance.server.settings import Settings
from tests.newcomer import askance, fresh_start

EXAMPLES = Path(__file__).parents[2] / "examples" / "watch"
PASSWORD = "a made-up password"
SCAN = "watch scan searches.csv --model library.model --profiles profiles.yaml --offline --record"


def file_the_documents():
    with (EXAMPLES / "library.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            (folder := Path("library", row["category"])).mkdir(parents=True, exist_ok=True)
            (folder / f"{row['id']}.txt").write_text(row["text"], "utf-8")
    Path("library/loose.txt").write_text("Nobody filed this one.")


@contextmanager
def reviewing():
    """Gives the reviewer's browser, and the token that its forms carry."""
    with TestClient(create_app(Settings(mode="offline")), base_url="http://localhost") as client:
        client.post("/signin", data={"name": "rita", "password": PASSWORD})
        csrf = re.search(r'name="csrf" value="(\w+)"', client.get("/watch").text)[1]
        yield client, {"csrf": csrf}


def test_an_alert_is_reviewed_and_its_person_is_the_same_after_a_move(knowledge, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    shutil.copytree(EXAMPLES, old)
    with fresh_start(old):
        file_the_documents()
        with pytest.raises(AskanceError, match="give --label folder"):
            askance("watch train library --label category --out library.model")
        trained = askance("watch train library --label folder --out library.model --offline")
        assert "loose.txt is left out" in trained.stderr
        askance(SCAN)
        [line] = askance("watch alerts --json").stdout.splitlines()
        pseudonym = re.search(r"p-[0-9a-f]{16}", line)[0]
        assert json.loads(line)["subject"] == "research" and "ben" not in line
        askance("members add rita --role reviewer", PASSWORD)
        with reviewing() as (client, form):
            decision = form | {"action": "confirmed", "reason": "Worth asking about"}
            page = client.post("/watch/alerts/1", data=decision).text
        assert 'id="state">Confirmed' in page and "electrolyte formula" in page
        alerts = askance("watch alerts --json --state confirmed").stdout
        askance("backup askance.zip")

    shutil.copytree(old, new, ignore=shutil.ignore_patterns("home"))
    with fresh_start(new):
        askance("restore askance.zip")
        assert "Recorded 0 new events" in askance(SCAN).stderr
        assert askance("watch alerts --json --state confirmed").stdout == alerts != ""
        with Path("searches.csv").open("a") as log:
            log.write("ben,2026-03-05T10:00:00Z,pallets at the port\n")
        assert "Recorded 1 new event" in askance(SCAN).stderr
        with reviewing() as (client, form):
            timeline = f"/watch/people/{pseudonym}"
            assert "pallets at the port" in client.get(timeline).text
            page = client.post(f"{timeline}/unmask", data=form | {"reason": "Case 41"}).text
            assert ">ben<" in page
