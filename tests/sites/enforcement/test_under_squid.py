"""The configuration and block page of docs/smartnotes/network.md, under a real Squid."""

import http.client
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

SQUID = shutil.which("squid") or shutil.which("squid", path="/usr/sbin")
pytestmark = pytest.mark.skipif(not SQUID, reason="needs Squid: apt-get install squid")

MANUAL = (Path(__file__).parents[3] / "docs/smartnotes/network.md").read_text("utf-8")
PROGRAM = "/usr/bin/env ASKANCE_HOME=/var/lib/askance /opt/askance/bin/askance proxy"
LOOPBACK_ONLY = """
http_port 127.0.0.1:{port}
visible_hostname localhost
hosts_file {folder}/hosts
dns_nameservers 127.0.0.1
udp_incoming_address 127.0.0.1
pinger_enable off
netdb_filename none
pid_filename none
cache deny all
cache_log {folder}/cache.log
access_log stdio:{folder}/access.log
logformat reasons %ru %ea
access_log stdio:{folder}/reasons.log reasons
shutdown_lifetime 0 seconds
http_access allow all
"""


class Origin(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"the origin")

    def log_message(self, *_):
        pass


class Squid:
    def __init__(self, folder, port, origin):
        self.folder, self.port, self.origin = folder, port, origin

    def get(self, host, path="/", *, tunnel=False):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        if tunnel:
            connection.set_tunnel(host, self.origin)
        try:
            connection.request("GET", path if tunnel else f"http://{host}:{self.origin}{path}")
            reply = connection.getresponse()
            return reply.status, reply.read().decode()
        finally:
            connection.close()


def from_manual(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def configure(folder, port):
    folder.chmod(0o777)
    (folder / "hosts").write_text("127.0.0.1 scam.example host.example shop.example\n")
    shutil.copytree("/usr/share/squid/errors/templates", folder / "errors")
    (folder / "errors" / "ERR_ASKANCE").write_text(from_manual("html"))
    # Started by root, Squid becomes a user who may not reach this Python. So its program only
    # relays, through named pipes, to the real command.
    (folder / "relay").write_text(f"cat {folder}/replies &\nexec cat >{folder}/requests\n")
    for name in ("requests", "replies"):
        os.mkfifo(folder / name)
    for path in folder.rglob("*"):
        path.chmod(0o777)
    settings = from_manual("squid").replace(PROGRAM, f"/bin/sh {folder}/relay")
    settings = settings.replace("/etc/squid", str(folder)).replace("max=2", "max=1")
    settings = settings.replace("ttl=60", "ttl=1")  # Or a change would take a minute to show.
    (folder / "squid.conf").write_text(settings + LOOPBACK_ONLY.format(folder=folder, port=port))
    (folder / "squid.conf").chmod(0o644)


def start(stack, *command, **settings):
    process = stack.enter_context(subprocess.Popen(command, **settings))
    stack.callback(process.terminate)
    return process


@contextmanager
def running_squid(*options):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        origin = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Origin))
        origin.socket.listen(64)
        threading.Thread(target=origin.serve_forever, args=[0.05], daemon=True).start()
        stack.callback(origin.shutdown)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        configure(folder, port)
        requests, replies = (
            stack.enter_context((folder / name).open("r+b", buffering=0))
            for name in ("requests", "replies")
        )
        proxy = [sys.executable, "-m", "askance", "proxy", *options]
        start(stack, *proxy, stdin=requests, stdout=replies)
        squid = start(stack, SQUID, "-N", "-n", f"test{port}", "-f", folder / "squid.conf")
        deadline = time.monotonic() + 30
        while not is_listening(port):
            assert squid.poll() is None and time.monotonic() < deadline, "Squid did not start"
            time.sleep(0.05)
        yield Squid(folder, port, origin.server_port)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_squid_blocks_with_the_reason_and_its_log_is_read(listed, askance):
    with running_squid() as squid:
        status, page = squid.get("scam.example")
        assert status == 403 and "<p>scam.example: ours lists scam.example" in page
        assert squid.get("shop.example") == (200, "the origin")
        assert squid.get("host.example", "/~eve/login")[0] == 403
        assert squid.get("host.example", "/garden/") == (200, "the origin")
        assert squid.get("host.example", tunnel=True) == (200, "the origin")
        with pytest.raises(OSError, match="403"):
            squid.get("scam.example", tunnel=True)

        hosts = ["scam.example", "shop.example"] * 50
        with ThreadPoolExecutor(20) as clients:
            replies = clients.map(squid.get, hosts, [f"/{at}" for at in range(100)])
        assert [status for status, _ in replies] == [403, 200] * 50

        assert "likely-scam" in (squid.folder / "reasons.log").read_text()
        done = askance("check", "--input", squid.folder / "access.log", "--json")
    seen = [(row["site"], row["visits"], row["denied"]) for row in done.lines]
    assert seen == [("scam.example", 52, 52), ("host.example", 1, 1)]
    assert "damaged" not in done.stderr


def test_squid_passes_everything_when_the_model_is_damaged(listed, tmp_path):
    (tmp_path / "damaged").write_text("no model")
    with running_squid("--model", tmp_path / "damaged") as squid:
        assert squid.get("scam.example") == (200, "the origin")
        assert squid.get("scam.example", tunnel=True) == (200, "the origin")
