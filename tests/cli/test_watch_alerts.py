import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from askance.cli.watch import app
from askance.store.database import Database
from askance.store.tables.watch import Widening
from askance.watch.alerts.listing import list_alerts

EXAMPLES = Path(__file__).parents[2] / "examples" / "watch"


def watch(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("alerts") / "watch.model"
    watch("train", EXAMPLES / "library.csv", "--label", "category", "--out", path)
    return path


@pytest.fixture
def given(model, tmp_path, monkeypatch):
    """Ada, of accounts, makes eight searches about shipping."""
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    rows = [f"ada,2020-03-02T09:0{n}Z,container customs parcel courier {n}\n" for n in range(8)]
    Path("log.csv").write_text("user,time,query\n" + "".join(rows))
    return "log.csv", "--model", model, "--profiles", EXAMPLES / "profiles.yaml"


def test_a_scan_records_only_when_asked_and_alerts_once(given):
    rows = watch("scan", *given, "--json").stdout
    assert not Path("home/askance.db").exists()
    for _ in range(2):
        assert watch("scan", *given, "--json", "--ocsf", "found.jsonl").stdout == rows
    finding = json.loads(Path("found.jsonl").read_text())
    alert = json.loads(watch("alerts", "--json").stdout)
    assert alert["id"] == finding["finding_info"]["uid"]
    assert (alert["subject"], len(alert["evidence"])) == ("shipping", 8)
    assert "courier 7" in watch("alerts").stdout
    assert watch("scan", *given, "--cef", "-").stdout == watch("alerts", "--cef", "-").stdout
    assert not watch("scan", *given, "--cef", "-").stdout


@contextmanager
def following(*arguments):
    program = "from askance.cli.watch import app; app()"
    command = [sys.executable, "-c", program, "scan", *map(str, arguments), "--follow"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_alerts(count, process):
    found, deadline = Path("found.jsonl"), time.monotonic() + 120
    while not found.exists() or found.read_text().count("\n") < count:
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.002)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGKILL.")
def test_a_follower_killed_while_sending_loses_and_repeats_nothing(given):
    def pry(people):
        with Path("log.csv").open("a") as log:
            for person in people:
                log.writelines(row.replace("ada", f"user{person}") for row in rows)

    rows = Path("log.csv").read_text().splitlines(keepends=True)[1:]
    users = {
        user: {"categories": ["payments"]} for user in ["ada", *map("user{}".format, range(99))]
    }
    Path("profiles.yaml").write_text(json.dumps({"users": users}))
    arguments = (*given[:-1], "profiles.yaml", "--ocsf", "found.jsonl")
    with following(*arguments) as process:
        wait_for_alerts(1, process)
        pry(range(90))
        wait_for_alerts(5, process)
    assert process.returncode == -signal.SIGKILL
    pry(range(90, 99))
    with following(*arguments) as process:
        wait_for_alerts(100, process)
        process.terminate()
        assert process.wait(60) == 0
    sent = [json.loads(line) for line in Path("found.jsonl").read_text().splitlines()]
    stored = [json.loads(line) for line in watch("alerts", "--json").stdout.splitlines()]
    assert sorted(each["metadata"]["uid"] for each in sent) == sorted(each["id"] for each in stored)
    assert [len(each["evidence"]) for each in stored] == [8] * 100


def test_a_recording_scan_applies_widenings(given):
    watch("scan", *given, "--record")
    [alert] = list_alerts(database := Database())
    with database.transaction() as db:
        db.add(Widening(person_id=alert.person_id, name="shipping"))
    database.close()
    rows = watch("scan", *given, "--record", "--json").stdout.splitlines()
    assert {json.loads(row)["level"] for row in rows} == {1}


def test_calibrating_stores_nothing(given):
    Path("log.csv").write_text(
        "user,time,query\n" + "".join(f"ada,2020-03-1{n}T09:00Z,card refund\n" for n in range(8))
    )
    assert watch("calibrate", *given, "--budget", 0.5).stdout == "1.5\n"
    assert not Path("home/askance.db").exists()


def test_a_reader_that_leaves_early_costs_no_alert(given):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        command = [sys.executable, "-m", "askance", "watch", "scan", *given, "--json"]
        subprocess.run([*command, "--ocsf", "alerts.jsonl"], stdout=pipe, check=True)
    assert len(Path("alerts.jsonl").read_text().splitlines()) == 1


def test_a_budget_in_alerts_a_month_sets_the_threshold(given):
    watch("scan", *given, "--alerts-a-month", 1)
    assert json.loads(watch("alerts", "--json").stdout)["threshold"] > 2.5
