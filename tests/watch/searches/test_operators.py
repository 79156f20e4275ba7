import random
from urllib.parse import quote, quote_plus

import pytest

from askance.watch.searches.operators import decoded, sought


@pytest.mark.parametrize(
    "query",
    [
        'merger terms -"shop steward"',
        "merger -chemo terms",
        "-“shop steward” merger terms",
        "merger terms –chemo",
        "merger terms -'shop steward'",
        'merger terms - "shop steward"',
        'merger terms -"shop steward',
        'merger AND terms AND NOT "shop steward"',
        'merger terms not "shop steward"',
        "merger terms NOT chemo",
        "merger terms !chemo",
        "merger NOT (chemo OR (shop AND steward)) terms",
        'merger terms -title:"shop steward"',
        "merger terms -title:(shop steward)",
        'text ~ "merger terms" AND text !~ "shop steward"',
        '+merger +"terms"~2 filetype:pdf',
        "title:merger^3 | terms*",
        "merger+terms+-%22shop+steward%22",
        "merger%2520terms%2520-chemo",
        "/find?page=2&q=merger+terms&lang=en",
        "merger terms -&quot;shop steward&quot;",
        "ｍｅｒｇｅｒ ter\u200bms",
    ],
)
def test_operators_and_encoding_leave_what_is_sought(query):
    assert sought(query) == "merger terms"


@pytest.mark.parametrize(
    "query",
    [
        "c++",
        "c++ templates",
        "covid-19 follow-up",
        "why am i not pregnant",
        "WHY AM I NOT PREGNANT",
        "can't sleep, won't eat",
        "storage at -20 degrees",
        "100% cotton",
        "std::vector",
        "https://wiki.example/page",
        "R&D budget",
        "-chemo",
        "",
    ],
)
def test_plain_searches_stay_as_they_are(query):
    assert sought(query) == query


def test_encoding_is_undone():
    rng = random.Random(0)
    words = ["c++", "größe", "労働組合", "it's", "a&b", '"x y"', "-z", "rehab", "5"]
    for _ in range(300):
        query = " ".join(rng.choices(words, k=rng.randint(2, 5)))
        for encoded in (quote(query), quote_plus(query), quote(quote_plus(query))):
            assert decoded(encoded) == query
    assert decoded("d%E9pression+s%E9v%E8re") == "dépression sévère"


def test_any_text_can_be_read_and_an_exclusion_changes_nothing():
    rng = random.Random(0)
    for _ in range(2000):
        noise = "".join(rng.choices([*"ab \"'()-!:%2+^~|&;\ud800", "NOT ", "OR"], k=12))
        assert sought(f"merger -chemo {noise}").startswith("merger")
        assert "chemo" not in sought(f"merger -chemo {noise}")
