"""All that needs a real OpenSearch is here, so that it starts once."""

import base64
import json
import ssl
import threading
import traceback
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
import trustme
from typer.testing import CliRunner

from askance.cli import app
from askance.errors import AskanceError
from askance.watch.events import Event
from askance.watch.searches.opensearch import AUTHORITY, PASSWORD, USER, OpenSearchIndex
from askance.watch.searches.retrieval import Failed, results_of

DOCUMENTS = {
    "bread": {"title": "Sourdough", "text": "knead the dough and bake the bread"},
    "cake": {"title": "Sponge", "text": ["bake the cake", "in a hot oven"], "secret": "unasked"},
    "wall": {"title": "Firewall", "text": "block the port with a firewall rule"},
}
SECRET = "made-up pässword:1"


@pytest.fixture(autouse=True)
def no_credentials(monkeypatch):
    for name in (USER, PASSWORD, AUTHORITY):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def library(opensearch_url):
    with httpx.Client(base_url=opensearch_url, trust_env=False, timeout=60) as client:
        for id, document in DOCUMENTS.items():
            client.put(f"/library/_doc/{id}?refresh=true", json=document).raise_for_status()
        # Here `text` is a number, so a search for words fails on this index's shard alone.
        client.put("/ledger/_doc/1?refresh=true", json={"text": 7}).raise_for_status()
    return OpenSearchIndex(opensearch_url, "library")


def ids(hits):
    return [hit.id for hit in hits]


def test_searches_keep_their_order_across_batches(library):
    found = library.search(["bake bread", "firewall", "zebra", ""] * 12)
    assert list(map(ids, found)) == [["bread", "cake"], ["wall"], [], []] * 12
    assert not any(isinstance(hits, Failed) for hits in found)
    assert found[0][1][:3] == (None, "cake", "Sponge\nbake the cake\nin a hot oven")
    assert ids(library.search(["bake bread"], depth=1)[0]) == ["bread"]


def test_a_query_is_never_syntax(library):
    queries = ["-firewall", '"firewall', "_id:cake firewall", "firewall\n{}\n", "firewall \ud83d"]
    queries.append("firewall " + " ".join(map(str, range(5000))))
    assert list(map(ids, library.search(queries))) == [["wall"]] * len(queries)
    assert library.search(["*", "fire*", "/.*/", "firewal~"]) == [[]] * 4


def test_recorded_ids_are_fetched_in_their_order(library):
    [hits] = results_of([Event(query="bread", result_ids=["wall", "gone", "cake"])], library)
    assert ids(hits) == ["wall", "cake"]
    assert "firewall rule" in hits[0].text


def test_a_failed_shard_is_no_evidence(library):
    [hits] = OpenSearchIndex(library.url, "library,ledger").search(["bread"])
    assert isinstance(hits, Failed)
    assert not hits
    assert "shards" in hits.reason


def test_a_wrong_index_or_field_is_an_error(library):
    with pytest.raises(AskanceError, match="no index named 'missing'"):
        OpenSearchIndex(library.url, "missing").search(["bread"])
    with pytest.raises(AskanceError, match="no field named body"):
        OpenSearchIndex(library.url, "library", ["body"]).search(["bread"])


def test_a_scan_votes_on_what_the_server_finds(library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "knead dough and bake bread,food\nblock a port with a firewall,network\n"
    (tmp_path / "train.csv").write_text("text,label\n" + rows * 10)
    (tmp_path / "log.csv").write_text("user,time,query\nann,2026-01-05T09:00:00Z,sourdough\n")
    (tmp_path / "profiles.yaml").write_text("ann: {categories: [network]}")

    def watch(command):
        return CliRunner().invoke(app, f"watch {command}", catch_exceptions=False).stdout

    watch("train train.csv --label label --out model")
    scan = "scan log.csv --model model --profiles profiles.yaml --json --method vote"
    assert json.loads(watch(scan))["level"] == 3  # Only the server knows the word.
    found = json.loads(watch(f"{scan} --opensearch {library.url} --index library"))
    assert found["level"] >= 4
    assert found["reasons"][0].startswith("1 of 1 selected results are about food")


@contextmanager
def imitation(answer, status=200, authority=None):
    """For what a healthy server without security cannot show. Yields its URL and what it heard."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            heard.append(self.headers.get("Authorization"))
            body = json.dumps({"fields": {"text": {}}, "responses": [answer]}).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if authority:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            authority.issue_cert("127.0.0.1").configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"{'https' if authority else 'http'}://127.0.0.1:{server.server_port}", heard
        finally:
            server.shutdown()


ONE_HIT = {"hits": {"hits": [{"_id": "a", "_score": 1.0, "_source": {"text": "bread"}}]}}


def test_results_cut_short_by_time_are_no_evidence():
    with imitation({**ONE_HIT, "timed_out": True}) as (url, _):
        [hits] = OpenSearchIndex(url, "library").search(["bread"])
    assert isinstance(hits, Failed)
    assert not hits


def test_credentials_go_only_to_a_verified_server(monkeypatch):
    monkeypatch.setenv(USER, "reader")
    monkeypatch.setenv(PASSWORD, SECRET)
    authority = trustme.CA()
    with imitation(ONE_HIT, authority=authority) as (url, heard):
        with pytest.raises(AskanceError, match="Cannot verify"):
            OpenSearchIndex(url, "library").search(["bread"])
        assert not heard
        with authority.cert_pem.tempfile() as path:
            monkeypatch.setenv(AUTHORITY, path)
            assert ids(OpenSearchIndex(url, "library").search(["bread"])[0]) == ["a"]
    assert base64.b64decode(heard[0].split()[1]).decode() == f"reader:{SECRET}"


def test_no_error_shows_the_password(monkeypatch):
    monkeypatch.setenv(USER, "reader")
    monkeypatch.setenv(PASSWORD, SECRET)
    with imitation({"error": SECRET}, status=401) as (url, _):
        in_url = url.replace("//", f"//reader:{SECRET}@")
        for address, problem in [(url, "refused the credentials"), (in_url, "Leave credentials")]:
            with pytest.raises(AskanceError, match=problem) as caught:
                OpenSearchIndex(address, "library").search(["bread"])
            assert "made-up" not in "".join(traceback.format_exception(caught.value))


def test_a_password_never_leaves_the_machine_in_the_clear(monkeypatch):
    monkeypatch.setenv(USER, "reader")
    monkeypatch.setenv(PASSWORD, SECRET)
    with pytest.raises(AskanceError, match="only over https"):
        OpenSearchIndex("http://search.example:9200", "library")  # This opens no connection.


def test_a_server_that_has_stopped_is_an_error():
    with imitation(ONE_HIT) as (url, _):
        index = OpenSearchIndex(url, "library")
    with pytest.raises(AskanceError, match="cannot be reached"):
        index.search(["bread"])
