"""The classifiers on offer, their tuning, and their conversion to plain arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import ParameterGrid, cross_val_predict
from sklearn.svm import SVC, LinearSVC

from askance.files.trees import tree_arrays
from askance.sites.scoring.custom.predictors import Arrays, Matrix

MOST_KERNEL_ROWS = 10_000  # A kernel machine's time grows with the square of its rows.
Folds = list[tuple[NDArray[np.intp], NDArray[np.intp]]]


class Classifier(NamedTuple):
    estimator: Any
    grid: dict[str, list[Any]]
    form: str


CLASSIFIERS = {
    "l1": Classifier(
        LogisticRegression(l1_ratio=1, solver="liblinear", tol=1e-3, random_state=0),
        {"C": [0.03, 0.1, 0.3, 1, 3]},
        "linear",
    ),
    "l2": Classifier(LogisticRegression(max_iter=1000), {"C": [0.01, 0.1, 1, 10]}, "linear"),
    "svm-linear": Classifier(LinearSVC(dual=False), {"C": [0.003, 0.03, 0.3]}, "linear"),
    "svm-poly": Classifier(
        SVC(kernel="poly", degree=2, coef0=1, gamma="auto"), {"C": [0.1, 1, 10]}, "quadratic"
    ),
    "svm-rbf": Classifier(SVC(gamma="auto"), {"C": [0.3, 1, 3, 10]}, "radial"),
    "boosting": Classifier(
        GradientBoostingClassifier(
            n_estimators=200,
            learning_rate=0.05,
            subsample=0.7,
            max_features="sqrt",
            min_samples_leaf=5,
            init="zero",
            random_state=0,
        ),
        {"max_depth": [2, 4]},
        "trees",
    ),
}


class Tuned(NamedTuple):
    """A classifier's best settings, and the line that turns its output into log-odds."""

    name: str
    settings: dict[str, Any]
    auc: float
    slope: float
    intercept: float


def tune(name: str, matrix: Matrix, scam: NDArray[np.bool_], folds: Folds) -> Tuned:
    trials = []
    for settings in ParameterGrid(CLASSIFIERS[name].grid):
        estimator = _estimator(name, settings)
        scores = cross_val_predict(estimator, matrix, scam, cv=folds, method="decision_function")
        auc = np.mean([roc_auc_score(scam[test], scores[test]) for _, test in folds])
        trials.append((float(auc), settings, scores))
    auc, settings, scores = max(trials, key=lambda trial: trial[0])
    spread = scores.std() or 1.0
    line = LogisticRegression().fit(scores[:, None] / spread, scam)
    # A classifier with no skill is flattened, never turned upside down.
    slope = max(float(line.coef_[0, 0]), 1e-3) / spread
    return Tuned(name, settings, auc, slope, float(line.intercept_[0]))


def fit(tuned: Tuned, matrix: Matrix, scam: NDArray[np.bool_]) -> Arrays:
    estimator = _estimator(tuned.name, tuned.settings)
    if isinstance(estimator, SVC):
        kept = np.random.default_rng(0).permutation(len(scam))[:MOST_KERNEL_ROWS]
        matrix, scam = matrix[kept], scam[kept]
    arrays = to_arrays(estimator.fit(matrix, scam))
    arrays["weights"] = arrays["weights"] * tuned.slope
    arrays["bias"] = np.asarray(arrays["bias"] * tuned.slope + tuned.intercept)
    return arrays


def to_arrays(estimator: Any) -> dict[str, NDArray[Any]]:
    if isinstance(estimator, GradientBoostingClassifier):
        return _forest_arrays(estimator)
    bias = np.asarray(estimator.intercept_[0])
    if not isinstance(estimator, SVC):
        return {"weights": estimator.coef_[0], "bias": bias}
    return {
        "weights": estimator.dual_coef_[0],
        "bias": bias,
        "vectors": estimator.support_vectors_,
        "gamma": np.asarray(1 / estimator.n_features_in_),
    }


def _forest_arrays(forest: Any) -> dict[str, NDArray[Any]]:
    arrays = tree_arrays(forest.estimators_[:, 0])
    return arrays | {"weights": arrays["weights"] * forest.learning_rate, "bias": np.asarray(0.0)}


def _estimator(name: str, settings: dict[str, Any]) -> Any:
    return clone(CLASSIFIERS[name].estimator).set_params(**settings)
