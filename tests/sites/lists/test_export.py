import json
import os
import shutil
import socket
import subprocess
import time
from datetime import date

import dns.exception
import dns.message
import dns.query
import dns.rcode
import dns.zone
import pytest
import stix2

from askance.errors import AskanceError, AskanceWarning
from askance.files.output import csv_file
from askance.sites import Answer, Checker, Comment, Reach, Status
from askance.sites.lists.export import export
from askance.sites.lists.reviewed import likely_scams
from askance.sites.lists.selection import Selection
from askance.sites.presenting import CSV_COLUMNS, flat_record
from tests.sites.test_checker import REPORTS

BLOCKED = "bad.test www.bad.test a.bad.test x.deep.bad.test exact.test bad.github.io".split()
SPARED = """ok.bad.test a.ok.bad.test lifted.bad.test a.exact.test shop.test old.test appealed.test
good.github.io docs.google.com bit.ly a.weebly.com spam.test""".split()


@pytest.fixture
def write(lists):
    hosts = "bad.test\na.deep.bad.test\nappealed.test\n"
    shared = "bad.github.io\ngithub.io\ngoogle.com\nbit.ly\nweebly.com\n"
    others = "https://shop.test/it's\n192.0.2.7\n0.0.0.0.0.rpz-ip\n0.0.0.0 exact.test\n"
    lists.add(hosts + shared + others)
    lists.add("||bad.test^\n@@||lifted.bad.test^\n", "second")
    lists.add("url,date\nold.test,2001-01-01\n", "dated")
    lists.add("spam.test\n", "spam", threat="spam")
    lists.add("lifted.bad.test\n", "ours", role="allow")
    lists.keeper.allow("ok.bad.test", "ours")
    lists.keeper.allow("appealed.test", "cleaned up")

    def write(form, verdicts=()):
        selection = Selection(lists.knowledge, date.today(), verdicts)
        write.path = lists.folder / f"out.{form}"
        write.changes = export(selection, form, write.path)
        write.left_out = selection.left_out
        return write.path.read_text()

    return write


@pytest.mark.parametrize("form", ["rpz", "hosts", "adblock"])
def test_an_export_read_back_never_covers_more(lists, write, form):
    text = write(form)
    for name in "mine", "second", "dated", "spam":
        lists.keeper.remove(name)
    assert not lists.add(text, "back").skipped
    assert [site for site in SPARED if lists.covers(site)] == []
    missed = [site for site in BLOCKED if not lists.covers(site)]
    assert missed == (["a.bad.test", "x.deep.bad.test"] if form == "hosts" else [])
    assert lists.covers("shop.test/it's") == (form == "adblock")


def test_what_is_left_out_is_counted(write):
    assert "rpz-ip" not in write("rpz")
    assert write.left_out == {
        "pages": 1,
        "IP addresses": 1,
        "shared hosts": 4,
        "faded": 1,
        "allowed": 1,
        "listed only for spam": 1,
        "names that do not fit a zone": 1,
    }


@pytest.mark.parametrize("form", ["rpz", "hosts", "adblock", "stix"])
def test_no_name_with_tenants_below_it_is_exported(lists, write, form):
    lists.add("co.uk\nwww.com.au\n0.0.0.0 duckdns.org\n", "suffixes")
    text = write(form)
    assert [name for name in ("co.uk", "com.au", "duckdns", "weebly") if name in text] == []


def test_an_exception_holds_unless_another_list_covers_it(lists, write):
    lists.keeper.remove("ours")
    assert "lifted" not in write("rpz")
    lists.keeper.remove("mine")
    assert "\nlifted.bad.test CNAME rpz-passthru.\n" in write("rpz")


def test_an_allowed_page_is_never_blocked(lists, write):
    lists.keeper.allow("https://exact.test/help", "ours")
    assert "exact.test" not in write("hosts")
    assert "@@|https://exact.test/help^" in write("adblock")


def test_the_serial_rises_with_each_change_and_only_then(lists, write):
    first = write("rpz")
    assert write("rpz") == first and write.changes[1:] == ([], [], False)
    lists.keeper.allow("exact.test", "ours")
    serials = [dns.zone.from_text(text, "rpz.").get_soa().serial for text in (first, write("rpz"))]
    assert serials[0] < serials[1]
    assert write.changes.removed == ["exact.test CNAME .", "www.exact.test CNAME ."]


def test_stix_is_valid_and_steady(lists, write):
    text = write("stix")
    patterns = [indicator.pattern for indicator in stix2.parse(text, version="2.1").objects]
    assert {"[domain-name:value = 'bad.test']", "[ipv4-addr:value = '192.0.2.7']"} < set(patterns)
    assert any(r"url:value = 'https://shop.test/it\'s'" in pattern for pattern in patterns)
    assert write("stix") == text
    lists.add("new.test\n", "new")
    later = json.loads(write("stix"))["objects"]
    assert all(each in later for each in json.loads(text)["objects"])
    assert write.changes.added == ["[domain-name:value = 'new.test']"]


