import json

import pytest
from typer.testing import CliRunner

from askance.cli import app
from askance.errors import AskanceError
from askance.watch import load_model
from askance.watch.searches.voting import Voting

TRAIN = "train train.csv --label label --out model"
SCAN = "scan log.csv --model model --profiles profiles.yaml --json"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "dough oven,baking\nsoil spade,garden\nrouter cable,network\n"
    (tmp_path / "train.csv").write_text("text,label\n" + rows * 10)
    (tmp_path / "tree.csv").write_text("child,parent\nbaking,home\ngarden,home\n")
    (tmp_path / "other.csv").write_text("id,text\nx,sourdough from the oven\n")
    (tmp_path / "log.csv").write_text("user,time,query\nann,2026-01-05T09:00:00Z,sourdough\n")
    (tmp_path / "profiles.yaml").write_text("ann: {categories: [garden]}")


def watch(command):
    done = CliRunner().invoke(app, f"watch {command}", catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_a_model_keeps_its_method_and_a_scan_can_change_it():
    watch(f"{TRAIN} --taxonomy tree.csv --collection other.csv --select largest --siblings")
    assert load_model("model").voting == Voting("largest", 50, siblings=True)
    excused = json.loads(watch(SCAN))
    assert excused["level"] <= 3
    assert "sibling of garden" in excused["reasons"][1]
    assert json.loads(watch(f"{SCAN} --no-siblings"))["level"] >= 4
    assert "selected" not in watch(f"{SCAN} --method calibrated")


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("--siblings", "--taxonomy"),
        ("--method calibrated --depth 25", "--method vote"),
        ("--index library", "--opensearch URL"),
    ],
)
def test_options_that_could_do_nothing_are_refused(options, problem):
    watch(TRAIN)
    with pytest.raises(AskanceError, match=problem):
        watch(f"{SCAN} {options}")
