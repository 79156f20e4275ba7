import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from unittest.mock import Mock

import pytest

from askance.store.cache import Cache


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path / "home"))


@pytest.mark.parametrize("value", [{"a": [1, "é", None]}, "", False])
def test_values_outlive_the_object(value):
    Cache().put("key", "old", 60)
    Cache().put("key", value, 60)
    assert (Cache().get("key"), Cache().get("other")) == (value, None)


def test_expired_entries_are_hidden_and_then_erased():
    cache = Cache()
    cache.put("visited.example", 1, -1)
    assert cache.get("visited.example") is None
    cache.put("k", 1, 60)
    assert b"ted.example" not in cache.path.read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_only_the_owner_can_read_it():
    cache = Cache()
    cache.put("key", 1, 60)
    assert stat.S_IMODE(cache.path.stat().st_mode) == 0o600


def test_a_damaged_file_is_replaced():
    cache = Cache()
    cache.put("key", 1, 60)
    cache.path.write_bytes(b"rubbish" * 999)
    assert cache.get("key") is None
    cache.put("key", 2, 60)
    assert Cache().get("key") == 2


def test_an_unwritable_home_leaves_memory(tmp_path):
    (tmp_path / "home").write_text("a file, where a folder should be")
    cache = Cache()
    cache.put("key", 1, 60)
    assert cache.get("key") == 1


def test_a_lock_is_waited_for_only_once(monkeypatch):
    monkeypatch.setattr("askance.store.cache._BACKOFF", 3600)
    cache = Cache()
    cache.put("kept", 1, 60)
    with closing(sqlite3.connect(cache.path)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        monkeypatch.setattr(cache, "_connect", connect := Mock(wraps=cache._connect))
        for number in range(50):
            cache.put("key", number, 60)
        assert cache.get("key") == 49
        assert connect.call_count == 1
    assert Cache().get("kept") == 1


def test_processes_write_at_once():
    program = """
import sys
from askance.store import cache
cache._LOCK_WAIT = 20  # A busy machine must not send a writer to its memory.
for n in range(40):
    cache.Cache().put(f"{sys.argv[1]}{n}", n, 600)
"""
    writers = [subprocess.Popen([sys.executable, "-c", program, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert [Cache().get(f"{name}{n}") for name in "abc" for n in range(40)] == [*range(40)] * 3


def test_many_at_once_follow_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path))
    reader = Cache()
    assert reader.get_many(["a"]) == [None] and not reader.path.exists()
    for value in (1, 2):
        Cache().put("a", value, 60)
        Cache().put("gone", value, -1)
        assert reader.get_many(["gone", "a", "b"]) == [None, value, None]
        reader.path.unlink()
