from datetime import UTC, datetime

import pytest

from askance.errors import AskanceError
from askance.watch.events import Event, Profile
from askance.watch.profiles import Exempt, Profiles


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / "profiles").write_text(text)
        return Profiles.load(tmp_path / "profiles")

    return loaded


def test_names_stay_names(load):
    users = ["007", "no", "1.10", "null", "12:30", "2024-01-01"]
    profiles = load("".join(f"{user}: {{areas: [NO, {user}]}}\n" for user in users))
    assert [profiles.of(user).areas for user in users] == [("NO", user) for user in users]
    assert load('{\n\t"Ann": {"categories": [1]}\n}').of("ann") == Profile(("1",))


def test_roles_dates_and_the_default(load):
    profiles = load("""
roles:
  cook: [{categories: [food]}, {from: 2024-06-01, categories: [food, wine]}]
default: {categories: [news]}
ann:
  - {from: 2024-01-01, role: Cook, areas: [Peru]}
  - {from: 2024-03-01, until: 2024-03-31, categories: [law]}
""")

    def on(*day):
        return profiles.of("ann", datetime(*day, 23, tzinfo=UTC))

    assert on(2023, 12, 31) == profiles.of("bob") == Profile(("news",))
    assert on(2024, 1, 1) == on(2024, 4, 1) == Profile(("food",), (), ("Peru",))
    assert on(2024, 3, 31).categories == ("law",)
    assert on(2024, 6, 1).categories == ("food", "wine")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ann: {catgories: [a]}", "ann: 'catgories'.*Did you mean 'categories'"),
        ("ann: {role: cook}", "ann: the role 'cook'"),
        ("ann: {from: 01/02/2024}", "ann: from: .* could be"),
        ("ann: [a]\nann: [b]", "'ann' is given twice"),
        ("ann: [a]\nAnn: [b]", "one person is given twice"),
        ("exmept: {categories: [a]}", "looks like 'exempt'"),
        ("exempt: {phrase: [a]}", "exempt: 'phrase'"),
        ("ann: {topics: [[a]]}", "ann: topics: expected a list"),
        ("ann: [{areas: [a]}, {areas: [b]}]", "ann: two profiles"),
        ("ann: {\n", "line 2"),
        ("", "empty"),
    ],
)
def test_mistakes_are_named_with_their_place(load, text, message):
    with pytest.raises(AskanceError, match=message):
        load(text)


@pytest.mark.parametrize(
    "query",
    [
        "How to join a union?",
        "my UNION rep",
        "whistle-blower law",
        "symptoms of breast cancer",
        "lump in my breast",
        "sertraline side effects",
        "living with type 2 diabetes",
        "union meeting thursday",
        "compliance hotline",
        "can i fly with shingles",
        "can my employer ban union talk",
        "how to report fraud at work",
    ],
)
def test_private_matters_are_exempt_by_default(query):
    assert Exempt().covers([Event(query=query)])[0]
    assert not Exempt(built_in=False).covers([Event(query=query)])[0]


@pytest.mark.parametrize(
    "query",
    [
        "SQL union",
        "join a union of two tables",
        "health check endpoint",
        "European Union tariffs",
        "credit union fees",
        "symptoms of a memory leak",
        "svg stroke width",
        "fraud report for May",
    ],
)
def test_ordinary_work_is_not(query):
    assert not Exempt().covers([Event(query=query)])[0]


def test_news_is_not_exempt_but_a_personal_letter_is():
    assert not Exempt().covers([Event(text="A union representative said the port was shut.")])[0]
    assert Exempt().covers([Event(text="Dear Jo, my diagnosis came today.")])[0]


def test_own_phrases_match_whole_words():
    exempt = Exempt(phrases=["staff forum", "労働組合", "(", "aid"])
    assert exempt.covers([Event(text="The Staff-Forums meet")])[0]
    assert exempt.covers([Event(query="労働組合に入る")])[0]
    assert not exempt.covers([Event(query="he said (so)")])[0]
