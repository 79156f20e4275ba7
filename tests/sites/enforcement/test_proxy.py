import subprocess
import sys
import time
from urllib.parse import unquote

import pytest

NO_SOCKETS = """
import os, sys
sys.addaudithook(lambda event, _: event == "socket.__new__" and os._exit(9))
"""
REPLIES = {
    "http://scam.example/pay?x=1": "OK",
    "scam.example:443": "OK",
    "WWW.Scam.Example.": "OK",
    "ftp://eve:secret@scam.example/": "OK",
    "http://scam.example/" + "x" * 300_000: "OK",
    "http://host.example/%7Eeve/login": "OK",
    "http://host.example/pay?item%5B%5D=1": "OK",
    "%5B2001:db8::7%5D:443": "OK",
    "%5B2001:db8::7%5D": "OK",
    "2001:db8::7": "OK",
    "http://%5B2001:db8::7%5D:8080/a": "OK",
    "2001:db8::7:443": "ERR",
    "http://host.example/": "ERR",
    "host.example:443": "ERR",
    "http://wikipedia.org/?to=http://scam.example/": "OK",
    "http://wikipedia.org/search?q=http://scam.example/": "ERR",
    "paypa1-login.example": "ERR",
    "error:invalid-request": "ERR",
    "\0é%zz": "ERR",
    "-": "ERR",
    "": "ERR",
}


def test_every_form_of_request_with_and_without_channels(listed, askance):
    lines = [*REPLIES, *(f"{at} {target} -" for at, target in enumerate(REPLIES, 1000))]
    done = askance("proxy", stdin="\n".join(lines) + "\n", before=NO_SOCKETS)
    results = [line.partition(" message=")[0] for line in done.stdout.splitlines()]
    numbered = [f"{at} {result}" for at, result in enumerate(REPLIES.values(), 1000)]
    assert results == [*REPLIES.values(), *numbered]
    assert "message=scam.example: ours lists scam.example" in unquote(done.stdout)
    assert "secret" not in done.stdout and not done.stderr


def test_suspicious_sites_are_blocked_on_request(askance):
    done = askance("proxy", "--block-suspicious", stdin="paypa1-login.example\nwikipedia.org\n")
    blocked, passed = unquote(done.stdout).splitlines()
    assert "paypal.com" in blocked and "log=suspicious" in blocked and passed == "ERR"


def test_comments_can_block(askance, pytestconfig):
    comments = pytestconfig.rootpath / "examples" / "comments.csv"
    options = ["--comments", comments, "--block-suspicious"]
    done = askance("proxy", *options, stdin="outlet-boots-sale.example:443\n", before=NO_SOCKETS)
    assert "fraud" in done.stdout or "complaints" in done.stdout


@pytest.mark.parametrize(
    ("options", "cause", "status"),
    [
        (["--model", "damaged"], "damaged", 0),
        (["--comments", "-"], "needs a file", 0),
        (["--misspelt"], "--misspelt", 2),
    ],
)
def test_a_failed_start_passes_everything(askance, tmp_path, options, cause, status):
    (tmp_path / "damaged").write_text("no model")
    lines = "1 paypa1-login.example -\n2 b.example -\n"
    done = askance("proxy", "--block-suspicious", *options, stdin=lines, status=status)
    assert done.stdout == "1 ERR\n2 ERR\n"
    assert "Every request passes" in done.stderr and cause in done.stderr


def test_a_damaged_index_of_lists_passes_everything_and_says_so(listed, home, askance):
    for path in (home / "lists").rglob("*"):
        if path.is_file():
            path.write_bytes(b"damaged" * 1000)
    done = askance("proxy", stdin="1 scam.example -\n")
    assert done.stdout == "1 ERR\n" and "askance proxy:" in done.stderr


def test_changes_to_lists_need_no_restart(home, askance, tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-m", "askance", "proxy"], **pipes) as proxy:

        def comes_to_answer(wanted):
            deadline = time.monotonic() + 60
            while time.monotonic() < deadline:
                proxy.stdin.write(b"new.example\n")
                if proxy.stdout.readline().startswith(wanted):
                    return True
                time.sleep(0.05)
            return False

        assert comes_to_answer(b"ERR")
        (tmp_path / "new.txt").write_text("new.example\n")
        askance("lists", "add", "new", "new.txt")
        assert comes_to_answer(b"OK")
        askance("lists", "remove", "new")
        assert comes_to_answer(b"ERR")
