"""Fitting a model to a user's labelled sites."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

from askance.errors import AskanceError
from askance.sites.facts import COLUMNS
from askance.sites.scoring.custom import CustomModel
from askance.sites.scoring.custom.encoding import Encoder, add_names, describe
from askance.sites.scoring.custom.predictors import Matrix
from askance.sites.scoring.model import default_model
from askance.sites.scoring.names import NameModel
from askance.sites.training import classifiers
from askance.sites.training.classifiers import CLASSIFIERS, Folds, Tuned
from askance.sites.training.examples import Examples
from askance.sites.training.names import fit_names

TUNING_FOLDS = 5
MOST_TUNING_ROWS = 5_000


def folds_by_site(examples: Examples, count: int, seed: int) -> Folds:
    """Folds that keep a site's rows together."""
    sites, scam = np.array(examples.sites), examples.scam
    if (fewest := min(len(set(sites[scam])), len(set(sites[~scam])))) < count:
        raise AskanceError(
            f"Cross-validation needs at least {count} different sites of each kind, and one kind "
            f"has {fewest}. Label more sites."
        )
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    folds: Folds = list(splitter.split(sites, scam, sites))
    if any(len(set(scam[test])) < 2 for _, test in folds):
        raise AskanceError("The sites are too few to put both kinds in every fold. Label more.")
    return folds


class Trainer:
    """Encodes a set of examples once, to tune and fit any number of classifiers on them."""

    def __init__(self, examples: Examples, seed: int = 0) -> None:
        self._examples = examples
        rows = describe(examples.cases, (COLUMNS | dict(examples.columns)), examples.today)
        self._names = {"@known_names": default_model().names, "@own_names": _own_names(examples)}
        add_names(rows, examples.cases, "@known_names", self._names["@known_names"])
        # The classifier must see name scores as they will be for sites that are new to it.
        self._folds = folds_by_site(examples, TUNING_FOLDS, seed)
        for train, test in self._folds:
            names = _own_names(examples.take(train))
            add_names([rows[i] for i in test], examples.take(test).cases, "@own_names", names)
        self.encoder = Encoder.fit(rows)
        self.matrix = self.encoder.encode(rows)
        self._sample = _stratified_sample(examples, seed)
        if len(self._sample) < len(rows):
            self._folds = folds_by_site(examples.take(self._sample), TUNING_FOLDS, seed)

    def encode(self, others: Examples) -> Matrix:
        """Rows like those of `matrix`, for sites that are new to the trainer."""
        rows = describe(others.cases, (COLUMNS | dict(self._examples.columns)), others.today)
        for feature, names in self._names.items():
            add_names(rows, others.cases, feature, names)
        return self.encoder.encode(rows)

    def tune(self, names: Sequence[str] = tuple(CLASSIFIERS)) -> list[Tuned]:
        """The classifiers at their best settings, with the best first."""
        matrix, scam = self.matrix[self._sample], self._examples.scam[self._sample]
        tuned = [classifiers.tune(name, matrix, scam, self._folds) for name in names]
        return sorted(tuned, key=lambda each: -each.auc)

    def fit(self, tuned: Tuned) -> CustomModel:
        arrays = classifiers.fit(tuned, self.matrix, self._examples.scam)
        form = CLASSIFIERS[tuned.name].form
        return CustomModel(
            tuned.name, self._examples.columns, self._names, self.encoder, form, arrays
        )

    def giveaways(self) -> list[str]:
        """The user's columns that tell the label almost by themselves, and may be a leak."""
        scam, features = self._examples.scam, self.encoder.features
        found = []
        for column in self._examples.columns:
            values = self.matrix[:, [feature == column for feature in features]]
            guess = values @ np.linalg.lstsq(values, scam - scam.mean())[0]
            if roc_auc_score(scam, guess) > 0.995:
                found.append(column)
        return found


def train(examples: Examples, classifier: str | None = None, seed: int = 0) -> CustomModel:
    """A model of the named kind, or else of the kind that cross-validates best."""
    trainer = Trainer(examples, seed)
    return trainer.fit(trainer.tune([classifier] if classifier else list(CLASSIFIERS))[0])


def _own_names(examples: Examples) -> NameModel:
    return fit_names([case.address for case in examples.cases], examples.scam)


def _stratified_sample(examples: Examples, seed: int) -> np.ndarray:
    """Rows to tune on: both labels in proportion, but never fewer than 50 of a rare one."""
    share = min(1, MOST_TUNING_ROWS / len(examples.scam))
    rng = np.random.default_rng(seed)
    kinds = [np.flatnonzero(examples.scam), np.flatnonzero(~examples.scam)]
    kept = [rng.permutation(rows)[: max(round(share * len(rows)), 50)] for rows in kinds]
    return np.sort(np.concatenate(kept))
