"""An analyst goes from a made-up forum dump to a reviewed blocklist."""

import gzip
import json
from pathlib import Path

import openpyxl
import pytest

from askance.errors import AskanceError
from tests.newcomer import askance, fresh_start
from tests.sift.planted_forums import planted

STORIES = [
    "boots-outlet.example is a scam. They took my money and never shipped anything.",
    "I paid boots-outlet.example five weeks ago and nothing arrived. Thieves, a total scam.",
    "boots-outlet.example is a fraud. They sent a counterfeit and charged my card again.",
    "Avoid boots-outlet.example. It is a fake shop, my order never came and my money is gone.",
    "coin-garden.example is a scam. It wants gift cards, and I cannot withdraw my money.",
    "slow-mugs.example never shipped my order. I paid, and it is a scam.",
]
UNNAMED = [
    f"{who} paid for {what}, and it was a {harm}. The money is gone and the order never came."
    for who, harm in [("My aunt", "scam"), ("A neighbour", "fraud"), ("My son", "scam")]
    for what in ["a phone", "concert tickets", "a puppy", "gift cards", "a flat", "a loan"]
]
CONCEPT = """
[concepts.gift-cards]
label = "that it asks for gift cards"
weight = 1.5
seeds = ["gift card"]
"""
CHECK = "check --offline --input comments.csv --comments comments.csv"


def write_dump():
    """The story of coin-garden.example is told in a forum on another subject."""
    posts = [(post.forum, post.text) for post in planted(each=20)]
    posts += [("cooking" if "coin" in text else "scams", text) for text in STORIES + UNNAMED]
    posts += [("cooking", "I ordered from pans.example. Its oven dish is great for a roast.")]
    with gzip.open("dump.jsonl.gz", "wt") as dump:
        for n, (forum, text) in enumerate(posts):
            print(json.dumps({"id": n, "subreddit": forum, "body": text}), file=dump)


def review(verdicts):
    book = openpyxl.load_workbook("review.xlsx")
    for _id, _input, site, verdict, *_ in book.active.iter_rows():
        verdict.value = verdicts.get(site.value, verdict.value)
    book.save("review.xlsx")


def blocked():
    askance("lists export --verdicts review.xlsx --out scams.hosts")
    lines = Path("scams.hosts").read_text().splitlines()
    return {line.split()[1].removeprefix("www.") for line in lines if line.startswith("0.0.0.0")}


@pytest.fixture(autouse=True)
def folder(knowledge, tmp_path):
    with fresh_start(tmp_path):
        yield


def test_from_a_dump_to_a_blocklist():
    write_dump()
    askance("sift train dump.jsonl.gz --about 'scam fraud' --out scams.model")
    askance("sift run scams.model dump.jsonl.gz --threads 1 --out matches.jsonl")
    askance("sift mentions matches.jsonl --out comments.csv")

    Path("mine.toml").write_text(CONCEPT)
    teaching = "matches.jsonl --concepts mine.toml --answers answers.jsonl"
    askance(f"concepts label {teaching}", typed="n\nq\n")
    askance(f"concepts fit {teaching} --out mine.model")
    askance(f"{CHECK} --concepts mine.model --out review.xlsx")

    header, *rows = openpyxl.load_workbook("review.xlsx").active.values
    against = {row[header.index("site")]: row[header.index("against")] for row in rows}
    assert set(against) == {"boots-outlet.example", "coin-garden.example", "slow-mugs.example"}
    assert [site for site in against if "asks for gift" in against[site]] == ["coin-garden.example"]
    assert blocked() == {"boots-outlet.example"}

    review({"coin-garden.example": "Likely scam"})
    assert blocked() == {"boots-outlet.example", "coin-garden.example"}
    askance("lists allow boots-outlet.example --reason 'Under new owners'")
    assert blocked() == {"coin-garden.example"}


@pytest.mark.parametrize(
    ("second", "cause"), [("scam", "'scam' is not a verdict"), ("unknown", "only some of its rows")]
)
def test_a_slip_in_the_review_is_refused(second, cause):
    rows = [f"a.example,a.example,{verdict}\n" for verdict in ("likely-scam", second)]
    Path("review.csv").write_text("input,site,verdict\n" + "".join(rows))
    with pytest.raises(AskanceError, match=f"line 3: .*{cause}"):
        askance("lists export --verdicts review.csv --out scams.hosts")
    assert not Path("scams.hosts").exists()
