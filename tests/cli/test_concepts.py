import json

import pytest

from askance.concepts.labelling import Journal
from tests.topics.planted import THEMES, planted

TEXTS, LABELS = planted(length=12, purity=1)


@pytest.fixture(autouse=True)
def posts(tmp_path):
    labels = [label.upper() if row < 4 else label for row, label in enumerate(LABELS[:20])]
    rows = zip(TEXTS, [*labels, "None", *[""] * 179], strict=True)
    (tmp_path / "posts.csv").write_text("text,theme\n" + "".join(f"{t},{c}\n" for t, c in rows))


@pytest.mark.parametrize("options", [[], ["--fast"]])
def test_extract_keeps_rows_in_order_across_cores(askance, options):
    texts = ["Not a scam.", "", "I paid and nothing came."] * 2_000
    rows = "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts))
    result = askance("concepts", "extract", "-", "--json", *options, stdin=rows + "{\n")
    *lines, damaged = result.lines
    assert [line["id"] for line in lines] == list(range(6_000)) and "error" in damaged
    assert [line["concepts"] for line in lines[-3:]] == [["vouches"], [], ["non-delivery"]]
    [mention] = lines[-1]["mentions"]
    assert mention["quote"] == "I paid and nothing came" and 0 < mention["score"] <= 1


def test_extract_keeps_users_text_out_of_formulas(askance):
    printed = askance("concepts", "extract", "-", "--csv", stdin="text\nscam =1+1\n@x is a scam\n")
    assert [line.split(",")[1] for line in printed.stdout.splitlines()[1:]] == ["scam-claim"] * 2
    assert ",@" not in printed.stdout


def test_fit_from_labels_in_any_letter_case(askance):
    lines = askance(*"concepts fit posts.csv --label theme --out m".split(), "--json").lines
    assert [(line["concept"], line["labelled"]) for line in lines[:4]] == [(t, 5) for t in THEMES]
    assert "music 0." in askance("concepts", "extract", "-", "--model", "m", stdin=TEXTS[3]).stdout


def test_a_new_concept_counts_in_check(askance, tmp_path):
    (tmp_path / "new.toml").write_text(
        '[concepts.noise]\nlabel = "it is noisy"\nweight = 2\nseeds = ["piano"]'
    )
    (tmp_path / "said.csv").write_text("domain,text\na.example,The drum and flute choir opera tune")
    done = askance(*"concepts fit posts.csv --concepts new.toml --out m".split())
    assert "fit no concept" in done.stdout
    options = "--offline", "--comments", "said.csv", "--concepts", "m", "--json"
    [report] = askance("check", "a.example", *options).lines
    assert any("it is noisy" in item["text"] and item["weight"] > 0 for item in report["evidence"])


def test_a_labelling_dialogue(askance, tmp_path):
    replies = ["1", "what", "+Sea, 1", "s", "n", "u", "sea", "2 high", "r", "r 1", "n", "c"]
    start = "concepts", "label", "posts.csv", "--answers", "a", "-c", "music: piano"
    done = askance(*start, stdin="\n".join(replies))
    assert "There is no concept 'what'" in done.stdout and "3 skipped" in done.stdout
    answers = Journal(tmp_path / "a").answers
    assert [a.concepts for a in answers] == [[], ["Sea", "music"], None, ["Sea"], ["Sea"]]
    assert answers[4].relevance == "high" and answers[4].words
    assert "(5 done)" in askance(*start, stdin="q").stdout
    lines = askance(*"concepts fit posts.csv --answers a --out m".split(), "--json").lines
    assert {line.get("concept"): line.get("labelled") for line in lines}["Sea"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit posts.csv --out m", "Name the concepts"),
        ("fit posts.csv --out m --answers nothing", "There is no file"),
        ("label posts.csv --answers posts.csv", "would overwrite"),
        ("extract posts.csv --model posts.csv", "not an Askance model"),
    ],
)
def test_mistakes_are_named(askance, arguments, message):
    assert message in askance("concepts", *arguments.split(), status=2).stderr
