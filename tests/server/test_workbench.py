"""All documents and notes here are made up."""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import delete, update

from askance.concepts import ConceptReader
from askance.concepts.labelling import Answer, Journal, Legend
from askance.errors import AskanceError, Conflict
from askance.store.tables.accounts import Account
from askance.store.tables.notes import Note
from tests.serving import add_account, sqlite_only

THEMES = ["piano violin concert melody choir", "rose tulip garden soil spade"]
_random = random.Random(0)
TEXTS = [f"{' '.join(_random.choices(THEMES[n % 2].split(), k=8))} <b>{n}</b>" for n in range(60)]


def askance(*arguments, stdin="", status=0):
    command = [sys.executable, "-m", "askance", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


class Person:
    def __init__(self, client, headers):
        self.client, self.headers = client, headers

    def look(self, path="/workbench"):
        deadline = time.monotonic() + 180
        while "refresh" in (reply := self.client.get(path, headers=self.headers)).headers:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert reply.status_code == 200
        return LexborHTMLParser(reply.text)

    def send(self, page, action="answers", **typed):
        form, data = page.css_first(f"form[action^='/workbench/{action}']"), {}
        for field in form.css("input[type=hidden], input[checked], #new"):
            data.setdefault(field.attributes["name"], []).append(field.attributes["value"] or "")
        address = form.attributes["action"]
        return self.client.post(address, data=data | typed, headers=self.headers)


def subject(page):
    return page.css_first(".subject").text()


@pytest.fixture
def answers(tmp_path):
    return tmp_path / "answers.jsonl"


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "posts.txt").write_text("\n".join(TEXTS))
    return path


@pytest.fixture
def people(start, browsing, table, answers):
    """Each on a worker of their own."""
    settings = {"documents": table, "answers": answers, "seeds": ["music: piano"]}
    return [Person(start(**settings), browsing(name, "expert")) for name in ("ann", "bob")]


@sqlite_only
def test_browser_and_terminal_answer_in_turn(people, table, answers):
    ann = people[0]
    assert "Finding topics" in ann.client.get("/workbench", headers=ann.headers).text
    first = ann.look()
    assert subject(first) in TEXTS and not first.css(".subject b")
    ann.send(first, concept=[], new="Plants, MUSIC")
    askance("concepts", "label", table, "--answers", answers, stdin="u\n+terminal\nq\n")
    assert [a.concepts for a in Journal(answers).history] == [["Plants", "music"], ["terminal"]]
    page = ann.look()
    assert "2 answered" in page.text()
    ann.send(page, "undo")
    assert [a.concepts for a in Journal(answers).history] == [["terminal"]]


@sqlite_only
def test_skip_undo_topics_curve_and_correction(people, answers):
    ann = people[0]
    ann.send(first := ann.look(), verdict="skip")
    second = ann.look()
    assert subject(second) != subject(first)
    ann.send(second, "undo")
    assert subject(ann.look()) == subject(first)
    for _ in range(27):
        words = subject(page := ann.look()).replace(",", "").split()
        name = "music" if words[0] in THEMES[0] else "garden"
        ann.send(page, concept=[name], relevance="high", misfit=words[-1])
    topic = Journal(answers).topic_answers()[0]
    assert (topic.relevance, topic.misfits) == ("high", topic.words[-1:])
    assert ann.look().css("svg.curve circle")
    earlier = ann.look("/workbench/answers").css_first("a[href*=before]").attributes["href"]
    links = ann.look(earlier).css("td a")
    assert len(links) == 2
    ann.send(ann.look(links[-1].attributes["href"]), verdict="none")
    assert Journal(answers).labels()[subject(first)] == []


@sqlite_only
def test_stale_and_faulty_forms_change_nothing(people, answers):
    ann, bob = people
    page, same = ann.look(), bob.look()
    ann.send(page, concept=["music"])
    refused = bob.send(same, concept=[], new="mine")
    assert refused.status_code == 409 and 'value="mine"' in refused.text
    assert not bob.look().css("form[action*=undo]")
    stale = ann.look()
    for typed in ("", "12", "none", "a\0b", "x" * 101):
        assert ann.send(stale, concept=[], new=typed).status_code == 422
    ann.send(stale, verdict="none")
    assert ann.send(stale, "undo").status_code == 409
    assert subject(ann.look()) != subject(bob.look())
    bob.send(LexborHTMLParser(refused.text))
    assert Journal(answers).labels() == {subject(page): ["mine"], subject(stale): []}


def test_writers_at_once_lose_nothing_and_undo_their_own(answers):
    def write(journal):
        for number in range(20):
            journal.add(Answer(f"{id(journal)} {number}", (), []))
        assert journal.undo().text == f"{id(journal)} 19"

    journals = [Journal(answers) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, journals))
    assert len(Journal(answers).answers) == 4 * 19
    journals[0].add(Answer("shared", (), ["a"]))
    with pytest.raises(Conflict):
        journals[1].add(Answer("shared", (), ["b"]))


