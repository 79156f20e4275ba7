"""The logs here are made up, but for the recorded ones."""

import bz2
import gzip
import tracemalloc

import pytest

from askance.errors import AskanceError
from askance.sites.enforcement.access_log import Request, open_if_log
from askance.sites.enforcement.visits import Visits
from tests.sites.enforcement.test_proxy import NO_SOCKETS

NEW_YEAR = 1767225600  # 2026


def line(target, second=0, client="10.0.0.1", result="TCP_MISS/200"):
    method = "GET" if "/" in target else "CONNECT"
    return (
        f"{NEW_YEAR + second}.123     12 {client} {result} 512 {method} {target} alice"
        " HIER_DIRECT/192.0.2.1 text/html\n"
    )


LOG = "".join(
    [
        "ct/192.0.2.1 text/html\n",
        line("http://host.example/", 1, "10.0.0.3"),
        line("scam.example:443", 60, result="TCP_DENIED/403"),
        line("ftp://alice@www.scam.example/", 5, "10.0.0.2"),
        line("http://host.example/~eve/login", 7),
        line("host.example:443", 9),
        "\n",
        line("wikipedia.org:443"),
        line("error:invalid-request"),
        line("http://%zz/"),
        "\0" * 300_000 + "\n",
        line("scam.example:443")[:60],
    ]
)


def test_risky_sites_are_summed_up_offline_and_name_nobody(listed, askance):
    done = askance("check", "--input", "-", "--json", stdin=LOG, before=NO_SOCKETS)
    fields = ["site", "verdict", "visits", "clients", "denied", "site_visits", "site_clients"]
    assert [[row[name] for name in fields] for row in done.lines] == [
        ["scam.example", "likely-scam", 2, 2, 1, 2, 2],
        ["host.example", "likely-scam", 1, 1, 0, 3, 2],
    ]
    assert done.lines[0]["first"] == "2026-01-01T00:00:05Z"
    assert done.lines[0]["last"] == "2026-01-01T00:01:00Z"
    assert "alice" not in done.stdout and "10.0.0" not in done.stdout
    assert "6 requests to 3 sites" in done.stderr and "Left out 2 requests" in done.stderr
    assert "3 damaged lines, starting at line 1" in done.stderr


@pytest.mark.parametrize("options", [[], ["--csv"], ["--details"]])
def test_all_shows_every_site(askance, tmp_path, options):
    (tmp_path / "sites.csv").write_bytes(gzip.compress(LOG.encode()))
    done = askance("check", "--input", "sites.csv", "--all", *options)
    assert "wikipedia.org" in done.stdout and "2026-01-01T00:01:00Z" in done.stdout


@pytest.mark.parametrize("mode", ["passive", "online"])
def test_look_ups_can_be_asked_for(askance, mode):
    log = line("shop.example:443")
    tell_mode = (
        "import sys, askance.sites.jobs as j; j.load_checker = lambda m, *_, **k: sys.exit(m)"
    )
    done = askance("check", "--input", "-", f"--{mode}", stdin=log, before=tell_mode, status=1)
    assert done.stderr.strip() == mode


def test_a_log_does_not_go_with_other_sites(askance):
    done = askance("check", "a.example", "--input", "-", "--offline", stdin=LOG, status=2)
    assert "Squid log" in done.stderr


def test_a_cut_off_archive_is_an_error(tmp_path):
    packed = bz2.compress("".join(line(f"{at}.example:443") for at in range(5000)).encode(), 1)
    (tmp_path / "log").write_bytes(packed[:-20])
    with open_if_log(str(tmp_path / "log")) as log, pytest.raises(AskanceError, match="cut off"):
        list(log)


@pytest.mark.parametrize(
    ("encoding", "junk"),
    [
        *((name, b"") for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *(("utf-8", junk) for junk in (b"\0" * 99, b"\0a\0b\n", b"\n" * 300 + b"\xe9\0a\0" * 99)),
    ],
)
def test_neither_its_encoding_nor_stray_bytes_spoil_a_log(tmp_path, encoding, junk):
    text = "\n" + line("http://shop.example/café") * 3
    (tmp_path / "log").write_bytes(junk + text.encode(encoding))
    with open_if_log(str(tmp_path / "log")) as log:
        assert [request.target.decode() for request in log] == ["http://shop.example/café"] * 3


def test_the_recorded_formats_agree(real_data):
    def read(name):
        with open_if_log(str(real_data / "../services/samples/squid" / name)) as log:
            requests = list(log)
            assert (log.damaged, log.without_address) == (0, 1)
            return requests

    native = read("access.log")
    assert len(native) == 14 and sum(request.denied for request in native) == 3
    assert native == read("access-combined.log")


def test_repeats_cost_neither_checks_nor_memory(pages):
    visits = Visits(pages.checker)

    def add(second):
        visits.add([Request(second, b"%d" % (at % 9), b"a.example", False) for at in range(500)])

    add(0)
    tracemalloc.start()
    for second in range(40):
        add(second)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert visits.requests == 20_500 and pages.asked == ["a.example"] and held < 100_000
