"""What may take a list's place, and how long its entries hold."""

import bz2
import gzip
import io
import json
import lzma
import random
import zipfile
from datetime import date, timedelta

import pytest

from askance.community.warnlist import Hashed
from askance.errors import AskanceError
from askance.sites import Checker
from askance.sites.enforcement.gate import Gate
from askance.sites.lists import registry
from askance.sites.lists.cautions import cautions
from askance.sites.lists.export import export
from askance.sites.lists.overview import list_records
from askance.sites.lists.registry import Subscription
from askance.sites.lists.selection import Selection

NAMES = [f"shop{number}.example" for number in range(200)]
PLAIN = "".join(f"{name}\n" for name in NAMES).encode()


def zipped(content, *others):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in "list.txt", *others:
            archive.writestr(name, content)
    return file.getvalue()


def lines(pattern, header=""):
    return (header + "".join(pattern % name + "\n" for name in NAMES)).encode()


SEALED = {
    "gzip": gzip.compress(PLAIN),
    "bzip2": bz2.compress(PLAIN),
    "xz": lzma.compress(PLAIN),
    "zip": zipped(PLAIN),
    "zip from a Mac": zipped(PLAIN, "__MACOSX/._list.txt"),
    "JSON": json.dumps([{"url": name} for name in NAMES], indent=1).encode(),
    "JSON on one long line": json.dumps([{"url": n, "why": "x" * 400} for n in NAMES]).encode(),
}
LINES = {
    "plain": PLAIN,
    "URLs": lines("https://%s/pay/now"),
    "hosts": lines("0.0.0.0 %s"),
    "adblock": lines("||%s^"),
    "JSON Lines": lines('{"url": "%s"}'),
    "quoted CSV": lines('"%s","never sent"', "url,why\n"),
}


def renew(lists, content, how):
    if how == "add":
        return lists.add(content)
    (lists.folder / "mine").write_bytes(content)
    return lists.keeper.update("mine")[0]


@pytest.mark.parametrize("how", ["add", "update"])
@pytest.mark.parametrize("form", SEALED | LINES)
def test_a_file_that_is_cut_off_leaves_the_good_copy(lists, form, how):
    whole = (SEALED | LINES)[form]
    good = lists.add(whole)
    assert good.entries == 200
    for end in random.Random(1).sample(range(1, len(whole) - 1), 25):
        if form in LINES and {whole[end - 1], whole[end]} & set(b"\n^"):
            continue  # What is left is a shorter list of whole entries.
        with pytest.raises(AskanceError):
            renew(lists, whole[:end], how)
    assert registry.load().lists["mine"].copy == good and lists.covers(f"{NAMES[-1]}/pay/now")


@pytest.mark.parametrize("form", ["JSON Lines", "quoted CSV"])
def test_a_table_that_grew_before_it_was_cut_off_is_refused(lists, form):
    lists.add(b"".join(LINES[form].splitlines(keepends=True)[:50]))
    with pytest.raises(AskanceError, match="cut off"):
        renew(lists, LINES[form][:-5], "update")


@pytest.mark.parametrize("text", [b"", b"<html>Gone", b"Sorry, no.\nAsk us at\nhelp.example\n"])
def test_an_error_saved_over_a_file_leaves_the_good_copy(lists, text):
    lists.add(PLAIN)
    with pytest.raises(AskanceError):
        renew(lists, text, "update")
    assert lists.covers(NAMES[-1])


@pytest.mark.parametrize("how", ["add", "update"])
@pytest.mark.parametrize("ending", [b"\n", b"", b"\nnew.example", b"\n# More to come"])
def test_a_user_may_shorten_their_own_file(lists, how, ending):
    lists.add(PLAIN)
    renew(lists, "\n".join(NAMES[:150]).encode() + ending, how)
    assert lists.covers(NAMES[149]) and not lists.covers(NAMES[150])
    assert renew(lists, b"shop1.example\n", how).entries == 1
    assert "shrank" in lists.warnings[-1]


