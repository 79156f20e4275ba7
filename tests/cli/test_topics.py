import csv
import json

import pytest

from askance.topics import LDA, LabeledLDA, load_model, save_model
from tests.topics.planted import THEMES, planted, themes_found

TEXTS, LABELS = planted()
# Ctrl-C, as it would arrive during a sweep.
INTERRUPT = """
import signal
from askance.topics.sampling.sampler import Sampler
work = Sampler._work
def interrupted(self, *arguments, calls=iter(range(10**9))):
    if next(calls) == {}:
        signal.raise_signal(signal.SIGINT)
    return work(self, *arguments)
signal.signal(signal.SIGINT, signal.default_int_handler)
Sampler._work = interrupted
"""


@pytest.fixture(autouse=True)
def posts(tmp_path):
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        rows = zip(map("p{}".format, range(200)), TEXTS, LABELS, strict=True)
        csv.writer(file).writerows([("id", "text", "Theme"), *rows, ("empty", "", "")])


@pytest.fixture
def model(tmp_path):
    save_model(LabeledLDA().fit(TEXTS, LABELS), tmp_path / "m")
    return tmp_path / "m"


def test_fit_prints_one_line_and_holds_stated_settings(askance, tmp_path):
    options = "-k 4 --sweeps 7 --alpha 0.2 --beta 0.03 --threads 2 --seed 5 --json".split()
    done = askance("topics", "fit", "posts.csv", "--out", "m", *options)
    same = LDA(4, sweeps=7, alpha=0.2, beta=0.03, random_state=5).fit([*TEXTS, ""])
    [line] = done.lines
    assert (line["documents"], line["tokens"], line["sweeps"]) == (201, 5_000, 7)
    assert line["log_likelihood_per_token"] == same.log_likelihood_
    assert "had not settled" in done.stderr
    assert load_model(tmp_path / "m").topics()[0].documents[0].id.startswith("p")


def test_apply_gives_a_line_for_each_row(askance, model):
    rows = '{"id": 1, "text": "piano"}\n{"id": 2, "text": "the"}\n{"id": 3, \n{"text": "rose"}\n'
    piano, empty, damaged, rose = askance("topics", "apply", "m", "-", "--json", stdin=rows).lines
    assert (piano["id"], piano["topic"], piano["name"]) == (1, 3, "music")
    assert sum(piano["topics"]) == pytest.approx(1) == sum(empty["topics"])
    assert empty["no_evidence"] and empty["topic"] is None and not empty["labels"]
    assert "line 3" in damaged["error"] and rose["labels"] == ["garden"]


def test_a_topic_has_one_id_and_name_everywhere(askance, model, tmp_path):
    askance("topics", "merge", "m", "garden", "1")
    askance("topics", "rename", "m", "3", "sound")
    [shown] = askance("topics", "show", "m", "sound", "--json").lines
    assert (shown["id"], shown["name"]) == (3, "sound") and shown["words"][0] in THEMES["music"]
    assert "Topic 3 sound" in askance("topics", "show", "m").stdout
    assert "topic 3 sound" in askance("topics", "apply", "m", "posts.csv", "--csv").stdout
    assert "3 sound (" in askance("topics", "apply", "m", "posts.csv").stdout
    askance("topics", "report", "m")
    assert ">3 sound</h3>" in (tmp_path / "m.html").read_text()


def test_split_to_a_copy_leaves_the_model(askance, model, tmp_path):
    before = model.read_bytes()
    lines = askance("topics", "split", "m", "0", "--out", "n", "--json").lines
    assert [line["id"] for line in lines] == [0, 4] and model.read_bytes() == before
    assert load_model(tmp_path / "n").topic_ids_ == [0, 1, 2, 3, 4]


def test_labels_a_guide_and_further_training(askance, tmp_path):
    (tmp_path / "guide.toml").write_text('ignored = ["piano", "zither"]')
    (tmp_path / "more.jsonl").write_text(json.dumps({"text": "banjo", "theme": "MUSIC"}))
    options = "--label", "theme", "--guide", "guide.toml"
    done = askance("topics", "fit", "posts.csv", "--out", "m", *options)
    assert (
        done.stderr
        == "Warning: These words are not in the vocabulary, and are left out: zither.\nSaved m.\n"
    )
    askance("topics", "train", "m", "more.jsonl", "--label", "theme")
    model = load_model(tmp_path / "m")
    assert model.predict(["banjo"]).tolist() == ["music"]
    assert not len(model.encode(["piano"]).words)
    [line] = askance("topics", "perplexity", "m", "posts.csv", "--json").lines
    assert line["perplexity"] == model.perplexity([*TEXTS, ""])


@pytest.mark.parametrize("sweep", [4, 170], ids=["while starting", "later"])
def test_ctrl_c_leaves_a_checkpoint_beside_a_finished_model(askance, model, tmp_path, sweep):
    before = model.read_bytes()
    fit = "topics fit posts.csv -k 4 --out m".split()
    done = askance(*fit, before=INTERRUPT.format(sweep), status=130)
    assert "saved m.checkpoint-1" in done.stderr and model.read_bytes() == before
    askance("topics", "train", "m.checkpoint-1")
    assert sorted(themes_found(load_model(tmp_path / "m.checkpoint-1")).values()) == list(THEMES)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit posts.csv --out posts.csv", "would overwrite"),
        ("fit posts.csv --out n --text body", "Its columns are 'id', 'text', 'theme'"),
        ("fit posts.csv --out n --label theme -k 2", "need 4 topics"),
        ("apply posts.csv m", "not an Askance model"),
        ("merge m 0 9", "There is no topic 9"),
    ],
)
def test_mistakes_are_named(askance, model, arguments, message):
    assert message in askance("topics", *arguments.split(), status=2).stderr


def test_a_typical_document_has_the_line_that_apply_prints(askance, tmp_path):
    rows = [f"{' '.join(words)} {n}" for n in range(5) for words in THEMES.values()]
    lines = ["text,by", '"two', 'lines",ann', *(f"{row},ann" for row in rows)]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    askance("topics", "fit", "t.csv", "-k", "3", "--out", "m")
    applied = askance("topics", "apply", "m", "t.csv", "--csv").stdout.splitlines()[1:]
    shown = askance("topics", "show", "m", "--json").lines
    documents = [document for topic in shown for document in topic["documents"]]
    assert documents
    for document in documents:
        assert lines[document["id"] - 1].startswith(document["excerpt"].rstrip("…"))
        assert str(document["id"]) in [row.split(",")[0] for row in applied]
