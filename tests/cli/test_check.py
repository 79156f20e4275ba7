import csv
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from tests.sites.online.servers import Internet, hang

EXAMPLES = Path(__file__).parents[2] / "examples"
CHECK = ("check", "--offline", "--json")


def test_help_loads_none_of_the_library(askance):
    spy = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    loaded = askance("--help", before=spy).stderr.split()
    assert {"numpy", "askance.sites", "askance.files.tables"}.isdisjoint(loaded)
    loaded = askance("check", "--offline", "a.example", before=spy).stderr.split()
    assert "numpy" in loaded and {"sklearn", "scipy", "httpx", "numba"}.isdisjoint(loaded)


def test_offline_opens_no_socket(askance):
    trap = "import os, sys; sys.addaudithook(lambda e, _: e.startswith('socket.') and os._exit(9))"
    assert "LOW-RISK" in askance("check", "--offline", "wikipedia.org", before=trap).stdout


def test_the_demo_shows_every_verdict(askance):
    run = askance(
        *["check", "--offline", "--json", "--as-of", "1 Dec 2026", "--facts", "created,tls_issuer"],
        *["--input", EXAMPLES / "sites.csv", "--comments", EXAMPLES / "comments.csv"],
    )
    assert [line["verdict"] for line in run.lines] == [
        *["low-risk"] * 3, *["unknown"] * 2, *["suspicious"] * 3, "likely-scam",
    ]  # fmt: skip
    assert {"input", "site", "score", "evidence", "concepts", "sources"} <= run.lines[-1].keys()


def test_a_card_gives_reasons_gaps_and_advice(askance):
    card = askance("check", "--offline", "paypa1.example").stdout
    for part in ["SUSPICIOUS", "Against", "paypal.com", "page: offline", "Next"]:
        assert part in card


def test_one_bad_row_spoils_only_itself(askance):
    table = "Shops\n\nID;URL;Created\n1;wikipedia.org;\n2;no address;\n3;a.example;soon\n"
    table += "4;;2020-01-01\n5;b.example;14.03.2009\n"
    lines = askance(*CHECK, "--input", "-", "--facts", "Created", stdin=table).lines
    assert [(line["id"], "error" in line) for line in lines] == [
        ("1", False), ("2", True), ("3", True), ("4", True), ("5", False),
    ]  # fmt: skip
    assert "'soon' is not a date" in lines[2]["error"]
    assert lines[4]["facts"]["created"] == "2009-03-14"


def test_any_column_can_hold_the_sites(askance):
    table = "URL,Customer says,Created\nhelp.example/1,Is paypa1.example real?,2020-01-01\n"
    run = askance(
        "check", "--offline", "--json", "--input", "-", "--column", "Customer says", stdin=table
    )
    assert [line["site"] for line in run.lines] == ["paypa1.example"]


def test_a_column_is_a_fact_only_if_it_is_named(askance):
    table = f"url,created,Employees\nwikipedia.org,{date.today()},3\n"
    run = askance(*CHECK, "--input", "-", stdin=table)
    assert run.lines[0]["verdict"] == "low-risk"
    assert not {"created", "employees"} & run.lines[0]["facts"].keys()
    assert "add --facts created,employees" in run.stderr
    run = askance(*CHECK, "--input", "-", "--facts", "created", stdin=table)
    assert run.lines[0]["verdict"] == "unknown"


def test_repeated_inputs_add_up(askance, tmp_path):
    files = {
        "a.csv": "ticket,url\n7,a.example\n",
        "b.csv": "domain\nb.example\n",
        "one.txt": "See http://c.example",
        "two.txt": "See http://d.example",
        "old.csv": "domain,text\na.example,It is a scam\n",
        "new.csv": "site,review\na.example,My order never arrived\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    inputs = ["--input", "a.csv", "--input", "b.csv"]
    lines = askance(*CHECK, *inputs, "--message", "one.txt", "--message", "two.txt").lines
    assert [line["site"][0] for line in lines if line["kind"] != "message"] == ["c", "d", "a", "b"]
    comments = ["--comments", "old.csv", "--comments", "new.csv"]
    first, second = askance(*CHECK, *inputs, *comments, "--keep", "ticket").lines
    assert (first["ticket"], second["ticket"]) == ("7", None)
    assert first["facts"]["comments"]["total"] == 2


def test_one_workbook_may_hold_sites_on_several_sheets_and_comments_too(askance, tmp_path):
    book = openpyxl.Workbook()
    for name, rows in {
        "May": [["domain"], ["a.example"]],
        "Said": [["domain", "text"], ["b.example", "It is a scam"]],
        "June": [["url", "note"], ["b.example", "x"]],
    }.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "all.xlsx")
    lines = askance(*CHECK, "--input", "all.xlsx", "--comments", "all.xlsx").lines
    assert [(line["site"], "comments" in line["facts"]) for line in lines] == [
        ("a.example", False), ("b.example", True),
    ]  # fmt: skip


def test_no_site_is_judged_without_comments_that_could_not_be_read(askance, tmp_path):
    (tmp_path / "said.csv").write_text("domain,text\na.example,It is a scam\n")
    before = "import askance.concepts as c\nc.ConceptReader.read_all = lambda *_: [0] * 2**60"
    run = askance(*CHECK, "a.example", "--comments", "said.csv", before=before, status=2)
    assert not run.lines and "out of memory" in run.stderr


def test_a_file_named_as_a_site_gets_a_hint(askance, tmp_path):
    (tmp_path / "sites.csv").touch()
    assert "use --input" in askance("check", "--offline", "sites.csv").stderr


