"""Made-up members who write the same words."""

import pytest

from tests.community.test_scores import PRAISE, REPORTS, town  # noqa: F401
from tests.serving import sqlite_only

pytestmark = sqlite_only
BRIEF = "Scam, never arrived"


@pytest.mark.parametrize(
    ("text", "role", "voices"),
    [
        (BRIEF, "expert", 3),
        ("This site is a scam, they took my money.", "expert", 3),
        (BRIEF, "member", 1),
        (REPORTS[0], "expert", 1),
        ("这是一个骗局我付了钱但是从来没有收到货物客服也不回复我的任何邮件", "expert", 1),
    ],
)
def test_only_the_established_may_agree_in_few_words(town, text, role, voices):  # noqa: F811
    for _ in range(3):
        town.write(town.member(role), text)
    assert town.check().facts["comments"].distinct == voices
    assert (town.check().verdict == "likely-scam") == (voices == 3)


def test_repeating_oneself_adds_no_voice(town):  # noqa: F811
    author = town.member("expert")
    for _ in range(3):
        town.write(author, BRIEF)
    assert town.check().facts["comments"].distinct == 1


def test_the_evidence_points_both_ways_only_if_it_does(town):  # noqa: F811
    town.write(town.member(), BRIEF)
    assert town.check().reason == "doubts" and "both ways" not in town.check().summary
    for text in PRAISE, "Fast delivery and good quality. I recommend them.":
        town.write(town.member("expert"), text)
    town.write(town.member("expert"), BRIEF)
    assert town.check().summary == "The evidence points both ways."