def test_verdicts_add_only_the_addresses_found_to_be_scams(lists, write):
    (results := lists.folder / "results.csv").write_text(
        "input,site,verdict,scope\nscam.test,scam.test,likely-scam,Prefix\n"
        "odd.test,odd.test,suspicious,site\nhttp://hacked.test/a,hacked.test,likely-scam,prefix\n"
        "appealed.test,appealed.test,likely-scam,site\nunscoped.test,unscoped.test,likely-scam,\n"
        "see http://news.test/ or http://pay.lure.test/,lure.test,likely-scam,prefix\n"
    )
    write("hosts")
    write("hosts", list(likely_scams(results, lists.ownership)))
    added = [rule.split()[1] for rule in write.changes.added]
    assert added == ["pay.lure.test", "scam.test", "www.pay.lure.test", "www.scam.test"]


def test_a_reworded_summary_does_not_widen_a_verdict(lists):
    (results := lists.folder / "results.csv").write_text(
        "input,site,verdict,summary,scope\n"
        "https://front.test/,front.test,likely-scam,Confirmed as phishing,address\n"
    )
    [entry] = likely_scams(results, lists.ownership)
    assert entry.is_page
    results.write_text(results.read_text().replace("address", "all"))
    with pytest.raises(AskanceError, match="not a scope"):
        list(likely_scams(results, lists.ownership))


class Redirects:
    name, reach = "redirects", Reach.NOBODY

    def ask(self, addresses):
        found = Answer(Status.FOUND, {"final_url": "https://bad.test/"})
        return [found if a.host == "hop.test" else Answer(Status.NOT_FOUND) for a in addresses]


def test_verdicts_block_no_more_of_a_host_than_check_condemns(lists, knowledge, monkeypatch):
    monkeypatch.setattr("askance.sites.checker.Knowledge", lambda *_: knowledge)
    lists.add("||bad.test^\n|https://front.test/|\n|https://hacked.test/a^\n")
    inputs = ["bad.test", "front.test", "hop.test", "http://hacked.test/ http://hacked.test/a"]
    inputs.append("http://pots.example/ http://pay.pots.example/")
    comments = [Comment("pots.example", text) for text in REPORTS]
    reports = list(Checker("offline", sources=[Redirects()], comments=comments).check_all(inputs))
    assert {report.verdict for report in reports} == {"likely-scam"}
    results = lists.folder / "results.csv"
    results.write_bytes(csv_file(CSV_COLUMNS, map(flat_record, reports)))
    lists.keeper.remove("mine")
    with pytest.warns(AskanceWarning, match="line 5 is left out"):
        scams = list(likely_scams(results, lists.ownership))
    export(Selection(lists.knowledge, date.today(), scams), "adblock", out := lists.folder / "out")
    lists.add(out.read_text(), "back")
    assert all(map(lists.covers, ["bad.test/a", "front.test", "hop.test"]))
    assert all(map(lists.covers, ["pots.example/a", "pay.pots.example/a"]))
    assert not any(map(lists.covers, ["front.test/a", "hop.test/a", "hacked.test"]))


def test_another_file_is_not_overwritten(lists, write):
    (lists.folder / "out.hosts").write_text("127.0.0.1 localhost\n")
    with pytest.raises(AskanceError, match="not an earlier hosts export"):
        write("hosts")


def test_unbound_enforces_the_zone(lists, write):
    unbound = shutil.which("unbound", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    if not unbound:
        pytest.skip("Unbound is not installed")
    write("rpz")
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # Every name has an answer in a local root zone, and no query may leave.
    (lists.folder / "root.zone").write_text(
        ". 60 SOA ns. admin. 1 60 60 60 60\n. 60 NS ns.\n*. 60 A 192.0.2.1\n"
    )
    (config := lists.folder / "unbound.conf").write_text(f"""
        server:
            interface: 127.0.0.1@{port}
            directory: "{lists.folder}"
            username: ""
            chroot: ""
            pidfile: ""
            use-syslog: no
            do-ip6: no
            do-not-query-address: 0.0.0.0/0
            local-zone: "test." nodefault
            module-config: "respip iterator"
        auth-zone:
            name: "."
            zonefile: "root.zone"
            for-downstream: no
            fallback-enabled: no
        rpz:
            name: "askance.rpz."
            zonefile: "{write.path}"
    """)

    def answer(name):
        for _ in range(100):
            try:
                reply = dns.query.udp(dns.message.make_query(name, "A"), "127.0.0.1", 0.1, port)
                return dns.rcode.to_text(reply.rcode())
            except (dns.exception.Timeout, ConnectionError):
                time.sleep(0.1)
        pytest.fail("Unbound did not answer")

    with subprocess.Popen([unbound, "-d", "-c", config]) as process:
        try:
            answers = {name: answer(name) for name in BLOCKED + SPARED}
        finally:
            process.terminate()
    assert answers == dict.fromkeys(BLOCKED, "NXDOMAIN") | dict.fromkeys(SPARED, "NOERROR")
