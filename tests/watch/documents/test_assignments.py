"""On made-up reports. The assignment is grain in Brazil."""

import csv
import json
import random

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from typer.testing import CliRunner

from askance.cli.watch import app
from askance.errors import AskanceError
from askance.watch import AssignmentModel, Event, Profile, load_model, save_model
from askance.watch.documents import Declared
from askance.watch.documents.bisection import bisect_repeatedly, similarity
from askance.watch.documents.comparison import compare
from askance.watch.documents.examples import Example, read_examples
from askance.watch.knowledge import FrameReader

GRAIN = "wheat harvest barley silo crop tonnes drought farmers sowing maize".split()
BANKS = "bank loan interest credit bond deposit lender mortgage yield debt".split()


def reports(words, places, count, seed=0):
    chance = random.Random(seed)
    return [
        f"A report from {places[at % len(places)]} on {', '.join(chance.sample(words, 6))}."
        for at in range(count)
    ]


ON = reports(GRAIN, ["Brazil"], 20)
OFF = reports(GRAIN, ["France"], 3, 1) + reports(BANKS, ["Brazil", "Japan"], 6)
TEXTS, SIDES = ON + OFF, [True] * len(ON) + [False] * len(OFF)
NEW = [
    Event(text="Drought cut the wheat harvest and the barley crop of farmers near São Paulo."),
    Event(text="Drought cut the wheat harvest and the barley crop of farmers in Canada."),
    Event(text="A Brazilian bank raised interest on each loan and deposit."),
]


@pytest.fixture(scope="module")
def model():
    return AssignmentModel().fit(TEXTS, SIDES)


@pytest.mark.parametrize("examples", [(TEXTS, SIDES), (ON,)], ids=["both sides", "one side"])
def test_topic_and_area_must_both_hold(examples):
    right, abroad, astray = AssignmentModel().fit(*examples).judge(NEW)
    assert right.level <= 2 and abroad.is_off and astray.is_off
    assert "harvest" in " ".join(right.reasons) and "Brazil" in " ".join(right.reasons)
    assert abroad.subject == "Canada" and "Canada" in abroad.reasons[0]
    assert astray.subject == "bank" and "loan" in astray.reasons[0]


def test_areas_are_those_that_the_examples_share():
    def areas(*places, **settings):
        return set(AssignmentModel(**settings).fit(reports(GRAIN, places, 24)).area_.areas)

    assert areas("Brazil", "Peru") == {"Brazil", "Peru"}
    assert not areas("Brazil", "Peru", "Kenya", "India", "Spain", "Egypt")
    assert not areas("Brazil", areas=[])
    with pytest.raises(AskanceError, match="Nowhereland"):
        areas("Brazil", areas=["Nowhereland"])


def test_no_evidence_is_undetermined(model):
    events = [Event(), Event(text=" 12, 13 "), Event(query="zzyzx")]
    assert not any(each.has_evidence for each in model.judge(events))


def test_a_search_need_not_name_the_area(model):
    assert model.judge([Event(query="barley harvest drought")])[0].level <= 2


def test_a_search_in_words_that_no_example_has_is_not_held(model):
    events = [Event(query="cheap flights Lisbon"), Event(query="bank loan Japan"), NEW[2]]
    assert [each.is_held for each in model.judge(events)] == [False, True, True]


def test_the_topic_is_known_in_other_words(model):
    texts = [
        "Growers in Brazil reaped oats and rye.",
        "Brazil won the football match on penalties.",
    ]
    farming, football = model.judge([Event(text=text) for text in texts])
    assert farming.off_topic < football.off_topic


def test_judgements_survive_saving_and_batching(model, tmp_path):
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert [loaded.judge([event])[0] for event in NEW] == model.judge(NEW)


def test_copies_do_not_narrow_the_topic():
    assert AssignmentModel().fit(ON * 3).topic_.slope == pytest.approx(
        AssignmentModel().fit(ON).topic_.slope
    )


@pytest.mark.parametrize("examples", [([],), (ON[:1] * 5,), (ON, ["no"] * 20), (ON, [True])])
def test_unusable_examples_are_refused(examples):
    with pytest.raises(AskanceError):
        AssignmentModel().fit(*examples)


