"""A proxy that records all that a browser sends. It plays the made-up sites, passes requests for
the one server on, and refuses everything else."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import httpx


class Sent(NamedTuple):
    method: str
    url: str
    headers: dict[str, str]
    body: bytes


class _Handler(BaseHTTPRequestHandler):
    def _handle(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.sent.append(Sent(self.command, self.path, headers, body))
        url = urlsplit(self.path)
        if self.path.startswith(f"{self.server.target}/") and not self.server.is_cut:
            reply = self.server.client.request(
                self.command, self.path, headers=headers, content=body
            )
            self._reply(reply.status_code, reply.headers.items(), reply.content)
        elif not (url.hostname or "").endswith(".example"):
            self._reply(502, [])
        elif onward := parse_qs(url.query).get("redirect"):
            self._reply(302, [("location", onward[0])])
        else:
            self._reply(200, [("content-type", "text/html")], b"<h1>A made-up site</h1>")

    do_GET = do_POST = do_PUT = do_DELETE = do_OPTIONS = do_CONNECT = _handle

    def _reply(self, status, headers, body=b""):
        self.send_response_only(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def recording(target):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as proxy:
        proxy.target, proxy.sent, proxy.is_cut = target, [], False
        proxy.handle_error = lambda *_: None  # A browser hangs up when it is sent elsewhere.
        with httpx.Client(trust_env=False, timeout=60) as proxy.client:
            Thread(target=proxy.serve_forever, daemon=True).start()
            yield proxy
            proxy.shutdown()
