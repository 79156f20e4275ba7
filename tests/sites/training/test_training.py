import csv
import random
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from askance.errors import AskanceError
from askance.sites import Checker, Comment, load_model, save_model
from askance.sites.scoring.custom import predictors
from askance.sites.training import evaluation
from askance.sites.training.classifiers import CLASSIFIERS, to_arrays
from askance.sites.training.examples import read_examples
from askance.sites.training.fitting import Trainer, folds_by_site, train

pytestmark = pytest.mark.usefixtures("knowledge")


def made_up_sites(count, seed, **columns):
    rng = random.Random(seed)
    return [
        {"domain": "".join(rng.choices("bcdfghjklm", k=10)) + ".example"}
        | {"label": "scam" if index % 2 else "legit"}
        | {name: make(rng, index % 2) for name, make in columns.items()}
        for index in range(count)
    ]


def discount(rng, scam):
    return round(rng.gauss(60 if scam else 20, 12), 1)


@pytest.fixture
def examples_of(tmp_path):
    def read(rows, comments=None, warn=pytest.fail, **options):
        with (tmp_path / "sites.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        checker = Checker("offline", comments=comments, as_of=date(2026, 1, 1))
        return read_examples(tmp_path / "sites.csv", checker, warn, **options)

    return read


def auc(model, examples):
    return roc_auc_score(examples.scam, evaluation.log_odds(model, examples))


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_plain_arrays_predict_as_scikit_learn_does(name):
    rng = np.random.default_rng(0)
    matrix, fresh = rng.normal(size=(2, 150, 4))
    fitted = clone(CLASSIFIERS[name].estimator).fit(
        matrix, matrix[:, 0] * matrix[:, 1] > -matrix[:, 2]
    )
    ours = predictors.log_odds(CLASSIFIERS[name].form, to_arrays(fitted), fresh)
    assert ours == pytest.approx(fitted.decision_function(fresh))


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_each_classifier_learns_a_column_and_survives_saving(name, examples_of, tmp_path):
    model = train(examples_of(made_up_sites(120, 0, discount=discount)), name)
    save_model(model, tmp_path / "m")
    loaded, fresh = (
        load_model(tmp_path / "m"),
        examples_of(made_up_sites(100, 1, discount=discount)),
    )
    assert auc(loaded, fresh) > 0.95
    direct = predictors.log_odds(model.form, model.arrays, model.encode(fresh.cases, fresh.today))
    assert evaluation.log_odds(loaded, fresh) == pytest.approx(direct, abs=0.01)
    checker = Checker("offline", model=loaded)
    [reason] = [
        e for e in checker.check("a.example", discount=80).evidence if e.family == "columns"
    ]
    assert reason.text == "discount is 80" and reason.weight > 0.3
    assert "columns" not in {item.family for item in checker.check("a.example").evidence}


def test_text_and_date_columns_are_learned(examples_of):
    columns = {
        "Pays By": lambda rng, scam: rng.choice(["Wire", "wire", "card"] if scam else ["card"]),
        "first_order": lambda rng, scam: date(
            rng.randint(2021, 2025) if scam else rng.randint(2015, 2022), 1, 2
        ),
    }
    examples = examples_of(made_up_sites(160, 0, **columns))
    assert examples.columns == {"pays_by": "text", "first_order": "date"}
    assert auc(train(examples, "l2"), examples_of(made_up_sites(100, 1, **columns))) > 0.95


def test_the_users_own_names_are_learned(examples_of):
    def marked(seed):
        rows = made_up_sites(120, seed)
        return [
            row
            | {
                "domain": "trust" * (row["label"] == "scam")
                + row["domain"][5 * (row["label"] == "scam") :]
            }
            for row in rows
        ]

    assert auc(train(examples_of(marked(0)), "l2"), examples_of(marked(1))) > 0.95


def test_comments_are_learned(examples_of):
    def commented(seed):
        rows = made_up_sites(80, seed)
        said = {"scam": "My order never arrived.", "legit": "Great service, very happy."}
        return examples_of(rows, [Comment(row["domain"], said[row["label"]]) for row in rows])

    assert auc(train(commented(0), "l1"), commented(1)) > 0.95


def test_repeats_of_a_site_cannot_leak_its_label(examples_of):
    rows = made_up_sites(60, 0, noise=lambda rng, scam: rng.random())
    examples = examples_of(
        [row | {"domain": f"{n}.{row['domain']}"} for row in rows for n in "abc"]
    )
    for seen, unseen in folds_by_site(examples, 5, 0):
        assert set(examples.take(seen).sites).isdisjoint(examples.take(unseen).sites)
    result = evaluation.compare(examples, 3)
    assert all(row.auc < 0.7 for row in result.performance if row.popularity == "all")


def test_a_comparison_finds_the_feature_and_beats_the_default(examples_of):
    result = evaluation.compare(examples_of(made_up_sites(90, 0, discount=discount)), 3)
    sizes = [step.nonzero for step in result.l1_path]
    assert sizes[0] > 1 and sizes[-1] == 0
    assert ["discount"] in [step.features for step in result.l1_path]
    assert {row.popularity for row in result.performance} == {"all", "obscure"}
    assert all(each.auc_gap > 0.2 for each in result.differences if each.worse == "default")
    assert len(result.differences) == 28


def test_measures_match_a_worked_case(examples_of):
    examples = examples_of(made_up_sites(6, 0))  # Honest and scam in turn.
    row = evaluation.measure("m", np.array([-2, 3, 1, 2, -3, -1]), examples)[0]
    assert (row.precision, row.recall, row.f1, row.auc) == (0.6667, 0.6667, 0.6667, 0.8889)


def test_paired_tests_match_a_worked_case():
    # t = 3 / (1.58 / sqrt 5) = 4.24 on 4 degrees; 2 of the 32 sign patterns are as extreme.
    assert evaluation.paired_tests(np.arange(1.0, 6), np.zeros(5)) == (3, 0.0132, 0.0625)
    assert evaluation.paired_tests(np.ones(5), np.ones(5)) == (0, 1, 1)


def test_a_column_that_restates_the_label_is_pointed_out(examples_of):
    rows = made_up_sites(60, 0, discount=discount, source=lambda rng, scam: "ab"[scam])
    assert Trainer(examples_of(rows)).giveaways() == ["source"]
    assert list(examples_of(rows, ignore=["Source"]).columns) == ["discount"]


def test_unclear_labels_are_refused_until_explained(examples_of):
    rows = [
        row | {"label": {"scam": "Red", "legit": "green"}[row["label"]]}
        for row in made_up_sites(4, 0)
    ]
    with pytest.raises(AskanceError, match="--scam"):
        examples_of(rows)
    assert examples_of(rows, scam_labels=["red"]).scam.tolist() == [False, True, False, True]
    with pytest.raises(AskanceError, match="No row has the label 'rde'"):
        examples_of(rows, scam_labels=["red", "rde"])


def test_a_bad_row_is_left_out_with_a_warning(examples_of):
    rows, warnings = made_up_sites(30, 0, discount=discount), []
    rows[0]["domain"], rows[1]["label"], rows[2]["discount"] = "no address", "", "lots"
    assert len(examples_of(rows, warn=warnings.append).cases) == 27
    assert len(warnings) == 3


def test_too_few_sites_are_refused(examples_of):
    with pytest.raises(AskanceError, match="at least 5 different sites"):
        train(examples_of(made_up_sites(6, 0)))


def test_a_model_stored_in_format_1_predicts_as_it_did():
    stored = load_model(Path(__file__).parents[2] / "fixtures" / "site-format-1.model")
    report = Checker("offline", model=stored).check("shop7.example", discount=55)
    assert report.score == pytest.approx(0.8087, abs=1e-4)