@pytest.mark.parametrize(
    ("topics", "areas", "off"),
    [
        (["Harvests"], ["brazil"], [False, True, True]),
        (["wheat"], [], [False, False, True]),
        ([], ["Brazil"], [False, True, False]),
        (["wheat", "loans"], ["South America"], [False, True, False]),
    ],
)
def test_declared(topics, areas, off):
    judgements = Declared(FrameReader()).judge(NEW, [Profile((), topics, areas)] * 3)
    assert [each.is_off for each in judgements] == off


def test_a_declared_topic_covers_what_an_ontology_puts_under_it(tmp_path):
    (tmp_path / "terms.csv").write_text("name,parent\nwheat,cereal\ncereal,\n")
    profiles = [Profile(topics=["cereal"])]
    assert Declared().judge(NEW[:1], profiles)[0].is_off
    assert Declared(FrameReader([tmp_path / "terms.csv"])).judge(NEW[:1], profiles)[0].level <= 2


def write_table(path, answers, texts=TEXTS):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "On topic"), *zip(texts, answers, strict=False)])
    return str(path)


def test_ways_to_write_yes_and_no(tmp_path):
    answers = ["Yes", "TRUE", "1", "on-topic", "ON", "n", "False", "0.0", "Off topic", "off", ""]
    table, warnings = write_table(tmp_path / "a.csv", answers), []
    examples = read_examples(table, warnings.append, on_topic="on topic")
    assert [each.on_topic for each in examples] == [True] * 5 + [False] * 5
    assert len(warnings) == 1
    with pytest.raises(AskanceError, match="--on-topic"):
        read_examples(table, print)
    with pytest.raises(AskanceError, match="line 3: 'maybe'"):
        read_examples(write_table(tmp_path / "b.csv", ["y", "maybe"]), print, on_topic="on_topic")


def test_training_on_folders_one_within_the_other(model, tmp_path):
    (tmp_path / "in/off").mkdir(parents=True)
    for at, (text, is_on) in enumerate(zip(TEXTS, SIDES, strict=True)):
        (tmp_path / ("in" if is_on else "in/off") / f"{at:02}.txt").write_text(text)
    arguments = [tmp_path / "in", "--off-topic", tmp_path / "in/off", "--out", tmp_path / "model"]
    assert CliRunner().invoke(app, ["train", *map(str, arguments)]).exit_code == 0
    assert load_model(tmp_path / "model").judge(NEW) == model.judge(NEW)


def test_compare_command(tmp_path):
    table, chart = write_table(tmp_path / "a.csv", SIDES), tmp_path / "chart.html"
    arguments = ["compare", table, "--on-topic", "on_topic", "--json", "--chart", str(chart)]
    words, _, areas = map(json.loads, CliRunner().invoke(app, arguments).stdout.splitlines())
    assert [each["documents"] for each in words["clusters"]] == [23, 6]
    assert words["within"] > words["between"]
    # Places alone let the three Brazilian banks through.
    assert (areas["attributes"], areas["recall"]) == (3, 1)
    assert areas["precision"] == pytest.approx(20 / 23)
    assert chart.read_text("utf-8").count("<svg") == 3


def test_comparing_documents_with_no_entities_and_no_labels():
    examples = [Example("", text, True) for text in ("wheat crop", "wheat silo", "bank loan")]
    words, entities, _ = compare(examples)
    assert (words.scores, len(words.clusters), len(entities.clusters)) == (None, 2, 1)


def test_bisection_finds_planted_clusters_and_their_similarity():
    groups = np.repeat([0, 1, 2], [9, 7, 5])
    rows = normalize(np.eye(3)[groups] + 0.2 * np.random.default_rng(0).random((21, 3)))
    assert (bisect_repeatedly(csr_matrix(rows), 3) == groups).all()
    cosines, same = rows @ rows.T, groups[:, None] == groups
    expected = cosines[same & ~np.eye(21, dtype=bool)].mean(), cosines[~same].mean()
    assert similarity(csr_matrix(rows), groups)[0] == pytest.approx(expected)
