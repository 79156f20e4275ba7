"""Questions and experts. The members and texts are made up."""

import pytest
from sqlalchemy import update

from askance.community.experts import Experts
from askance.store.tables.accounts import Account
from askance.store.tables.notes import Note
from askance.store.tables.questions import Answer, Question, QuestionConcept
from tests.serving import add_account, sqlite_only

API = "/api/v1"


def ask(client, who, text="Who runs it?", site="shop.example", **more):
    reply = client.post(f"{API}/questions", json={"site": site, "text": text, **more}, headers=who)
    assert reply.status_code == 201, reply.text
    return reply.json()


def answer(client, who, question, text="I would stay away."):
    path = f"{API}/questions/{question['id']}/answers"
    return client.post(path, json={"text": text}, headers=who).json()


def view(client, who, name):
    page = client.get(f"{API}/questions", params={"view": name}, headers=who).json()
    return [item["id"] for item in page["items"]]


def note(db, author, site, concepts=("phishing",), **more):
    quotes = dict.fromkeys(concepts, "")
    db.add(Note(site=site, author=author, text="Made up.", concepts=quotes, **more))
    db.flush()


def points(db, concept="phishing"):
    return {each.name: each.points for each in Experts().by_concept(db).get(concept, ())}


@sqlite_only
def test_the_link_to_share_has_the_public_address(start, browsing):
    client = start(url="https://notes.example")  # Its proxy may pass on no Host of its own.
    path = f"/questions/{ask(client, browsing('ann'))['id']}"
    assert f'value="https://notes.example{path}"' in client.get(f"{path}?before=9").text


def test_a_question_goes_from_the_member_named_back_to_the_asker(client, browsing):
    ann, bob, cat = browsing("ann"), browsing("bob"), browsing("cat")
    question = ask(client, ann, site="https://www.shop.example/cart", to="Bob")
    only = [question["id"]]
    assert (question["site"], question["to"]) == ("shop.example", "bob")
    assert (view(client, bob, "to-me"), view(client, cat, "to-me")) == (only, [])

    assert "Who runs it?" in client.get("/site?site=shop.example").text

    reply = answer(client, bob, question)
    assert (view(client, bob, "to-me"), view(client, ann, "news")) == ([], only)
    assert "I would stay away." in client.get(f"/questions/{question['id']}").text
    assert view(client, ann, "news") == only
    assert ">New<" in client.get(f"/questions/{question['id']}", headers=ann).text
    assert (view(client, ann, "news"), view(client, {}, "open")) == ([], only)

    path = f"{API}/answers/{reply['id']}"
    assert client.put(f"{path}/helpful", json={"helpful": True}, headers=bob).status_code == 403
    assert client.put(f"{path}/helpful", json={"helpful": True}, headers=ann).json()["helpful"]
    assert view(client, {}, "open") == []
    assert client.delete(path, headers=ann).status_code == 403
    assert client.delete(path, headers=bob).status_code == 204
    assert view(client, {}, "open") == only
    answer(client, cat, question)
    assert client.delete(f"{API}/questions/{question['id']}", headers=ann).status_code == 204
    assert view(client, {}, "all") == []


def test_open_questions_reach_the_experts_in_their_concepts(client, database, browsing):
    ann, eve, pro = browsing("ann"), browsing("eve"), browsing("pro", "expert")
    with database.transaction() as db:
        expert = db.query(Account).filter_by(name="eve").one()
        moderator = add_account(db, "mod", "moderator")
        for site in ("a.example", "b.example"):
            note(db, expert, site)
            note(db, moderator, site)
        note(db, expert, "c.example", private=True)
    by_text = ask(client, ann, "Could this be phishing?")
    by_site, neither = ask(client, ann, site="a.example"), ask(client, ann, site="c.example")
    assert neither["concepts"] == []
    assert view(client, eve, "for-me") == [by_site["id"], by_text["id"]]
    assert len(view(client, pro, "for-me")) == 3
    assert "Could this be phishing?" in client.get("/questions", headers=eve).text
    assert "2 notes borne out" in client.get("/experts").text
    assert client.get(f"{API}/experts").json()[0]["experts"][0]["name"] == "eve"


def test_questions_and_answers_are_paged(client, browsing):
    ann = browsing("ann")
    asked = [ask(client, ann, text=f"Is it real, {n}?") for n in range(21)]
    answered = [answer(client, ann, asked[0], text=f"Yes, {n}.")["id"] for n in range(21)]
    first = client.get(f"{API}/questions?site=shop.example").json()
    rest = client.get(f"{API}/questions?site=shop.example&before={first['next']}").json()
    [last] = rest["items"]
    assert (len(first["items"]), last["id"], rest["next"]) == (20, asked[0]["id"], None)
    earlier = client.get(f"{API}/questions/{last['id']}?before={last['earlier_answers']}").json()
    assert [each["id"] for each in earlier["answers"] + last["answers"]] == answered


@pytest.mark.parametrize("to", ["nobody", "ann", "a\0b"])
def test_a_refused_question_comes_back_as_text(client, browsing, to):
    form = {"site": "shop.example", "text": "<b>Safe?</b>", "to": to}
    reply = client.post("/ask", data=form, headers=browsing("ann"))
    assert reply.status_code == 422 and "&lt;b&gt;Safe?" in reply.text
    assert view(client, {}, "all") == []


@pytest.mark.parametrize("vouched, expected", [(False, {}), (True, {"m0": 3})])
def test_only_the_established_bear_out_notes(db, vouched, expected):
    ring = [add_account(db, f"m{n}", days_old=400) for n in range(6)]
    db.execute(update(Account).values(vouched=vouched))
    for site in range(5):
        for member in ring:
            note(db, member, f"s{site}.example")
    assert points(db) == expected


@pytest.mark.parametrize("vouched, expected", [(False, {}), (True, {"eve": 2})])
def test_only_the_established_give_points_for_answers(db, vouched, expected):
    ann, eve = add_account(db, "ann", days_old=400), add_account(db, "eve")
    ann.vouched = vouched
    for site in ("a.example", "a.example", "b.example"):
        topics = [QuestionConcept(concept="phishing")]
        question = Question(site=site, author=ann, text="?", topics=topics)
        db.add_all(Answer(question=question, author=a, text="!", helpful=True) for a in (ann, eve))
    assert points(db) == expected
    db.execute(update(Answer).values(hidden=True))
    assert points(db) == {}


@sqlite_only
@pytest.mark.parametrize("flaw", ["private", "hidden"])
@pytest.mark.parametrize("flawed", ["eve", "mod"])
def test_private_and_hidden_notes_earn_and_give_nothing(db, flaw, flawed):
    members = add_account(db, "eve"), add_account(db, "mod", "moderator")
    for site in ("a.example", "b.example"):
        for member in members:
            note(db, member, site, **{flaw: member.name == flawed})
    assert points(db) == {}


@sqlite_only
def test_echoing_or_naming_every_concept_makes_no_expert(db):
    echo, spray = add_account(db, "echo"), add_account(db, "spray")
    first, second = add_account(db, "first", "moderator"), add_account(db, "second", "moderator")
    for site in ("a.example", "b.example", "c.example"):
        note(db, spray, site, ["phishing", *"abcdefghijk"])
        for member in (first, echo, second):
            note(db, member, site)
    assert points(db) == {"first": 3}
