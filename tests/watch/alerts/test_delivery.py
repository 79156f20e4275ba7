import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import sqlalchemy as sql

from askance.errors import AskanceError
from askance.store.tables.watch import Alert, AlertState, Delivery, Widening
from askance.watch.alerts import Destination, Recorder, deliver
from askance.watch.alerts.delivery import owed_destinations
from askance.watch.alerts.formats import cef, ocsf
from tests.watch.alerts.made_up import USER, burst, search


@pytest.fixture
def raised(database):
    return Recorder(database).record(burst() + burst(10, user="bob"))


@pytest.fixture
def hook(monkeypatch):
    """Answers with each of `statuses`, and then with 200."""
    hook = SimpleNamespace(statuses=[], requests=[], waits=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            hook.requests.append((self.path, self.headers, body))
            self.send_response(status := hook.statuses.pop(0) if hook.statuses else 200)
            self.send_header("Location", "/elsewhere")
            self.send_header("Retry-After", "7" if status == 429 else "0")
            self.end_headers()

        def log_message(self, *_):
            pass

    clock = SimpleNamespace(sleep=hook.waits.append)
    monkeypatch.setattr("askance.watch.alerts.destinations.time", clock)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/path-secret"
        hook.destination = Destination.webhook(url, "token-secret")
        yield hook
        server.shutdown()


def test_ocsf_has_what_the_schema_requires_and_no_name(raised):
    finding = json.loads(line := ocsf(raised[0]))
    required = {"class_uid": 2004, "category_uid": 2, "activity_id": 1, "type_uid": 200401}
    assert finding.items() >= required.items()
    assert finding["time"] == raised[0].time.timestamp() * 1000
    assert finding["finding_info"]["uid"] == raised[0].uid
    assert finding["evidences"][0]["data"]["query"] == "chemistry question 0"
    assert USER.encode() not in line + cef(raised[0])


def test_cef_keeps_text_as_text(database):
    subject = "a|b\\\nc"
    log = [search(n, subject, query=f"{n} suser=eve\\\nCEF:0|\x1b") for n in range(8)]
    [line] = cef(*Recorder(database).record(log)).decode().splitlines()
    assert r"in a\|b\\ c|5|" in line
    assert r"suser\=eve\\\nCEF:0|\\x1b" in line
    assert line.count(" suser=") == 1


@pytest.mark.parametrize("format", ["ocsf", "cef"])
def test_a_file_gets_each_alert_once_wherever_a_run_was_killed(database, raised, tmp_path, format):
    file = Destination.file(path := tmp_path / "alerts", format)
    with ThreadPoolExecutor() as pool:
        list(pool.map(deliver, [database] * 3, [[file]] * 3))
    whole = path.read_bytes()
    assert whole.count(b"\n") == 2
    first = whole.index(b"\n")
    for cut in (0, 5, first, first + 1, first + 200, len(whole)):
        path.write_bytes(whole[:cut])
        with database.transaction() as db:
            db.execute(sql.update(Delivery).values(delivered=None))
        deliver(database, [file])
        assert path.read_bytes() == whole
    path.unlink()  # As when it is rotated.
    deliver(database, [file])
    assert not path.exists()


def test_a_file_of_something_else_is_refused(tmp_path):
    (tmp_path / "log.jsonl").write_text('{"user": "ada"}\n')
    with pytest.raises(AskanceError, match="something else"):
        Destination.file(tmp_path / "log.jsonl")


def test_a_webhook_is_tried_again_with_the_same_key(database, raised, hook):
    hook.statuses += [500, 503, 429]
    assert deliver(database, [hook.destination])[0].sent == 2
    deliver(database, [hook.destination])
    keys = [headers["Idempotency-Key"] for _, headers, _ in hook.requests]
    assert keys == [raised[0].uid] * 4 + [raised[1].uid]
    assert hook.waits == [0.5, 1, 7]
    assert hook.requests[0][1]["Authorization"] == "Bearer token-secret"


@pytest.mark.parametrize(("statuses", "owed"), [([500] * 5, 2), ([307], 2), ([401], 2), ([400], 1)])
def test_what_fails_is_owed_and_shows_no_secret(database, raised, hook, statuses, owed):
    hook.statuses += statuses
    [outcome] = deliver(database, [hook.destination])
    assert outcome.undelivered == owed
    with database.session() as db:
        assert "secret" not in str([outcome, db.execute(Delivery.__table__.select()).all()])
    assert deliver(database, owed_destinations(database))[0].sent == owed
    assert {path for path, _, _ in hook.requests} == {"/path-secret"}
    assert not owed_destinations(database)


def test_a_dismissed_alert_is_not_sent(database, raised, hook):
    with database.transaction() as db:
        db.get(Alert, raised[0].id).state = AlertState.DISMISSED
    assert deliver(database, [hook.destination])[0][1:3] == (1, 0)


def test_an_open_alert_is_not_sent_once_its_subject_is_in_the_profile(database, tmp_path):
    chemistry, _ = Recorder(database).record(burst() + burst(60, "law"))
    with database.transaction() as db:
        db.add(Widening(person_id=chemistry.person_id, name="chemistry"))
    deliver(database, [Destination.file(str(tmp_path / "found.cef"), "cef")])
    [sent] = (tmp_path / "found.cef").read_text().splitlines()
    assert "cs1=law" in sent
