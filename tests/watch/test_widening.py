"""A reviewer names a subject, and each kind of judge must then honour it."""

import pytest

from askance.watch.events import Event, Profile
from askance.watch.judgement import Judgement
from askance.watch.profiles import Profiles
from askance.watch.scanning import Scanner


class OneAssignment:
    def judge(self, events, profiles):
        return [Judgement.of(0.9, ["Made up."], event.text) for event in events]


def after_widening(scanner, text, other):
    """Whether the text, another one, and another person's are still off-topic."""
    (before,) = scanner.scan([Event("ada", text=text)])
    assert before.judgement.is_off
    scanner.widenings = lambda user: Profile([before.judgement.subject] * (user == "ada"))
    events = [Event("ada", text=text), Event("ada", text=other), Event("bo", text=text)]
    return [each.judgement.is_off for each in scanner.scan(events)]


@pytest.mark.parametrize(
    "text",
    [
        "Wheat from Canada. Canada sold more wheat, and Canada's wheat is dear.",
        "Copper from France. France sold copper, as copper and more copper is dear.",
    ],
)
def test_a_declared_area_or_topic(tmp_path, text):
    path = tmp_path / "profiles.yaml"
    path.write_text("".join(f"{n}: {{topics: [wheat], areas: [France]}}\n" for n in ("ada", "bo")))
    other = "Coffee from Canada. Canada sold coffee, and Canada's coffee is dear."
    assert after_widening(Scanner(None, Profiles.load(path)), text, other) == [False, True, True]


def test_a_model_of_one_assignment():
    assert after_widening(Scanner(OneAssignment(), None), "tin", "oil") == [False, True, True]


def test_a_subject_covers_the_documents_that_are_on_it():
    scanner = Scanner(OneAssignment(), None)
    scanner.widenings = lambda user: Profile(["tin"])
    events = [Event("ada", text=text) for text in ("Smelters want tin", "Smelters want lead")]
    assert [each.judgement.is_off for each in scanner.scan(events)] == [False, True]