def test_a_message_has_a_line_and_so_has_each_link(askance):
    message = "Your account is locked: http://paypa1.example/x. See also wikipedia.org."
    for arguments in [[message], ["--message", "-"]]:
        lines = askance("check", "--offline", "--json", *arguments, stdin=message).lines
        assert [line["site"] for line in lines] == ["paypa1.example"] * 2 + ["wikipedia.org"]
        assert [line["kind"] for line in lines] == ["message", "domain", "domain"]


def test_messages_are_not_counted_as_sites(askance):
    told = askance("check", "--offline", "--out", "o.csv", "Pay at a.example", "b.example").stderr
    assert "Checked 1 message and 2 sites" in told


def test_a_message_needs_no_link(askance, tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text("Hello")
    lines = askance(*CHECK, "--message", "a.txt", "b.txt").lines + askance(*CHECK, "Hi Mum").lines
    assert [(line["input"], line["kind"]) for line in lines] == [
        (name, "message") for name in ("a.txt", "b.txt", "Hi Mum")
    ]


def test_a_cell_may_be_an_address_a_text_or_a_mail(askance, tmp_path):
    cells = ["a.example", "call me", "From: a@a.example\nSubject: Fee\n\nb.example or c.example"]
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "body"], *enumerate(cells)])
    lines = askance(*CHECK, "--input", "t.csv", "--column", "body").lines
    assert [line["kind"] for line in lines] == ["domain", "message", "message"]
    assert [link["site"] for link in lines[2]["links"]] == ["b.example", "c.example"]


def test_users_text_stays_text(askance, tmp_path):
    (tmp_path / "said.csv").write_text("domain,text\na.example,[red]A scam \x1b[2J site\n")
    card = askance("check", "--offline", "a.example", "--comments", "said.csv").stdout
    assert "A scam" in card and "\x1b" not in card
    askance("check", "--offline", "--input", "-", "--out", "out.csv", stdin="=1+1\na.example\n")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["input"] for row in csv.DictReader(file)] == ["'=1+1", "a.example"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no address"], "not a web address"),
        (["--input", "missing.csv"], "missing.csv"),
        (["--input", "t.csv"], "columns are 'name', 'price'"),
        (["a.example", "--comments", "t.csv"], "columns are 'name', 'price'"),
        (["a.example", "--model", "t.csv"], "not an Askance model"),
        (["a.example", "--as-of", "01/02/2024"], "--date-order"),
        (["a.example", "--passive"], "cannot be used together"),
        (["--input", "t.csv", "--out", "t.csv"], "would overwrite"),
        (["a.example", "--out", "nowhere/out.csv"], "Cannot write"),
        (["--message", "missing.eml"], "missing.eml"),
        (["--input", "t.csv", "--column", "name", "--facts", "price"], "no fact 'price'"),
        (["--input", "t.csv", "--column", "name", "--facts", "created"], "no column named"),
        ([], "Name a site"),
    ],
)
def test_unusable_input_exits_with_2_and_names_the_cause(askance, tmp_path, arguments, message):
    (tmp_path / "t.csv").write_text("name,price\nmug,3\n")
    assert message in askance("check", "--offline", *arguments, status=2).stderr


def test_look_ups_reach_the_report_and_a_hanging_one_is_no_evidence(askance):
    with Internet() as internet:
        internet.add_site("quiet-kettles.com", created="2011-04-05")
        internet.rdap.replies["/domain/slow-kettles.com"] = hang
        old, slow, free = askance(
            *["check", "--passive", "--json", "--deadline", "3"],
            *["quiet-kettles.com", "slow-kettles.com", "free-kettles.com"],
            env=internet.environment,
        ).lines
    assert (old["verdict"], old["facts"]["created"]) == ("low-risk", "2011-04-05")
    assert old["unchecked"]["certificate"] == "passive"
    assert slow["sources"]["registration"] == "failed"
    assert "registration" not in {item["family"] for item in slow["evidence"]}
    assert (free["verdict"], free["sources"]["registration"]) == ("unknown", "not-found")


def test_the_real_complaints_are_checked(askance, real_data):
    complaints = real_data / "comments" / "dfpi_complaints.jsonl.gz"
    run = askance("check", "--offline", "--json", "--input", complaints, "--comments", complaints)
    assert len(run.lines) == 381
    assert sum("error" in line for line in run.lines) == 39  # The rows that name no site.
    assert all(line["sources"]["comments"] == "found" for line in run.lines if "site" in line)


def test_a_kept_column_hides_none_of_the_results(askance):
    table = "url,reason\na.example,refund\n"
    [line] = askance(*CHECK, "--input", "-", "--keep", "reason", stdin=table).lines
    assert (line["kept_reason"], line["reason"]) == ("refund", "too-little")


@pytest.mark.parametrize("options", [["--json"], ["--csv"], ["--csv", "--keep", "note"], []])
def test_a_list_shared_among_processes_gives_what_one_gives(askance, tmp_path, options):
    rows = [f"https://shop{number}.example/login,note {number}\n" for number in range(4000)]
    rows[3500] = "http://,damaged\n"
    (tmp_path / "sites.csv").write_text("url,note\n" + "".join(rows))
    command = ["check", "--offline", "--input", "sites.csv", *options]
    cores = "import askance.sites.workers as workers; workers.core_count = lambda: {}"
    at_once = """
import sys
from askance.parallel import mapping, processes
mapping._SHARE_ALONE = 0
def is_ready(pool):
    print("shared", file=sys.stderr)
    return all(each.result() is None for each in pool._starting)
processes.Processes.is_ready = property(is_ready)
"""
    shared = askance(*command, before=cores.format(2) + at_once)
    assert "shared" in shared.stderr
    assert shared.stdout == askance(*command, before=cores.format(1)).stdout
