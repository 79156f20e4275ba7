import csv
import json
import random

import pytest

from askance.sift import Detector, save_model

WORDS = {
    "malware": "virus exploit trojan botnet payload ransomware",
    "cooking": "flour butter oven garlic simmer recipe",
    "<b>tech</b>": "virus exploit oven garlic phone laptop",
}


@pytest.fixture(autouse=True)
def posts(tmp_path):
    """Made up. One post in ten of `malware` reads like cooking."""
    rng = random.Random(0)
    rows = [
        {"forum": forum, "text": " ".join(rng.choices(words.split(), k=8))}
        for forum, words in WORDS.items()
        for _ in range(100)
    ]
    texts, forums = ([row[name] for row in rows] for name in ("text", "forum"))
    model = Detector().fit(texts, {"security": [1] * 100 + [0] * 100 + [-1] * 100}, forums=forums)
    save_model(model, tmp_path / "m")
    save_model(model, tmp_path / "twin")
    for row in rows[:10]:
        row["text"] = " ".join(rng.choices(WORDS["cooking"].split(), k=8))
    (tmp_path / "posts").write_text("\n".join(map(json.dumps, rows)))
    sides = dict(zip(WORDS, ["out", "in", "near"], strict=True))
    sided = [row | {"side": sides[row["forum"]]} for row in rows]
    (tmp_path / "sided").write_text("\n".join(map(json.dumps, sided)))


def errors(done):
    return {row["forum"]: row["errors"] for row in done.lines[0]["forums"]}


def test_the_recorded_forums_are_the_truth_and_the_overlap_is_told(askance, tmp_path):
    done = askance(*"sift evaluate m posts --compare twin --json --chart c.html".split())
    assert errors(done) == {"malware": 10, "cooking": 0, "<b>tech</b>": None}
    assert [line["balanced_error"]["value"] for line in done.lines] == [0.05, 0.05]
    assert "--held-out" in done.stderr
    page = (tmp_path / "c.html").read_text("utf-8")
    assert "&lt;b&gt;tech" in page and "<b>tech" not in page and "twin" in page


def test_a_column_beats_the_model_and_named_forums_beat_both(askance):
    done = askance(*"sift evaluate m sided --json".split())
    assert errors(done) == {"malware": 90, "cooking": 100, "<b>tech</b>": None}
    done = askance(*"sift evaluate m sided --in r/Malware,typo --json".split())
    assert errors(done) == {"malware": 10, "cooking": None, "<b>tech</b>": None}
    assert done.lines[0]["balanced_error"] is None and "typo" in done.stderr


def test_held_out_tests_on_a_fifth(askance):
    done = askance(*"sift evaluate m posts --held-out --json".split())
    assert 35 < done.lines[0]["posts"] < 85 and "too low" not in done.stderr


def test_an_audit_from_draw_to_report(askance, tmp_path):
    draw = "sift audit m posts --out s.csv --size 300".split()
    askance(*draw)
    with (tmp_path / "s.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    security = set(WORDS["malware"].split())
    filled = [f"{row['item']};{set(row['text'].split()) <= security}" for row in rows]
    (tmp_path / "s.csv").write_text("\n".join(["item;relevant", *sorted(filled)]))
    assert "exists" in askance(*draw, status=2).stderr
    (report,) = askance(*"sift audit s.csv --json --chart a.html".split()).lines
    malware = report["forums"][0]
    assert (malware["agreement"]["value"], malware["both_right"]["value"]) == (1, 0.9)
    assert report["recall"]["value"] == 1 and (tmp_path / "a.html").exists()


def test_deleted_posts_are_not_misses_and_damage_is_told_once(askance, tmp_path):
    with (tmp_path / "posts").open("a") as file:
        file.write('\n{"forum": "malware", "text": "[deleted]"}' * 50 + '\n{"text": "cut')
    done = askance(*"sift evaluate m posts --in malware --not cooking --json".split())
    assert errors(done) == {"malware": 10, "cooking": 0, "<b>tech</b>": None}
    assert askance(*"sift evaluate m posts --held-out".split()).stderr.count("line 351") == 1
