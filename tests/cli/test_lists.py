from functools import partial

import pytest

from tests.files.test_workbooks import workbook


@pytest.fixture
def run(askance, askance_home, tmp_path):
    """The command in a home of its own, which borrows the index of known sites."""
    (tmp_path / "home").mkdir()
    (tmp_path / "home/knowledge").symlink_to(askance_home / "knowledge")
    (tmp_path / "bad.txt").write_text("bad.test\nhttps://shop.test/pay\n")
    return partial(askance, env={"ASKANCE_HOME": str(tmp_path / "home")})


def test_from_a_list_to_a_verdict_to_an_export(run, tmp_path):
    assert "2 entries" in run("lists", "add", "mine", "bad.txt").stdout
    checked = run("check", "--offline", "--json", "bad.test", "shop.test")
    assert [line["verdict"] == "likely-scam" for line in checked.lines] == [True, False]
    assert "Left out: pages (1)" in run("lists", "export", "--out", "out.rpz").stdout

    run("lists", "allow", "bad.test", "--reason", "appeal upheld")
    (tmp_path / "bad.txt").write_text("bad.test\nnew.test\n")
    updated = run("lists", "update", "--offline", "--json")
    assert updated.lines == [{"name": "mine", "changed": True, "entries": 2}]
    (tmp_path / "results.jsonl").write_text(checked.stdout)
    changes = run("lists", "export", "--out", "out.rpz", "--verdicts", "results.jsonl").stdout
    assert "- bad.test CNAME ." in changes and "+ new.test CNAME ." in changes
    shown = run("lists", "show").stdout
    assert all(words in shown for words in ("appeal upheld", "not downloaded", "Non-commercial"))


def test_a_failed_update_says_why_and_loses_nothing(run, tmp_path):
    run("lists", "add", "mine", "bad.txt")
    (tmp_path / "bad.txt").write_text("")
    assert "it is empty. The last good copy" in run("lists", "update", "mine", status=2).stderr
    assert run("lists", "show", "mine", "--json").lines[0]["entries"] == 2
    run("lists", "remove", "mine")
    assert "No list named 'mine'" in run("lists", "remove", "mine", status=2).stderr


def test_a_name_is_taken_from_another_list_only_with_replace(run, tmp_path):
    run("lists", "add", "mine", "bad.txt")
    (tmp_path / "other.txt").write_text("other.test\n")
    assert "--replace" in run("lists", "add", "mine", "other.txt", status=2).stderr
    assert "1 entry" in run("lists", "add", "mine", "other.txt", "--replace", "--feed").stdout
    assert run("lists", "show", "mine", "--json").lines[0]["feed"]


def test_damaged_lists_clear_no_site_and_are_told_of(run, tmp_path):
    sites = "".join(f"bad{number}.example\n" for number in range(5000))
    (tmp_path / "bad.txt").write_text(f"{sites}wikipedia.org\n")
    run("lists", "add", "ours", "bad.txt")
    [index] = (tmp_path / "home" / "lists").glob("*.index")
    index.write_bytes(index.read_bytes()[:-4096] + b"\xff" * 4096)  # It still opens.
    done = run("check", "--offline", "wikipedia.org", "--csv")
    assert ",unknown," in done.stdout and "lists-unread" in done.stdout
    assert "The lists are not in use" in done.stderr


def test_a_list_takes_every_sheet_that_names_sites(run, tmp_path):
    pages, sites = [["url", "note"], ["https://a.example/pay", "x"]], [["domain"], ["b.example"]]
    book = workbook(tmp_path / "w.xlsx", Pages=pages, Sites=sites)
    assert "2 entries" in run("lists", "add", "ours", book).stdout
