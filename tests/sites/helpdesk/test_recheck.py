import json
import shutil
from pathlib import Path

import pytest

from askance import recheck
from askance.errors import AskanceError
from askance.files.output import json_line
from askance.sites import Checker
from askance.sites.presenting import whole_record
from tests.newcomer import askance
from tests.sites.helpdesk.mails import UNRELATED, mail, mailbox
from tests.sites.online.servers import Internet

FORMS = ["csv", "jsonl", "xlsx", "parquet", "txt"]
RELEASE = Path(__file__).parents[2] / "fixtures/0.1.0"


def changed(path, mode="offline", **settings):
    return {change.result.input: change for change in recheck(path, mode, **settings)}


@pytest.mark.parametrize("form", FORMS)
def test_only_what_changed_is_given(form):
    text = "-See the photos of our trip at https://pots.example/trip"
    rows = [
        "pots.example",
        "wikipedia.org",
        "no address",
        "",
        text,
        "Hi Mum I lost my phone so call 24/7",
    ]
    lines = (f"{n},T{n},{row}\n" for n, row in enumerate(rows))
    Path("in.csv").write_text("id,ticket,url\n" + "".join(lines))
    askance(f"check --offline --input in.csv --keep ticket --out old.{form}")
    assert not changed(f"old.{form}")
    askance("lists block pots.example --reason Ticket")
    shown = askance(f"check --offline --recheck old.{form} --json").stdout.splitlines()
    got = [(str(r["id"]), r["ticket"], r["input"], r["verdict"]) for r in map(json.loads, shown)]
    assert got == [("0", "T0", "pots.example", "likely-scam"), ("4", "T4", text, "likely-scam")]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("option", ["", "--triage"])
def test_saved_messages_are_read_again(form, option):
    mailbox(mail(UNRELATED[0]), mail("Look: https://pots.example/a"))
    (named := Path("Re your order of last week.eml")).write_text(mail(UNRELATED[1]))
    askance(f"check --offline --message inbox.mbox --message '{named}' --out old.{form} {option}")
    assert not changed(f"old.{form}")
    askance("lists block pots.example --reason Ticket")
    named.unlink()
    changes = changed(f"old.{form}")
    assert changes.keys() - {"https://pots.example/a"} == {"inbox.mbox#2", named.name}
    assert "There is no file" in changes[named.name].result.error


def test_a_mailbox_that_has_lost_a_message():
    mails = [mail(text, subject=text[:9]) for text in UNRELATED[:2]]
    askance(f"check --offline --message {mailbox(*mails)} --out old.jsonl")
    mailbox(mails[1])
    errors = [change.result.error for change in changed("old.jsonl").values()]
    assert errors == ["Another message has taken its place.", "There is no message inbox.mbox#2."]


@pytest.mark.parametrize("form", FORMS[:4])
def test_the_releases_results(form):
    changes = changed(shutil.copy(RELEASE / f"verdicts.{form}", "."))
    [own] = [change for change in changes.values() if "own.example" in change.result.input]
    assert own.was == "likely-scam" and own.changes[0].startswith("verdict from likely-scam to")
    assert not own.kept.keys() - {"id", "ticket"}


def test_a_takedown_shows_and_silence_does_not():
    with Internet() as internet:
        internet.add_site("quiet-kettles.com")
        report = Checker("passive", network=internet.network).check("quiet-kettles.com")
    Path("old.jsonl").write_bytes(json_line(whole_record(report)))
    with Internet() as internet:
        [gone] = changed("old.jsonl", "passive", network=internet.network).values()
    assert {"registered from yes to no", "resolves from yes to no"} <= set(gone.changes)
    [silent] = changed("old.jsonl").values()
    assert silent.changes[-1] == "no answer this time from dns, registration"
    assert not any("registered" in change for change in silent.changes)


def test_a_whole_check_may_be_repeated():
    Path("in.csv").write_text("url,created\npots.example,2001-01-01\n")
    command = "check --offline --input in.csv --facts created"
    askance(f"{command} --out old.csv")
    Path("in.csv").write_text("url,created\npots.example,2001-01-01\npans.example,\n")
    [row] = map(json.loads, askance(f"{command} --recheck old.csv --json").stdout.splitlines())
    assert (row["input"], row["was"]) == ("pans.example", "new")


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("url\na.example\n", "not a result"),
        ("input,verdict\na.example,fine\n", "line 2: 'fine' is not a verdict"),
        ('{"input": "a.example", "verdict": "unknown", "facts": 3}\n', "not a result"),
    ],
)
def test_what_is_no_result_is_refused(content, error):
    Path("old").write_text(content)
    with pytest.raises(AskanceError, match=error):
        changed("old")
