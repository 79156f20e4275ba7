"""Rendering made-up pages. What stands for a private network is a listener of the test's own."""

import select
import socket
from contextlib import ExitStack
from dataclasses import replace

import psutil
import pytest

from askance.errors import AskanceError
from askance.sites.online import gateway
from askance.sites.online.guard import is_public
from tests.sites.online.servers import LOOPBACK, html

pytestmark = pytest.mark.usefixtures("chromium")
HOME, AWAY = ("kettles.com", "/"), ("kettles.it", "/")
PRIVATE = "127.0.0.2"
DRAWN_LOGIN = """<body><script>
Object.defineProperty(Element.prototype, "outerHTML", {get: () => "<p>Nothing here"});
setTimeout(() => {
  document.title = atob("UGF5UGFs");
  document.body.appendChild(document.createElement("input")).type = atob("cGFzc3dvcmQ=");
}, 200)</script>"""
PRYING = """<body><script>
for (const host of HOSTS) {
  for (const rel of ["dns-prefetch", "preconnect", "prefetch"])
    document.head.append(Object.assign(document.createElement("link"), {rel, href: `//${host}/`}));
  for (const tag of ["img", "script", "iframe"])
    document.body.append(Object.assign(document.createElement(tag), {src: `//${host}/`}));
  fetch(`/away?${host}`, {mode: "no-cors"}).catch(() => {});
  navigator.sendBeacon(`//${host}/`);
  new WebSocket(`wss://${host}/`);
  new Worker(URL.createObjectURL(new Blob([`fetch("https://${host}/")`])));
  new WebTransport(`https://${host}/`).ready.catch(() => {});
}
ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, "/worker.js");
const urls = ["stun:OWN_UDP", "turn:OWN_UDP", "turn:OWN_TCP?transport=tcp"];
const call = new RTCPeerConnection({iceServers: [{urls, username: "a", credential: "b"}]});
call.createDataChannel("a");
call.setLocalDescription().then(() => fetch("/done"));
open("//OWN_TCP/");
</script>"""


@pytest.fixture
def render(ask):
    return lambda *address, **options: ask("page", *address, deadline=90, render=True, **options)


def test_what_scripts_draw_and_where_they_lead_is_read(render, internet):
    internet.web.replies[HOME] = html("<script>location = atob('Ly9rZXR0bGVzLml0')</script>")
    internet.web.replies[AWAY] = html(DRAWN_LOGIN)
    facts = render().facts
    assert (facts["claims_brand"], facts["final_url"]) == ("paypal.com", "https://kettles.it/")


def test_no_request_goes_round_the_guard(render, internet):
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server((LOOPBACK, 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(tcp.getsockname())
        own = "{}:{}".format(*tcp.getsockname())
        try:
            inner = stack.enter_context(socket.create_server((PRIVATE, internet.tls.port)))
        except OSError:
            pytest.skip(f"give the loopback interface the address {PRIVATE}")
        # A port that is not the web's, and a private address by number.
        hosts = [own, f"{PRIVATE}:{internet.tls.port}"]
        pages = internet.web.replies
        for host in hosts:
            pages["kettles.com", f"/away?{host}"] = html("", 302, Location=f"https://{host}/")
        # And by name, which only the guard's own name server knows.
        internet.dns.replies["inner.kettles.com", "A"] = [PRIVATE]
        hosts.append("inner.kettles.com")
        worker = "".join(f"fetch('https://{host}/');" for host in hosts)
        pages["kettles.com", "/worker.js"] = html(worker, Content_Type="text/javascript")
        script = PRYING.replace("HOSTS", str(hosts))
        pages[HOME] = html(script.replace("OWN_UDP", own).replace("OWN_TCP", own))
        assert render().facts["page_status"] == 200
        assert ("kettles.com", "/done") in internet.web.asked
        assert ("inner.kettles.com", "A") in internet.dns.asked
        assert select.select([tcp, udp, inner], [], [], 0)[0] == []


def test_a_private_site_is_not_drawn(render, internet):
    answer = render(network=replace(internet.network, may_connect=is_public))
    assert "private address" in answer.reason and not internet.tls.connections


def test_a_download_is_not_saved(render, internet):
    headers = {"Content_Type": "application/zip", "Content_Disposition": "attachment"}
    internet.web.replies[HOME] = html("PK", **headers)
    assert render().facts == {"page_status": 200, "stand_in": "file"}


def test_traffic_is_limited(render, internet, monkeypatch):
    monkeypatch.setattr(gateway, "MOST_TRAFFIC", 200_000)
    internet.web.replies[HOME] = html("<script src=/big></script><script src=/next></script>Hi")
    internet.web.replies["kettles.com", "/big"] = html(" " * 10**6 + "fetch('/ran')")
    assert render().facts["page_status"] == 200
    assert ("kettles.com", "/ran") not in internet.web.asked


def test_a_page_that_never_stops_fails_and_leaves_no_browser(render, internet, monkeypatch):
    monkeypatch.setattr("askance.sites.online.browser.LONGEST_DRAWING", 0.2)
    before = set(psutil.Process().children(recursive=True))
    internet.web.replies[HOME] = html("<script>while (true);</script>")
    assert "in time" in render().reason
    assert not psutil.wait_procs(set(psutil.Process().children(recursive=True)) - before, 10)[1]


def test_a_missing_browser_is_named(source, monkeypatch):
    monkeypatch.setenv("ASKANCE_BROWSER", "no-such-browser")
    with pytest.raises(AskanceError, match="no-such-browser"):
        source("page", render=True)
