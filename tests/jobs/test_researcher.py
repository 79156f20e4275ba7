"""A researcher uses the estimators from Python, with scikit-learn, on made-up posts."""

import json

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from askance import sift, topics
from tests.newcomer import askance, fresh_start
from tests.sift.planted_forums import planted

POSTS = [post for post in planted(each=20) if post.forum in ("NetSec", "cooking", "movies")]
TEXTS, FORUMS = [post.text for post in POSTS], [post.forum for post in POSTS]
NEW = ["A botnet stole the password", "Roast the garlic in butter", "The actor in the sequel"]
THEIR_FORUMS = ["NetSec", "cooking", "movies"]


def test_topics_feed_a_classifier_in_a_grid_search():
    pipeline = make_pipeline(topics.LDA(), LogisticRegression())
    search = GridSearchCV(pipeline, {"lda__n_topics": [1, 3]}, cv=2).fit(TEXTS, FORUMS)
    assert search.best_params_ == {"lda__n_topics": 3}
    assert list(search.predict(NEW)) == THEIR_FORUMS


def test_labelled_models_are_cross_validated_as_classifiers():
    """The posts are grouped by forum, and the forums are not in sorted order."""
    forums = [forum.lower() for forum in FORUMS]
    is_other = [int(forum != "cooking") for forum in forums]
    for model in (topics.LabeledLDA(), topics.AdaptiveLDA()):
        assert all(cross_val_score(model, TEXTS, forums, cv=3, scoring="accuracy") == 1)
        assert all(cross_val_score(model, TEXTS, forums, cv=2, scoring="roc_auc_ovr") == 1)
        assert all(cross_val_score(model, TEXTS, is_other, cv=2, scoring="roc_auc") == 1)


def test_models_saved_in_python_give_the_same_answers_as_commands(knowledge, tmp_path):
    lda = topics.LDA(3).fit(TEXTS)
    detector = sift.Detector().fit(TEXTS, {"security": [forum == "NetSec" for forum in FORUMS]})

    def printed(line, field):
        done = askance(f"{line} - --json", "\n".join(json.dumps({"text": text}) for text in NEW))
        return [json.loads(row)[field] for row in done.stdout.splitlines()]

    with fresh_start(tmp_path):
        topics.save_model(lda, "topics.model")
        sift.save_model(detector, "security.model")
        shares = printed("topics apply topics.model", "topics")
        matches = printed("sift run security.model --all", "match")
    np.testing.assert_allclose(shares, lda.transform(NEW), atol=1e-3)
    assert matches == detector.matches(detector.scores(NEW))[:, 0].tolist() == [True, False, False]
