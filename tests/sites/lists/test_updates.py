import gzip
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from askance.errors import AskanceError
from askance.sites.lists import fetching, registry, store
from askance.sites.lists.catalogue import Known, catalogue, switched_on
from askance.sites.lists.cautions import cautions
from askance.sites.lists.listings import Listings
from askance.sites.lists.overview import list_records
from askance.sites.lists.registry import Subscription

FEED = "".join(f"bad{number}.test\n" for number in range(200)).encode()
LONG_AGO = "Wed, 01 Jan 2020 00:00:00 GMT"


@pytest.fixture
def feed(lists, server):
    server.replies.append((200, {"ETag": '"one"', "Last-Modified": LONG_AGO}, FEED))
    lists.keeper.add("feed", Subscription(f"{server.url}/SECRET/feed?key=SECRET"))
    return server


def test_updates_are_conditional_and_an_abandoned_list_stays_old(lists, feed):
    feed.replies += [(304, {}, b""), (200, {}, FEED), (200, {}, FEED + b"new.test\n")]
    assert [lists.keeper.update("feed")[1] for _ in range(2)] == [False, False]
    asked = feed.requests[1][1]
    assert (asked["If-None-Match"], asked["If-Modified-Since"]) == ('"one"', LONG_AGO)
    assert lists.facts("bad1.test")["listings"][0]["date"] == "2020-01-01"
    assert list_records("feed")[0]["state"] == "faded"
    assert lists.keeper.update("feed")[1]
    assert lists.facts("new.test")["listings"][0]["date"] == str(date.today())
    assert len(list(registry.folder().glob("*.index"))) == 1


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {}, b""), "empty"),
        ((200, {}, b"# Nothing today\n"), "no entries"),
        ((200, {}, b"\n<!DOCTYPE html>\nexample.test\n"), "web page"),
        ((200, {}, b"Too many requests.\nAsk us at\nhelp.test\n"), "not entries"),
        ((200, {"Content-Length": len(FEED)}, FEED[:-12]), "cut off"),
        ((200, {"Content-Length": None}, FEED + b"shop.co"), "cut off"),
        ((200, {}, FEED[:-3]), "cut off"),
        ((200, {}, gzip.compress(FEED * 2)[:-20]), "cut off"),
        ((200, {}, b"bad1.test\n"), "shrank from 200"),
        ((200, {}, FEED * 9), "larger than"),
        ((200, {}, gzip.compress(FEED * 9)), "larger than"),
        ((503, {}, FEED), "error 503"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_download_leaves_the_last_good_copy(lists, feed, reply, message, monkeypatch, caplog):
    monkeypatch.setattr(fetching, "LARGEST_LIST", 10_000)
    caplog.set_level(logging.DEBUG)
    files = set(registry.folder().iterdir())
    feed.replies.append(reply)
    with pytest.raises(AskanceError, match=message) as error:
        lists.keeper.update("feed")
    assert lists.covers("bad199.test") and set(registry.folder().iterdir()) == files
    assert list_records("feed")[0]["state"] == "update failed"
    assert "SECRET" not in f"{error.value} {list_records()} {caplog.text}"


def test_force_accepts_a_much_shorter_list(lists, feed):
    feed.replies.append((200, {}, b"bad1.test\n"))
    lists.keeper.update("feed", force=True)
    assert lists.covers("bad1.test") and not lists.covers("bad2.test")


def test_a_redirect_is_followed_on_its_server_but_not_to_another_plain_one(lists, feed):
    feed.replies += [(302, {"Location": "/moved"}, b""), (200, {}, FEED + b"new.test\n")]
    assert lists.keeper.update("feed")[1]
    feed.replies.append((302, {"Location": f"http://localhost:{feed.server_port}/"}, b""))
    with pytest.raises(AskanceError, match="unsafe"):
        lists.keeper.update("feed")
    assert len(feed.requests) == 4


def test_a_public_list_cannot_redirect_to_a_private_one_behind_a_proxy(
    server, monkeypatch, tmp_path
):
    monkeypatch.setenv("http_proxy", server.url)  # Which answers for the list itself.
    monkeypatch.setenv("no_proxy", "localhost")
    is_private = fetching._is_private
    monkeypatch.setattr(fetching, "_is_private", lambda host: host != "a.test" and is_private(host))
    server.replies.append((302, {"Location": f"https://127.0.0.1:{server.server_port}/"}, b""))
    with pytest.raises(AskanceError, match="private address"):
        fetching.download(["http://a.test/list"], {}, tmp_path / "list")
    assert [path for path, _ in server.requests] == ["http://a.test/list"]


def test_a_catalogue_list_waits_for_an_update_and_for_its_key(lists, server, monkeypatch):
    monkeypatch.setitem(catalogue(), "own", Known(server.url + "/{key}/{month}", "", key="A_KEY"))
    lists.keeper.switch_on("own")
    with pytest.raises(AskanceError, match="A_KEY"):
        lists.keeper.update("own")
    assert not server.requests
    monkeypatch.setenv("A_KEY", "SECRET")
    server.replies += [(404, {}, b""), (200, {}, FEED)]
    lists.keeper.update("own")
    this_month, last_month = (path for path, _ in server.requests)
    assert last_month < this_month == f"/SECRET/{date.today():%Y-%m}"
    assert lists.covers("bad1.test")
    assert "SECRET" not in (registry.folder() / "lists.json").read_text()


def test_defaults_are_free_for_any_use_and_can_be_switched_off(lists):
    for name in switched_on(registry.load()):
        assert catalogue()[name].terms.startswith(("MIT", "GPL", "CC BY ", "Public domain"))
    lists.keeper.remove("majestic")
    assert list_records("majestic")[0]["state"] == "off"


def test_a_list_removed_during_its_update_stays_removed(lists, monkeypatch):
    lists.add("bad.test\n")
    unpack = store.unpack
    monkeypatch.setattr(store, "unpack", lambda *a: lists.keeper.remove("mine") or unpack(*a))
    with pytest.raises(AskanceError, match="meanwhile"):
        lists.keeper.update("mine", force=True)
    assert not registry.load().lists and not list(registry.folder().glob("*.index"))


def test_checks_and_writers_run_side_by_side(lists):
    lists.add("bad.test\n")
    with ThreadPoolExecutor(4) as threads:
        work = [threads.submit(lambda: [lists.add(f"bad.test\nv{n}.test\n") for n in range(20)])]
        work += [threads.submit(lists.keeper.allow, f"ok{n}.test", "ours") for n in range(10)]
        while not all(each.done() for each in work):
            assert lists.covers("bad.test")
    assert all(each.result() for each in work)
    assert len(registry.load().allowances) == 10 and lists.covers("v19.test")


def test_a_lost_index_is_reported_and_built_again(lists):
    (registry.folder() / lists.add("bad.test\n").file).unlink()
    with pytest.raises(AskanceError, match="lists update mine"):
        Listings(lists.knowledge)
    lists.keeper.update("mine")
    assert lists.covers("bad.test")


def test_damage_deep_in_an_index_is_reported_and_an_update_mends_it(lists):
    copy = lists.add("".join(f"bad{number}.test\n" for number in range(5000)))
    path = registry.folder() / copy.file
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)
    [blocklist] = lists.source.snapshot().blocklists
    with pytest.raises(AskanceError, match="lists update mine"):
        list(blocklist)
    [answer] = lists.source.ask(lists.addresses("bad999.test"))
    assert answer.status == "failed" and "lists update mine" in answer.reason
    lists.keeper.update("mine")
    assert lists.covers("bad999.test")