def test_the_first_format_is_still_read_and_added_to(answers):
    events = [{"text": text, "words": [], "concepts": []} for text in "ab"]
    answers.write_text(
        "\n".join(map(json.dumps, [{"askance_answers": 1}, *events, {"undo": True}]))
    )
    Journal(answers).add(Answer("c", (), []))
    assert list(Journal(answers).labels()) == ["a", "c"]


def test_withdrawn_notes_leave_no_text(start, browsing, database, answers):
    ann = Person(start(answers=answers), browsing("ann", "expert"))
    assert "nothing to label yet" in ann.look().text()
    secrets = ["zebra quokka narwhal", "zebra quokka okapi", "zebra quokka tapir"]
    with database.transaction() as db:
        for number, text in enumerate([*secrets, *TEXTS[:4], "private aardvark"]):
            author = add_account(db, f"m{number}")
            db.add(
                Note(site="a.example", author=author, text=text, concepts={}, private=number > 6)
            )
    pages = []
    while (page := ann.look()).css(".subject"):
        assert "non-delivery" in page.text() and "aardvark" not in page.text()
        ann.send(page, concept=["spam"])
        pages.append(page)
    assert set(secrets) < set(map(subject, pages)) and any(p.css("[name=word]") for p in pages)
    with database.transaction() as db:
        db.execute(delete(Account).where(Account.name == "m0"))
        db.execute(delete(Note).where(Note.text == secrets[1]))
        db.execute(update(Note).where(Note.text == secrets[2]).values(hidden=True))
    shown = [ann.look().html, ann.look("/workbench/answers").html, answers.read_text()]
    for page in pages:
        if "quokka" in subject(page):
            reply = ann.send(page, verdict="none")
            assert reply.status_code == 404
            shown.append(reply.text)
    assert not any("quokka" in each for each in shown)
    terminal = Journal(answers, Legend(TEXTS))
    assert set(terminal.labels()) == set(TEXTS[:4])
    terminal.add(Answer(TEXTS[9], (), []))
    assert TEXTS[9] not in answers.read_text()


@sqlite_only
def test_wrong_settings_and_roles_are_refused(start, browsing, table, answers):
    Journal(answers).add(Answer("a", (), []))
    for wrong in (
        {"documents": table},
        {"answers": answers},
        {"documents": table, "answers": table},
    ):
        with pytest.raises(AskanceError):
            start(**wrong)
    assert start().get("/workbench", headers=browsing("mem")).status_code == 403


def test_confirmed_notes_retrain_the_service(start, database, database_url, tmp_path):
    out, model = tmp_path / "labels.jsonl", tmp_path / "notes.model"
    export = "concepts", "notes", "--database", database_url, "--out", out
    assert "No public note" in askance(*export, status=2) and not out.exists()
    with database.transaction() as db:
        old, fresh = add_account(db, "old", days_old=400), add_account(db, "fresh")
        barred = add_account(db, "barred", days_old=400)
        old.vouched = barred.vouched = barred.suspended = True

        def note(text, names=("spam",), **fields):
            fields = {"author": old, "confirmed": True, "site": "a.example"} | fields
            db.add(Note(text=text, concepts=dict.fromkeys(names, ""), **fields))

        for number, text in enumerate(TEXTS):
            note(text, [] if number % 2 else ["counterfeit"])
        note(TEXTS[0], author=fresh)
        note("fresh", author=fresh)
        note("barred", author=barred)
        note("unconfirmed", confirmed=False)
        note("private", private=True)
        note("hidden", hidden=True, author=add_account(db, "expert", "expert"))
        note("merely old", author=add_account(db, "sleeper", days_old=400))
    askance(*export, "--unlabelled")
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    unlabelled = {row["text"] for row in rows if row["concepts"] is None}
    assert len(rows) == 64 and unlabelled == {"merely old", "fresh", "barred", "unconfirmed"}
    if not database.is_sqlite:
        return
    askance(*export)
    assert len(out.read_text().splitlines()) == 60 and "spam" not in out.read_text()
    askance("concepts", "fit", out, "--claims", "--out", model)
    assert [each.concept for each in ConceptReader.load(model).read(THEMES[0])] == ["counterfeit"]

    def finds(client, text):
        reply = client.post("/api/v1/concepts/read", json={"text": text})
        return "counterfeit" in reply.raise_for_status().text

    retrained = start(concepts=[model])
    assert finds(retrained, THEMES[0]) and not finds(retrained, THEMES[1])
    assert not finds(start(), THEMES[0])
