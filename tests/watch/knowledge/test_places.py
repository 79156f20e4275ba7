"""All sentences are made up."""

import json
import random

import pytest

from askance.errors import AskanceError
from askance.watch.knowledge import FrameReader

US, UK = "United States", "United Kingdom"


def areas(text, **options):
    reader = FrameReader(**options)
    return set(reader.features(reader.read(text)).areas)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("U.S. AND UK WARN TURKEY, W. GERMANY", {US, UK, "Turkey", "Germany"}),
        ("Peruvians and the Swiss met Soviet envoys.", {"Peru", "Switzerland", "Russia"}),
        ("us sanctions on iran", {US, "Iran"}),
        ("Tell us about it.", set()),
        ("CONTACT US", set()),
        ("SAO PAULO and São Paulo", {"Brazil"}),
        ("Georgia moved troops from Tbilisi.", {"Georgia"}),
        ("Russia invaded Georgia, and the U.S. protested.", {"Russia", "Georgia", US}),
        ("He drove from Atlanta to Georgia's coast.", {US}),
        ("Georgia and Alabama voted.", {US}),
        ("Georgia O'Keeffe painted.", set()),
        ("Michael Jordan ate a turkey sandwich. Jordan left.", set()),
        ("Prime Minister Jordan Zorb", set()),
        ("Georgia Smith flew to Athens, Georgia.", {US}),
        ("Prime Minister Jordan resigned.", set()),
        ("They told the minister India would pay.", {"India"}),
        ("He met the president. Jordan closed its border.", {"Jordan"}),
        ("Dr. Jordan closed the border.", set()),
        ("michael jordan stats", set()),
        ("Jordan scored 40 points.", set()),
        ("Jordan and Israel signed.", {"Jordan", "Israel"}),
        ("Jordan Smith visited Jordan.", {"Jordan"}),
        ("Polish workers met.", {"Poland"}),
        ("Polish the car.", set()),
        ("Lima rejected the sale.", {"Peru"}),
        ("flights to jordan", {"Jordan"}),
        ("how to roast a turkey", set()),
        ("turkey inflation", {"Turkey"}),
        ("Turkey's cabinet met.", {"Turkey"}),
        ("Reading is nice. Nice work, Chad!", set()),
        ("I met Chad at lunch.", set()),
        ("Chad closed its border.", {"Chad"}),
        ("Niger, Chad and Mali agreed.", {"Niger", "Chad", "Mali"}),
        ("She lives in Reading and flew to Nice.", {UK, "France"}),
        ("Paris, Texas is small.", {US}),
        ("London, Ontario is too.", {"Canada"}),
        ("New Mexico and Papua New Guinea", {US, "Papua New Guinea"}),
        ("A guinea pig ate French fries by the Indian Ocean.", set()),
        ("See https://news.example/france/today.", set()),
        ("Korean cars", {"South Korea"}),
        ("North Korea tested a Korean missile.", {"North Korea"}),
    ],
)
def test_context_settles_places(text, expected):
    assert areas(text) == expected


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        ("continent", {"North America", "Europe"}),
        ("state", {f"Texas, {US}", "Bavaria, Germany", "Italy"}),
        ("city", {f"Dallas, Texas, {US}", "Munich, Germany", "Italy"}),
    ],
)
def test_levels_and_declared_areas_agree(level, expected):
    assert areas("From Dallas to Munich and Italy.", level=level) == expected
    reader = FrameReader(level=level)
    assert {reader.area(name) for name in ("dallas", "Munich", "IT")} == expected
    assert {reader.area(name) for name in expected} == expected


def test_a_country_lies_in_its_continent():
    assert FrameReader().areas_around("France") == ["France", "Europe"]
    assert FrameReader().area("Nowhereland") is None


def test_users_names_go_first_and_are_stored(tmp_path):
    table = tmp_path / "names.csv"
    table.write_text("Former name;Country\nRuritania;AT\nYugoslavia;Croatia\n")
    reader = FrameReader.restore(json.loads(json.dumps(FrameReader(names=table).stored())))
    assert [f.area for f in reader.read("Ruritania and Yugoslavia")] == ["Austria", "Croatia"]
    with pytest.raises(AskanceError, match="Nowhereland"):
        FrameReader(names={"Ruritania": "Nowhereland"})


def test_names_follow_capitals_but_not_headlines():
    frames = FrameReader().read("ZORBTEK SHARES RISE\nShares of the Bank of Japan rose on Monday.")
    assert [frame.name for frame in frames] == ["ZORBTEK", "Bank of Japan", "Japan"]


def test_any_text_gives_frames_that_point_into_it():
    rng, reader = random.Random(0), FrameReader()
    parts = [
        *"Georgia|in|U.S.|us|Paris|Texas|Chad|of|São|東京|Nice|Mr|A|\n|,|.|-|'|\u0301".split("|")
    ]
    for _ in range(1000):
        text = rng.choice(["", " "]).join(rng.choices(parts, k=rng.randrange(9)))
        assert all(text[f.start : f.end] == f.text != "" for f in reader.read(text))
