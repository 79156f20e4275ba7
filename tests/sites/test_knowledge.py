import random

import pytest
from publicsuffixlist import PublicSuffixList

from askance.errors import AskanceError
from askance.sites import Checker, Kind, Status, Verdict
from askance.sites.address.index import LISTS, index_path, listed_hosts
from askance.sites.address.knowledge import Knowledge


def test_a_later_start_uses_the_index_as_it_is(knowledge):
    before = index_path().stat().st_mtime_ns
    [lists, none] = Knowledge().lists_holding(["wikipedia.org", "shop.example"])
    assert {"tranco", "tranco-10k", "crux"} <= set(lists) and none == ()
    assert index_path().stat().st_mtime_ns == before


def test_a_list_can_be_switched_off(knowledge):
    assert "tranco" not in Knowledge(["tranco"]).lists_holding(["wikipedia.org"])[0]
    assert Checker("offline", without=["shorteners"]).check("tinyurl.com").kind is Kind.DOMAIN


def test_with_no_lists_absence_is_no_evidence(knowledge):
    report = Checker("offline", without=LISTS).check("wikipedia.org")
    assert (report.verdict, report.sources["popularity"]) == (Verdict.UNKNOWN, Status.NO_DATA)
    assert [item.family for item in report.evidence] == ["name"]


def test_an_unknown_list_is_answered_with_the_known_ones():
    with pytest.raises(AskanceError, match=r"no list 'alexa'.*tranco"):
        Knowledge(["alexa"])


@pytest.mark.parametrize("start", [0, 1 << 20])
def test_a_damaged_index_is_named(knowledge, tmp_path, monkeypatch, start):
    damaged = index_path().read_bytes()[:start] + b"rubbish" * 1000
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path))
    index_path().parent.mkdir()
    index_path().write_bytes(damaged)
    with pytest.raises(AskanceError, match="Delete that file"):
        Knowledge()


def test_a_registrars_ordinary_name_servers_are_not_parking(knowledge):
    assert knowledge.ownership.is_parking("ns1.sedoparking.com")
    assert not knowledge.ownership.is_parking("dns1.registrar-servers.com")


def test_the_short_cut_to_an_owner_agrees_with_the_rules(knowledge):
    rng, rules = random.Random(0), knowledge.ownership.rules()
    endings = [rule.lstrip("!*.") for rule in rules["suffixes"] + rules["shared"]]
    endings += [rule.lstrip("!*.") for rule in rules["suffixes"] if rule[0] in "!*"] * 10
    hosts = [
        ".".join([*rng.choices(["www", "a", "shop", "s3"], k=rng.randrange(4)), ending])
        for ending in endings
    ]
    hosts = [host for host in hosts if "." in host]
    ownership = knowledge.ownership
    assert [*map(ownership._owner_of, hosts)] == [*map(ownership._by_rules, hosts)]


def test_a_site_is_not_taken_for_its_neighbours_in_the_index(knowledge):
    listed = listed_hosts("tranco")[500_000:500_200]
    listed = [host for host in listed if host.count(".") == 1]
    assert all("tranco" in lists for lists in knowledge.lists_holding(listed))
    near = ["", "~", *(host[:-1] + "_" for host in listed), *(f"{host}.x" for host in listed)]
    assert not any(knowledge.lists_holding(near))


def test_the_public_suffixes_are_those_that_the_library_reads(knowledge):
    rules = knowledge.ownership.rules()
    for name, only_icann in [("registries", True), ("suffixes", False)]:
        theirs = PublicSuffixList(only_icann=only_icann)._publicsuffix
        assert rules[name] == sorted(filter(str.isascii, theirs))


def test_the_first_check_makes_a_private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKANCE_HOME", str(home := tmp_path / "new" / "home"))
    monkeypatch.setattr("askance.sites.address.index.listed_hosts", lambda _: ["a.example"])
    assert Knowledge().lists_holding(["b.example"]) == [()]
    assert home.stat().st_mode & 0o077 == 0
