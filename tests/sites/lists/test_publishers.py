"""Lists as others publish them: their forms, mirrors and mistakes, and links with recipients."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest

from askance.community.warnlist import Hashed
from askance.errors import AskanceError
from askance.sites import Checker
from askance.sites.enforcement.gate import Gate
from askance.sites.lists import registry, rules
from askance.sites.lists.catalogue import Known, catalogue
from askance.sites.lists.selection import Selection


@pytest.mark.parametrize(
    ("content", "covered", "spared"),
    [
        ("# Title\nlocal=/a.test/\naddress=/b.test/.c.test/#", "a.test x.b.test c.test", "d.test"),
        ("address=/a.test/0.0.0.0\nserver=/ok.a.test/#", "x.a.test", "ok.a.test"),
        ("server=/a.test/\nserver=/b.test/127.0.0.1\naddress=/#/", "a.test", "b.test"),
        ("address=/*.a.test/\naddress=/b.test/192.0.2.1", "x.a.test", "a.test b.test"),
        ('server:\n  local-zone: "a.test." always_nxdomain # Bad', "a.test x.a.test", "b.test"),
        ('local-zone: "a.test" redirect\nlocal-data: "a.test A 0.0.0.0"', "x.a.test", "b.test"),
        (
            'local-data: "a.test. IN A 0.0.0.0"\nlocal-zone: "b.test" redirect',
            "a.test",
            "b.test",
        ),
        (
            "local-zone: a.test deny\nlocal-zone: b.a.test always_transparent",
            "a.test",
            "b.a.test",
        ),
        ('{"allow": ["a.test", "c.test"], "deny": ["x.a.test"]}', "x.a.test", "a.test c.test"),
        ('\ufeff{\n "fuzzylist": ["b.test"],\n "blacklist": [\n"a.test"]}', "x.a.test", "b.test"),
        ('{"url": "a.test", "block": ["c.test"]}\n{"url": "b.test"}', "a.test b.test", "c.test"),
    ],
)
def test_resolvers_and_json_forms(lists, content, covered, spared):
    lists.add(content + "\n")
    assert all(map(lists.covers, covered.split())) and not any(map(lists.covers, spared.split()))


def test_a_cut_off_json_list_is_refused(lists):
    with pytest.raises(AskanceError, match="cut off"):
        lists.add('{"deny": ["a.test", "b.te')


@pytest.mark.parametrize("failure", [(503, {}, b""), (200, {}, b"<html>Locked</html>")])
def test_a_mirror_is_tried_when_the_first_address_fails(lists, server, monkeypatch, failure):
    known = Known(f"{server.url}/first", "none", mirrors=[f"{server.url}/a", f"{server.url}/b"])
    monkeypatch.setitem(catalogue(), "made-up", known)
    lists.keeper.switch_on("made-up")
    server.replies += [failure, (404, {}, b""), (200, {}, b"a.test\n")]
    lists.keeper.update("made-up")
    assert lists.covers("a.test") and "mirror" in lists.warnings[0]
    server.replies += [(500, {}, b""), failure, failure]
    with pytest.raises(AskanceError, match="500"):
        lists.keeper.update("made-up")
    assert lists.covers("a.test")


@pytest.mark.parametrize("is_feed", [True, False])
def test_only_your_own_list_condemns_a_well_known_site(lists, knowledge, is_feed):
    page, part = "https://www.mozilla.org/made-up", "made-up.example.com"
    lists.add(f"wikipedia.org\nmozilla.org\n{page}\n{part}\nobscure.example\n", feed=is_feed)
    expected = dict.fromkeys([page, part, "obscure.example"], True)
    expected |= dict.fromkeys(["wikipedia.org", "https://en.wikipedia.org/wiki/A"], not is_feed)
    checker = Checker("offline")
    verdicts = {link: checker.check(link).verdict for link in expected}
    assert verdicts == {link: "likely-scam" if it else "unknown" for link, it in expected.items()}
    gate = Gate(lambda: checker, {"likely-scam"}, pytest.fail)
    assert list(map(bool, gate.decide(list(expected)))) == list(expected.values())
    exported = rules.hosts(Selection(knowledge, date.today()))
    assert ("0.0.0.0 wikipedia.org" in exported) != is_feed and f"0.0.0.0 {part}" in exported
    assert Hashed(lists.source.snapshot(), date.today()).count == (3 if is_feed else 5)


PAGES = {
    "a.test": "/login?e=jo@corp.example&mc_eid=1",
    "b.test": "/u/am9AY29ycC5leGFtcGxl",
    "c.test": "?e=jo%40corp.example",
}


def assert_recipients_are_no_part(lists):
    covered = "a.test/login a.test/login?e=al@b.example b.test/u/al@b.example c.test/?al@b.example"
    assert all(map(lists.covers, [*covered.split(), *map("".join, PAGES.items())]))
    assert not any(map(lists.covers, ["a.test", "b.test/u/other", "c.test/other"]))
    assert lists.facts("a.test/login")["listings"][0]["entry"] == "a.test/login"


def test_an_entry_loses_its_recipient(lists):
    lists.add("".join(f"https://{host}{page}\n" for host, page in PAGES.items()))
    assert_recipients_are_no_part(lists)


def test_an_index_and_allowances_of_the_last_release_still_match(lists):
    wrapped = "google.de", "/url?q=https://d.test/"
    path = registry.folder() / lists.add("e.test\n").file
    with closing(sqlite3.connect(path)) as index, index:
        index.execute("PRAGMA user_version = 0")
        rows = [(host[::-1], page) for host, page in [*PAGES.items(), wrapped]]
        index.executemany("INSERT INTO entries VALUES (?, ?, 1, 0, '')", rows)
    with registry.editing() as record:
        record.allowances["e.test/a?to=jo@corp.example"] = {"reason": "Ours", "date": "2026-01-01"}
    assert_recipients_are_no_part(lists)
    assert Checker("offline").check("".join(wrapped)).verdict == "likely-scam"
    assert lists.facts("e.test/a?to=jo@corp.example")["allowed"]["entry"] == "e.test/a"
    lists.keeper.withdraw("e.test/a?to=jo@corp.example")
    assert "allowed" not in lists.facts("e.test/a")
    assert lists.keeper.update("mine")[1] and not lists.keeper.update("mine")[1]
