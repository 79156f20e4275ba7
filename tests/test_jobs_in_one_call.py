"""`import askance` offers each job, and each gives what its command gives."""

import json
import subprocess
import sys

import pytest

import askance
from askance.errors import AskanceError, AskanceWarning
from askance.watch.searches.methods import Method, Server
from tests.docs.pages import ROOT
from tests.newcomer import askance as command

POSTS, WATCH = ROOT / "examples/posts.csv", ROOT / "examples/watch"
LOG, PROFILES = WATCH / "searches.csv", WATCH / "profiles.yaml"


def records(line):
    return list(map(json.loads, command(f"{line} --json").stdout.splitlines()))


def test_a_bare_import_loads_nothing_and_reaches_everything():
    program = """
import sys, askance
assert [name for name in sys.modules if name.startswith("askance")] == ["askance"]
assert askance.sift.train and askance.watch.Event and askance.topics.LDA
assert askance.concepts.Mention and askance.sites.Checker and askance.errors.AskanceError
assert all(callable(getattr(askance, name)) and name in dir(askance) for name in askance.__all__)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    with pytest.raises(AttributeError, match="nothing"):
        _ = askance.nothing


def test_finding_concepts(tmp_path):
    text = "It is not a scam, but my parcel never arrived and they refused a refund."
    (table := tmp_path / "texts.jsonl").write_text(json.dumps({"text": text}))
    [found] = records(f"concepts extract {table}")
    assert [each.concept for each in askance.find_concepts(text)] == found["concepts"] != []


def test_training_and_sifting(tmp_path):
    command(f"sift train {POSTS} --about 'threats: malware encryption' --out {tmp_path}/m")
    detector = askance.train_detector(POSTS, about="threats: malware encryption")
    assert detector.subjects_ == ["threats"]
    expected = records(f"sift run {tmp_path}/m {POSTS} --best 5")
    assert len(expected) == 5
    for model in (detector, tmp_path / "m", f"{tmp_path}/m"):
        assert list(askance.sift_posts(POSTS, model, best=5)) == expected


@pytest.mark.parametrize("options, settings", [("", {}), ("--label forum", {"label": "forum"})])
def test_fitting_topics(options, settings, tmp_path):
    command(f"topics fit {POSTS} --sweeps 5 {options} --out {tmp_path}/m")
    fitted = askance.fit_topics(POSTS, sweeps=5, **settings)
    assert (fitted.components_ == askance.topics.load_model(tmp_path / "m").components_).all()


def test_a_damaged_row_draws_a_warning(tmp_path):
    (table := tmp_path / "texts.jsonl").write_text('{"text": "garden roses"}\n' * 3 + '{"te\n')
    with pytest.warns(AskanceWarning, match="line 4"):
        askance.fit_topics(table, 2, sweeps=1)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("watch") / "library.model"
    command(f"watch train {WATCH}/library.csv --label category --out {path}")
    return path


@pytest.mark.parametrize(
    "options, method", [("", None), ("--select largest", Method(selection="largest"))]
)
def test_scanning_a_log(options, method, library):
    expected = records(f"watch scan {LOG} --model {library} --profiles {PROFILES} {options}")
    model = askance.watch.load_model(library)
    for given in (library, model):
        scanned = askance.scan_log(LOG, given, PROFILES, method=method)
        assert [list(each.judgement.reasons) for each in scanned] == [
            record["reasons"] for record in expected
        ]
    assert model.voting is None


def test_a_scan_refuses_what_its_command_refuses(library):
    with pytest.raises(AskanceError, match="who is assigned to what"):
        next(askance.scan_log(LOG, library))
    server = Server("http://127.0.0.1:9", "library")
    with pytest.raises(AskanceError, match="cannot be used together"):
        next(askance.scan_log(LOG, library, PROFILES, server=server, offline=True))
