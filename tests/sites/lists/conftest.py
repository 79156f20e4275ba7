"""Every list in these tests is made up, but for those read through `real_data`."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from askance.sites.address.parsing import parse_address
from askance.sites.lists.listings import Listings
from askance.sites.lists.registry import Subscription
from askance.sites.lists.store import ListStore


class Lists:
    """A home with no lists in it, and one source that stays open throughout."""

    def __init__(self, folder, knowledge):
        self.knowledge, ownership = knowledge, knowledge.ownership
        self.folder, self.ownership, self.warnings = folder, ownership, []
        self.keeper = ListStore(self.warnings.append)
        self.keeper._ownership = ownership
        self.source = Listings(knowledge)

    def add(self, content, name="mine", **settings):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self.keeper.add(name, Subscription(str(path), **settings))

    def addresses(self, *texts):
        return [parse_address(text, self.ownership) for text in texts]

    def facts(self, text):
        return self.source.ask(self.addresses(text))[0].facts

    def covers(self, text):
        return any(listing["covers"] for listing in self.facts(text).get("listings", ()))


@pytest.fixture
def lists(askance_home, knowledge, tmp_path, monkeypatch):
    (tmp_path / "home").mkdir(mode=0o700)
    (tmp_path / "home" / "knowledge").symlink_to(askance_home / "knowledge")
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path / "home"))
    return Lists(tmp_path, knowledge)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        status, headers, body = self.server.replies.pop(0)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Gives its `replies` in turn, each a status, headers and a body."""
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.replies, server.requests = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
