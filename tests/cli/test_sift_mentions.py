import json

STORY = (
    "I ordered a kettle from kettles.example last month for my mother. They took my money and "
    "never shipped anything. The site is a scam. I reported it to ftc.gov."
)


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_check_reads_the_table_as_comments_and_as_input(askance, tmp_path):
    post = {"text": STORY, "author": "ann", "date": "2024-01-02"}
    write(tmp_path / "posts.jsonl", post, post | {"author": "bob", "title": "Seen elsewhere"})
    assert (
        "reposts of a story: 1"
        in askance("sift", "mentions", "posts.jsonl", "--out", "c.csv").stderr
    )
    [report] = askance(
        "check", "--input", "c.csv", "--comments", "c.csv", "--offline", "--json"
    ).lines
    assert report["site"] == "kettles.example"
    assert "non-delivery" in json.dumps(report["concepts"])


def test_only_matches_count_and_keep_their_origin(askance, tmp_path):
    match = {"id": 7, "match": True, "text": STORY, "source": "dump.zst", "line": 90}
    write(tmp_path / "run.jsonl", match, {"match": False, "text": "pots.example is a scam."})
    with (tmp_path / "run.jsonl").open("a") as file:
        file.write('{"text": "cut\n')
    row, damaged = askance("sift", "mentions", "run.jsonl", "--json").lines
    assert [row[k] for k in ("domain", "source", "line", "id")] == [
        "kettles.example",
        "dump.zst",
        90,
        7,
    ]
    assert damaged["error"] and damaged["line"] == 3


def test_a_model_sifts_the_posts_first_for_one_of_its_subjects(askance, tmp_path):
    from askance.sift import Detector, save_model

    texts = ["scam fraud took my money", "lovely garden roses bloom"] * 30
    save_model(
        Detector().fit(texts, {"scams": [1, 0] * 30, "gardens": [0, 1] * 30}), tmp_path / "m"
    )
    garden = "pots.example has lovely garden roses in bloom"
    write(
        tmp_path / "p.jsonl", {"text": "kettles.example scam fraud took my money"}, {"text": garden}
    )
    rows = askance(
        "sift", "mentions", "p.jsonl", "--model", "m", "--subject", "scams", "--json"
    ).lines
    assert [row["domain"] for row in rows] == ["kettles.example"]


def test_a_quoted_accusation_is_not_the_repliers(askance, tmp_path):
    reply = "&gt; kettles.example is a scam\n\nUntrue. Avoid pots.example though."
    write(tmp_path / "RC", {"subreddit": "tea", "body": reply})
    page = "<blockquote><p>So.</p><p>kettles.example is a scam</p></blockquote><p>Untrue.</p>"
    write(tmp_path / "pages.jsonl", {"text": page})
    rows = askance("sift", "mentions", "RC", "pages.jsonl", "--json").lines
    assert [row["domain"] for row in rows] == ["pots.example"]


def test_the_forum_can_be_named_and_the_next_command_pasted(askance, tmp_path):
    write(tmp_path / "p.jsonl", {"text": STORY, "board": "tea"})
    done = askance("sift", "mentions", "p.jsonl", "--forum", "board", "--out", "my c.jsonl")
    assert json.loads((tmp_path / "my c.jsonl").read_text())["forum"] == "tea"
    assert "--input 'my c.jsonl'" in done.stderr
