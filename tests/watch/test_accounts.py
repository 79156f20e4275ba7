import pytest

from askance.errors import AskanceError
from askance.watch.events import Event
from askance.watch.profiles import Profiles


def accounts(*users, **sections):
    return Profiles({"users": {user: ["a"] for user in users}} | sections).accounts()


def owners(accounts, *users):
    return [event.user for event in accounts.identified([Event(user) for user in users])]


@pytest.mark.parametrize("written", ["ada", "Ada@corp.example", "CORP\\ada"])
def test_a_person_is_found_as_logs_name_them(written):
    logged = ["ADA", "corp\\Ada", "ada@CORP.example", "Ada Byron <ada@corp.example>"]
    logged += ["i:0#.f|membership|ada@corp.example", "i:0#.w|corp\\ada"]
    events = accounts(written, "ben").identified([Event(user) for user in logged])
    assert {event.user.lower() for event in events} == {written.lower()}
    assert [event.logged_as or event.user for event in events] == logged


def test_profiles_with_domains_keep_namesakes_apart():
    two = accounts("ada@corp.example", "ada@lab.example")
    assert owners(two, "LAB\\ada", "ada", "ada@shop.example") == [
        "ada@lab.example",
        "ada",
        "ada@shop.example",
    ]
    assert list(two.doubtful) == ["ada", "ada@shop.example"]


def test_of_two_namesakes_only_the_one_at_the_usual_domain_matches():
    stranger, ada, ben = "ada@shop.example", "ada@corp.example", "ben@corp.example"
    assert owners(accounts("ada", "ben"), stranger, ada, ben) == [stranger, "ada", "ben"]
    assert owners(accounts("ada"), stranger, ada) == [stranger, ada]
    assert owners(accounts("ada"), "EU\\ada", "US\\ada") == ["EU\\ada", "US\\ada"]
    assert owners(accounts("ada", "ben"), stranger, "CORP\\ada", ben) == [stranger, "ada", "ben"]
    assert owners(accounts("ada"), "HQ\\ada", ada) == ["ada", "ada"]
    many = accounts("ada", "ben", "cy", "di")
    assert owners(many, stranger, ben, "cy@corp.example", "di@corp.example")[0] == stranger


def test_a_namesake_in_a_later_scan_is_another_person():
    later = accounts("ada")
    later.remember(["ada@corp.example"])
    assert owners(later, "ada@shop.example", "ada@corp.example") == ["ada@shop.example", "ada"]


def test_declared_domains_settle_it():
    declared = accounts("ada", domains=["corp.example", "lab.example", "HQ"])
    logged = ["ada@shop.example", "ada@corp.example", "ada@lab.example", "HQ\\ada", "CORP\\ada"]
    assert owners(declared, *logged) == ["ada@shop.example", *["ada"] * 4]
    assert not declared.doubtful


def test_an_alias_belongs_to_one_person():
    ada = {"categories": ["a"], "aliases": ["a.byron@corp.example", "Ada Byron"]}
    [event] = Profiles({"ada": ada}).accounts().identified([Event("CORP\\a.byron")])
    assert (event.user, event.aliases) == ("ada", ("a.byron@corp.example", "Ada Byron"))
    with pytest.raises(AskanceError, match="twice"):
        Profiles({"ada": ada, "ada byron": ["b"]})
