"""How well site models do: by cross-validation, by popularity, and against each other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.stats import permutation_test, ttest_rel
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from askance.sites.facts import Tier
from askance.sites.scoring.custom import predictors
from askance.sites.scoring.model import SiteModel, default_model
from askance.sites.training.classifiers import CLASSIFIERS, Folds
from askance.sites.training.examples import Examples
from askance.sites.training.fitting import Trainer, folds_by_site

Scores = NDArray[np.float64]
PENALTIES = (0.1, 0.3, 1, 3, 10, 30, 100, 300)


@dataclass(frozen=True)
class Performance:
    """Precision, recall and F1 are at even odds. A measure that is undefined is None."""

    model: str
    popularity: str
    sites: int
    scams: int
    precision: float | None
    recall: float | None
    f1: float | None
    auc: float | None


@dataclass(frozen=True)
class Difference:
    """Two-sided tests of two models' AUC, paired by fold."""

    better: str
    worse: str
    auc_gap: float
    t_test_p: float
    permutation_p: float


@dataclass(frozen=True)
class PathStep:
    penalty: float  # Lambda, the weight of the L1 norm beside the summed log-likelihood.
    auc: float
    nonzero: int
    features: list[str]  # Heaviest first, from a fit on all the sites.


@dataclass(frozen=True)
class Comparison:
    scores: Mapping[str, Scores]  # Each model's log-odds for sites that it had not seen.
    performance: list[Performance]
    differences: list[Difference]
    l1_path: list[PathStep]


def log_odds(model: SiteModel, examples: Examples) -> Scores:
    weighed = model.weigh(examples.cases, examples.today)
    return np.array([model.prior + sum(item.weight for item in items) for items in weighed])


def measure(name: str, scores: Scores, examples: Examples) -> list[Performance]:
    """Performance on all the sites, then in each tier of popularity that has any."""
    tiers = np.array([case.facts.get("popularity", Tier.OBSCURE) for case in examples.cases])
    buckets = {"all": np.full(len(tiers), True)} | {tier.value: tiers == tier for tier in Tier}
    return [
        _performance(name, bucket, scores[rows], examples.scam[rows])
        for bucket, rows in buckets.items()
        if rows.any()
    ]


def compare(
    examples: Examples,
    fold_count: int = 10,
    seed: int = 0,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Comparison:
    """Cross-validate every classifier, tuning inside each fold.

    "auto" takes whichever did best in that tuning, as training does. "default" is not refitted.
    """
    folds = folds_by_site(examples, fold_count, seed)
    scores = {name: np.zeros(len(examples.scam)) for name in ["auto", *CLASSIFIERS]}
    path_aucs = []
    for train, test in folds:
        seen, unseen = examples.take(train), examples.take(test)
        trainer = Trainer(seen, seed)
        models = [trainer.fit(tuned) for tuned in trainer.tune()]
        matrix = trainer.encode(unseen)
        for model in models:
            scores[model.classifier][test] = predictors.log_odds(model.form, model.arrays, matrix)
        scores["auto"][test] = scores[models[0].classifier][test]
        path = _l1_weights(trainer.matrix, seen.scam)
        path_aucs.append([roc_auc_score(unseen.scam, matrix @ weights) for weights in path])
        on_progress(len(path_aucs) / len(folds))
    scores["default"] = log_odds(default_model(), examples)
    return Comparison(
        scores,
        [row for name in scores for row in measure(name, scores[name], examples)],
        differences(scores, examples.scam, folds),
        _l1_path(Trainer(examples, seed), examples, np.mean(path_aucs, axis=0)),
    )


def _performance(name: str, bucket: str, scores: Scores, scam: NDArray[np.bool_]) -> Performance:
    def ratio(part: int, whole: int) -> float | None:
        return round(part / whole, 4) if whole else None

    flagged, scams, hits = (int(rows.sum()) for rows in (scores > 0, scam, scam & (scores > 0)))
    auc = round(float(roc_auc_score(scam, scores)), 4) if 0 < scams < len(scam) else None
    precision, recall, f1 = (
        ratio(hits, flagged),
        ratio(hits, scams),
        ratio(2 * hits, flagged + scams),
    )
    return Performance(name, bucket, len(scam), scams, precision, recall, f1, auc)


def differences(
    scores: Mapping[str, Scores], scam: NDArray[np.bool_], folds: Folds
) -> list[Difference]:
    """Every pair of models, with the best model's pairs first."""
    aucs = {
        name: np.array([roc_auc_score(scam[test], values[test]) for _, test in folds])
        for name, values in scores.items()
    }
    ranked = sorted(aucs, key=lambda name: -aucs[name].mean())
    return [
        Difference(better, worse, *paired_tests(aucs[better], aucs[worse]))
        for better, worse in combinations(ranked, 2)
    ]


def paired_tests(first: Scores, second: Scores) -> tuple[float, float, float]:
    """The mean gap, and its p-values by the t-test and by permutation."""
    gaps = first - second
    steady = np.allclose(gaps, gaps[0])  # The t statistic would divide by zero.
    t_test = float(np.isclose(gaps[0], 0)) if steady else ttest_rel(first, second).pvalue
    permuted = permutation_test([gaps], np.mean, permutation_type="samples", rng=0).pvalue
    return round(float(gaps.mean()), 4), round(float(t_test), 4), round(float(permuted), 4)


def _l1_weights(matrix: predictors.Matrix, scam: NDArray[np.bool_]) -> list[Scores]:
    lasso = clone(CLASSIFIERS["l1"].estimator)
    return [lasso.set_params(C=1 / penalty).fit(matrix, scam).coef_[0] for penalty in PENALTIES]


def _l1_path(trainer: Trainer, examples: Examples, aucs: Scores) -> list[PathStep]:
    labels, steps = trainer.encoder.labels, []
    path = _l1_weights(trainer.matrix, examples.scam)
    for penalty, auc, weights in zip(PENALTIES, aucs, path, strict=True):
        kept = [labels[index] for index in np.argsort(-abs(weights)) if weights[index]]
        steps.append(PathStep(penalty, round(float(auc), 4), len(kept), kept))
    return steps