def test_a_feed_that_is_added_again_must_be_whole_too(lists):
    lists.add(PLAIN, feed=True)
    with pytest.raises(AskanceError, match=r"shrank.*--replace"):
        lists.add("shop1.example\n", feed=True)
    short = Subscription(str(lists.folder / "mine"), feed=True)
    assert lists.keeper.add("mine", short, replacing=True).entries == 1


def test_a_damaged_index_lets_no_short_feed_in(lists):
    (registry.folder() / lists.add(PLAIN, feed=True).file).unlink()
    with pytest.raises(AskanceError, match="shrank"):
        renew(lists, b"shop1.example\n", "update")


def test_another_source_takes_a_name_only_when_told_to(lists):
    lists.add("first.example\n")
    (other := lists.folder / "other").write_text("second.example\n")
    with pytest.raises(AskanceError, match="--replace"):
        lists.keeper.add("mine", Subscription(str(other)))
    assert lists.covers("first.example") and not lists.covers("second.example")
    lists.keeper.add("mine", Subscription(str(lists.folder / "home/../mine")))
    lists.keeper.add("mine", Subscription(str(other)), replacing=True)
    assert lists.covers("second.example") and not lists.covers("first.example")


def test_the_catalogue_and_the_user_do_not_take_each_others_names(lists):
    with pytest.raises(AskanceError, match=r"catalogue.*--replace"):
        lists.add("first.example\n", "scamblocklist")
    lists.add("first.example\n", "openphish")
    with pytest.raises(AskanceError, match="--replace"):
        lists.keeper.switch_on("openphish")
    lists.keeper.switch_on("openphish", replacing=True)
    assert not lists.covers("first.example")


@pytest.mark.parametrize("setting", [{"role": "allow"}, {"threat": "spam"}, {"feed": True}])
def test_a_forgotten_option_does_not_change_a_list(lists, setting):
    lists.add("first.example\n")
    lists.add("first.example\n", **setting)
    with pytest.raises(AskanceError, match="was added with --"):
        lists.add("first.example\n")


@pytest.mark.parametrize("feed", [None, True])
def test_only_a_feed_goes_stale(lists, knowledge, feed, monkeypatch):
    monkeypatch.setattr("askance.sites.checker.Knowledge", lambda *_: knowledge)
    long_ago, holds = str(date.today() - timedelta(900)), not feed
    lists.add(f"url,date\nundated.example,\ndated.example,{long_ago}\n", feed=feed)
    with registry.editing() as record:
        record.lists["mine"].copy.fresh = long_ago
    sites, checker = ["undated.example", "dated.example"], Checker(mode="offline")
    assert [checker.check(site).verdict == "likely-scam" for site in sites] == [holds, False]
    gate = Gate(lambda: checker, {"likely-scam"}, pytest.fail)
    assert list(map(bool, gate.decide(sites))) == [holds, False]
    assert Hashed(lists.source.snapshot(), date.today()).count == holds
    for form in "hosts", "stix":
        export(Selection(lists.knowledge, date.today()), form, out := lists.folder / form)
        assert ("undated.example" in out.read_text()) == holds
    assert "valid_until" not in out.read_text()
    assert list_records("mine")[0]["state"] == ("ready" if holds else "faded")
    assert next(cautions("mine", knowledge)).startswith("1 of" if holds else "2 of")


@pytest.mark.parametrize(
    ("column", "stays", "goes"),
    [
        ("Still listed", "yes", "no"),
        ("still_listed", "True", "False"),
        ("removed", "", "2024-05-06"),
        ("status", "active", "Delisted"),
        ("status", "open", "false_positive"),
    ],
)
def test_a_delisted_row_lists_nothing(lists, column, stays, goes):
    lists.add(f"domain,{column}\nfirst.example,{stays}\nsecond.example,{goes}\n")
    assert lists.covers("first.example") and not lists.covers("second.example")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_late_name_in_another_script_is_read_as_written(lists, encoding):
    text = PLAIN.decode() * 30 + "дешёвые-телефоны.example\nмагазин-подарков.example\n"
    lists.add(text.encode(encoding))
    assert lists.covers("магазин-подарков.example")
