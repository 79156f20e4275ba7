"""What one set of features, by itself, makes of each site."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_predict

from askance.sites.training.classifiers import Folds
from askance.sites.training.comments.sites import CommentedSites
from askance.sites.training.evaluation import Scores

_STRENGTHS = (0.1, 1, 10, 100)
_UNDECIDED = 0.2  # In log-odds. Such a comment abstains, as does one with no features.


class Opinion(NamedTuple):
    """Scores from classifiers that had not seen the site, so that a further one can weigh them."""

    seen: Scores  # For the training sites, by inner folds.
    unseen: Scores


def by_site(seen: Any, scam: NDArray[np.bool_], unseen: Any, folds: Folds) -> Opinion:
    """Log-odds from a row of features for each site, at the penalty that does best in `folds`."""
    trials = {
        strength: cross_val_predict(
            _logistic(C=strength), seen, scam, cv=folds, method="decision_function"
        )
        for strength in _STRENGTHS
    }
    best = min(trials, key=lambda each: log_loss(scam, expit(trials[each])))
    return Opinion(trials[best], _logistic(C=best).fit(seen, scam).decision_function(unseen))


def pooled(name: str, seen: CommentedSites, unseen: CommentedSites, folds: Folds) -> Opinion:
    """Each site is the mean of its comments. A root keeps one voice among many audible."""
    rows = [(sites.pooling @ sites.tables[name]).sqrt() for sites in (seen, unseen)]
    length = np.sqrt(rows[0].power(2).sum(axis=1).mean()) or 1  # So one range of penalties serves.
    return by_site(rows[0] / length, seen.examples.scam, rows[1] / length, folds)


def voting(name: str, seen: CommentedSites, unseen: CommentedSites, folds: Folds) -> Opinion:
    """Each comment is classified alone, and a site's score is the margin of their votes."""

    def margins(train: CommentedSites, voters: CommentedSites) -> Scores:
        # Unbalanced, every doubtful comment would vote with the kind that draws more comments.
        classifier = _logistic(class_weight="balanced")
        classifier.fit(train.tables[name], train.examples.scam[train.owners])
        table = voters.tables[name]
        log_odds = classifier.decision_function(table)
        votes = np.sign(log_odds) * (abs(log_odds) > _UNDECIDED) * (table.sum(axis=1) > 0)
        # One more abstention makes a lone vote count for less than a crowd's.
        return np.asarray(np.bincount(voters.owners, votes) / (np.bincount(voters.owners) + 1))

    scores = np.zeros(len(seen.examples.scam))
    for train, test in folds:
        scores[test] = margins(seen.take(train), seen.take(test))
    return Opinion(scores, margins(seen, unseen))


def _logistic(**settings: Any) -> Any:
    return LogisticRegression(solver="liblinear", tol=1e-2, intercept_scaling=3, **settings)