def test_faded_entries_and_famous_sites_are_warned_of(lists, knowledge):
    rows = "google.com,\nwikipedia.org,\nhttps://amazon.com/a,\napple.com,2001-01-01\nbad.test,\n"
    lists.add("url,date\n" + rows)
    lists.keeper.allow("wikipedia.org", "a mistake")
    faded, famous = cautions("mine", knowledge)
    assert faded.startswith("1 of") and "famous sites: google.com. " in famous
    lists.add("url,date\n" + rows, role="allow")
    assert not list(cautions("mine", knowledge))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"format": 3}), "newer"),
        ('{"format": 1, "li', "damaged"),
        ('{"format": 1, "lists": {}, "allowances": {"a.test": "ours"}}', "damaged"),
        ('{"format": 1, "lists": {}, "allowances": {"a.test": {"date": "2026-01-01"}}}', "damaged"),
    ],
)
def test_a_record_that_cannot_be_read_is_never_overwritten(lists, text, message):
    record = registry.made_folder() / "lists.json"
    record.write_text(text)
    for use in lambda: lists.keeper.allow("a.test", "ours"), lambda: Listings(lists.knowledge):
        with pytest.raises(AskanceError, match=message):
            use()
    assert record.read_text() == text


def test_format_1_is_read(lists):
    (registry.made_folder() / "lists.json").write_text(
        '{"format": 1, "lists": {}, "switched_off": [],'
        '"allowances": {"a.test": {"reason": "ours", "date": "2026-01-01"}}}'
    )
    assert lists.facts("a.test")["allowed"]["date"] == "2026-01-01"
