import getpass
import json
import random
from datetime import date, timedelta

import pytest

from askance.community.warnlist import Hashed
from askance.errors import AskanceError
from askance.sites import Checker, workers
from askance.sites.enforcement.gate import Gate
from askance.sites.lists import registry
from askance.sites.lists.cautions import block_cautions, cautions
from askance.sites.lists.export import export
from askance.sites.lists.selection import Selection
from askance.store import backup
from askance.store.database import Database
from tests.newcomer import askance


def is_scam(site, **settings):
    return Checker("offline", **settings).check(site).verdict == "likely-scam"


def test_a_block_keeps_who_and_when_and_can_be_withdrawn(lists):
    askance("lists block hxxps://bad[.]example/ --reason Ticket-7 --by ada --threat phishing")
    askance("lists allow good.example --reason Ours")
    *_, allowed, blocked = map(json.loads, askance("lists show --json").stdout.splitlines())
    today = str(date.today())
    assert allowed == {
        "allowed": "good.example",
        "reason": "Ours",
        "date": today,
        "by": getpass.getuser(),
    }
    assert blocked == {
        "blocked": "bad.example/",
        "reason": "Ticket-7",
        "date": today,
        "by": "ada",
        "threat": "phishing",
    }
    shown = askance("check --offline bad.example --json").stdout
    assert '"likely-scam"' in shown and "Ticket-7" in shown and '"ada"' not in shown
    assert "Withdrew the block" in askance("lists withdraw bad.example/").stdout
    assert not is_scam("bad.example")
    assert json.loads((registry.folder() / "lists.json").read_text()).keys() == {
        "format", "lists", "allowances", "switched_off",
    }  # fmt: skip


def test_a_block_never_fades_and_holds_on_a_famous_site(lists):
    lists.keeper.block("wikipedia.org", "made up")
    assert is_scam("en.wikipedia.org", as_of=date.today() + timedelta(9000))
    assert "famous" in next(block_cautions("wikipedia.org", lists.knowledge))
    assert "shared host" in next(block_cautions("github.io", lists.knowledge))
    lists.add("other.example\n")
    assert not list(cautions("mine", lists.knowledge))


def test_a_block_covers_what_a_list_would(lists):
    hosts = "a.example www.a.example x.a.example ba.example a-b.example github.io a.github.io"
    hosts += " bit.ly sites.google.com 192.0.2.7"
    addresses = [h + p for h in hosts.split() for p in ("", "/", "/pay", "/pay/1", "/view/a1")]
    for seed in range(8):
        entries = random.Random(seed).sample(addresses, 5)
        lists.add("".join(f"{entry}\n" for entry in entries), f"list{seed}")
        listed = [*map(lists.covers, addresses)]
        lists.keeper.remove(f"list{seed}")
        blocked = {lists.keeper.block(entry, "made up") for entry in entries}
        assert [*map(lists.covers, addresses)] == listed, entries
        for entry in blocked:
            lists.keeper.withdraw(entry)


def test_blocks_and_allowances_meet(lists):
    lists.keeper.allow("a.example", "ours")
    with pytest.raises(AskanceError, match="outranks"):
        lists.keeper.block("a.example/pay", "hacked")
    lists.keeper.block("a.example", "sold")
    lists.keeper.allow("shop.a.example", "still ours")
    assert is_scam("a.example") and not is_scam("shop.a.example")
    lists.keeper.block("x.b.example", "made up")
    lists.keeper.allow("b.example", "ours")
    assert lists.warnings[-1] == "This outranks your block of x.b.example."
    with pytest.raises(AskanceError, match="needs a reason"):
        lists.keeper.block("c.example", " ")


def test_no_appeal_lifts_a_block(lists):
    lists.keeper.block("bad.example", "made up")
    appeal = {
        "source": "an appeal",
        "entry": "bad.example",
        "reason": "",
        "date": "2999-01-01",
        "undated": [],
    }
    assert is_scam("bad.example", recall=lambda addresses: [{"allowed": appeal}] * len(addresses))


def test_a_block_reaches_all_that_enforces(lists, tmp_path):
    gate = Gate(lambda: Checker("offline"), {"likely-scam"}, pytest.fail)
    assert gate.decide(["bad.example"]) == [None]
    lists.keeper.block("bad.example", "made up", threat="malware")
    assert gate.decide(["bad.example"])[0].site == "bad.example"
    selection = Selection(lists.knowledge, date.today())
    assert export(selection, "hosts", tmp_path / "out.hosts").added[0].endswith(" bad.example")
    export(selection, "stix", tmp_path / "out.json")
    indicator = json.loads((tmp_path / "out.json").read_text())["objects"][0]
    assert indicator["labels"] == ["malware"] and "valid_until" not in indicator
    assert b"bad.example" in workers._own_files()["lists/lists.json"]
    hashes = Hashed(lists.source.snapshot(), date.today()).records()
    lists.keeper.withdraw("bad.example")
    lists.add("bad.example\n")
    assert Hashed(lists.source.snapshot(), date.today()).records() == hashes


def test_a_backup_holds_the_blocks(lists, tmp_path, monkeypatch):
    lists.keeper.block("bad.example", "made up", "ada")
    blocks = registry.load().blocks
    Database(None).close()
    askance(["backup", str(tmp_path / "saved.zip")])
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path / "other"))
    backup.restore(tmp_path / "saved.zip", tmp_path / "other.db")
    assert registry.load().blocks == blocks
