"""Renaming a concept in the workbench, over made-up documents."""

from askance.concepts.labelling import Answer, Journal
from askance.concepts.labelling.inputs import read_lexicons, renamed
from tests.server.test_workbench import TEXTS, answers, people, table  # noqa: F401
from tests.serving import sqlite_only


def rename(person, old, new):
    form = {"old": old, "new": new}
    return person.client.post("/workbench/concepts", data=form, headers=person.headers)


def offered(person):
    return [box.attributes["value"] for box in person.look().css("[name=concept]")]


@sqlite_only
def test_a_new_name_holds_for_every_answer_worker_and_seed(people, answers):  # noqa: F811
    ann, bob = people
    ann.send(ann.look(), concept=["music"], new="gardning")
    shown_before = bob.look()
    assert rename(ann, "gardning", "gardening").is_success
    assert rename(ann, "music", "songs").is_success and rename(ann, "music", "songs").is_success
    assert bob.send(shown_before, concept=["gardning"]).is_success
    assert offered(bob) == ["songs", "gardening"]
    journal = Journal(answers)
    assert [each.concepts for each in journal.answers] == [["songs", "gardening"], ["gardening"]]
    [seeds], labels = renamed(journal, read_lexicons(None, ["music: piano"]), [["Music"], None])
    assert list(seeds.concepts) == ["songs"] and labels == [["songs"], None]

    for old, new, status in ("songs", "None", 422), ("songs", "a, b", 422), ("music", "x", 409):
        assert rename(ann, old, new).status_code == status
    assert rename(ann, "songs", "Gardening").is_success  # They become one.
    assert Journal(answers).answers[0].concepts == ["gardening"]


@sqlite_only
def test_a_built_in_concept_keeps_its_name(client, browsing):
    form = {"old": "spam", "new": "junk"}
    reply = client.post("/workbench/concepts", data=form, headers=browsing("ann", "expert"))
    assert reply.status_code == 422 and "keeps its name" in reply.text


def test_a_name_that_was_given_up_can_be_used_again(answers):  # noqa: F811
    journal = Journal(answers)
    journal.add(Answer(TEXTS[0], (), ["late"], suggested=["late"]))
    journal.rename("Late", "delayed")
    journal.add(Answer(TEXTS[1], (), ["late"]))
    first, second = Journal(answers).answers
    assert (first.concepts, first.suggested, second.concepts) == (
        ["delayed"],
        ["delayed"],
        ["late"],
    )
