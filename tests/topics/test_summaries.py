"""Summaries of a model of made-up documents, in Python and on the command line."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from askance.cli import app
from askance.errors import AskanceError
from askance.topics import LDA, LabeledLDA, save_model, sweep
from tests.topics.planted import THEMES, planted

TEXTS, LABELS = planted(purity=1)
DAYS = dict(zip(THEMES, ["2026-01-31", "2026-02-01", "2026-02-02", "2026-04-20"], strict=True))
DATES = pd.Series(pd.to_datetime([DAYS[label] for label in LABELS]))


@pytest.fixture(scope="module")
def model():
    return LabeledLDA().fit(TEXTS, LABELS)


def test_topics_are_named_and_drawn():
    model = LDA(4).fit(TEXTS).rename(0, "$5 <b> or $6")
    frame = pd.DataFrame(model.summary())
    assert list(frame) == ["topic", "name", "share", "coherence", "words"]
    assert frame["name"][1] == ", ".join(model.topics()[1].words[:3])
    assert list(pd.DataFrame(model.topics())["title"]) == list(frame["name"])
    assert "$5 &lt;b&gt; or $6" in model.summary().plot()._repr_svg_()


@pytest.mark.parametrize(
    "dates",
    [
        DATES,
        DATES.to_numpy(),
        DATES.dt.tz_localize("Asia/Tokyo"),
        DATES.dt.to_period("M"),
        DATES.dt.strftime("%d/%m/%Y"),
    ],
    ids=range(5),
)
def test_topics_over_time(model, dates):
    rows = model.over_time(dates, period="month")
    table = pd.DataFrame(rows).pivot(index="period", columns="name", values="share")
    assert list(table.index) == [date(2026, month, 1) for month in (1, 2, 3, 4)]
    expected = [[1, 0, 0, 0], [0, 0.5, 0.5, 0], [np.nan] * 4, [0, 0, 0, 1]]
    assert np.allclose(table, expected, atol=0.02, equal_nan=True)
    assert [row["documents"] for row in rows[::4]] == [50, 100, 0, 50]


def test_years_and_missing_or_unclear_dates(model):
    rows = model.over_time(pd.Series([2024, None, 2025, 2025]), ["boat", "oven", "drum", "?"])
    assert [(row["period"].year, row["documents"]) for row in rows[::4]] == [(2024, 1), (2025, 1)]
    with pytest.raises(AskanceError, match="could be"):
        model.over_time(["01/02/2026"], ["boat"])
    with pytest.raises(AskanceError, match="200 documents and 3 dates"):
        model.over_time(DATES[:3])


def test_topics_by_group(model):
    texts = ["boat sail", "oven salt", "drum", "rose"]
    rows = model.by_group(["Sea", ["sea ", "land"], pd.NA, "NA"], texts)
    table = pd.DataFrame(rows).pivot(index="group", columns="topic", values="share")
    shares = model.transform(texts)
    assert np.allclose(table.loc[["Sea", "land", "NA"]], [shares[:2].mean(0), *shares[[1, 3]]])
    assert len(table) == 3


def test_a_sweep_finds_the_planted_number():
    scores = sweep(planted()[0], [4, 1, 2], sweeps=60)
    assert list(pd.DataFrame(scores)["k"]) == [1, 2, 4]
    assert scores.best() == scores.best("held_out_log_likelihood") == 4
    assert scores[0]["perplexity"] == pytest.approx(48, rel=0.03)  # The words are equally common.
    assert [list(axes.lines[0].get_ydata()) for axes in scores.plot().axes] == [
        [row[measure] for row in scores] for measure in ("coherence", "held_out_log_likelihood")
    ]


def test_the_commands(model, tmp_path, monkeypatch):
    def run(line):
        done = CliRunner().invoke(app, ["topics", *line.split()], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    monkeypatch.chdir(tmp_path)
    save_model(model, "m")
    pd.DataFrame({"text": TEXTS, "Created At": DATES, "Theme": LABELS}).to_csv("t.csv")
    lines = run("over-time m t.csv --period month --json --chart a.html").splitlines()
    expected = model.over_time(DATES, period="month")
    assert [json.loads(line)["share"] for line in lines] == [row["share"] for row in expected]
    assert "by month" in (tmp_path / "a.html").read_text()
    first = run("by-group m t.csv --group Theme --chart b.png").splitlines()[1]
    assert first.split()[:4] == ["garden", "50", "0", "garden"]
    assert (tmp_path / "b.png").read_bytes().startswith(b"\x89PNG")
    assert [line[0] for line in run("sweep t.csv -k 2:4:2 -k 1 --csv").splitlines()] == [*"k124"]
    for line, message in [("sweep t.csv -k 5:2", "takes numbers"), ("show m --chart a.gif", "png")]:
        with pytest.raises(AskanceError, match=message):
            run(line)
