"""Every public estimator works with scikit-learn's tools, on made-up texts."""

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from askance import sift, topics, watch
from askance.errors import AskanceError
from tests.sift.test_detectors import made_up

TEXTS, FORUMS = made_up(count=24)
LABELS = (FORUMS == "security").astype(int)
ESTIMATORS = [
    topics.LDA(3),
    topics.LabeledLDA(),
    topics.AdaptiveLDA(),
    sift.Detector(),
    sift.PaperDetector(3, min_words=5, trees=10),
    watch.SearchModel(offline=True),
    watch.AssignmentModel(areas=[]),
]


class Unreadable:
    def __str__(self):
        raise ValueError("This is no text.")


def test_no_public_estimator_is_left_out():
    public = {getattr(part, name) for part in (sift, topics, watch) for name in part.__all__}
    estimators = {each for each in public if hasattr(each, "fit")}
    bases = {base for each in estimators for base in each.__mro__[1:]}
    assert estimators - bases == set(map(type, ESTIMATORS))


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_the_contract(estimator):
    model = clone(estimator)
    assert model.get_params() == estimator.get_params()
    for name in model.get_params():
        assert clone(model).set_params(**{name: "other"}).get_params()[name] == "other"
    with pytest.raises((AskanceError, ValueError), match="misspelt"):
        model.set_params(misspelt=1)

    pipeline = make_pipeline(FunctionTransformer(np.array), model)
    assert np.isfinite(cross_val_score(pipeline, TEXTS, LABELS, cv=2, error_score="raise")).all()
    assert is_classifier(model) == (type(model) is not topics.LDA)
    if is_classifier(model):
        predicted = pipeline.fit(TEXTS, LABELS).predict(TEXTS)
        assert sorted(pipeline.classes_) == [0, 1]
        assert predicted[[0, -1]].tolist() == [1, 0]
        if hasattr(model, "predict_proba"):
            chances = pipeline.predict_proba(TEXTS)
            assert np.allclose(chances.sum(axis=1), 1)
            assert np.array_equal(model.classes_[chances.argmax(axis=1)], predicted)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
@pytest.mark.filterwarnings("ignore::askance.errors.AskanceWarning")
def test_a_failed_refit_keeps_the_earlier_fit(estimator):
    model = clone(estimator).fit(TEXTS, LABELS)
    answer = model.transform if hasattr(model, "transform") else model.predict
    answers, earlier = answer(TEXTS), dict(vars(model))
    for texts, labels in [([*TEXTS[:-1], Unreadable()], 1 - LABELS), ([], [])]:
        with pytest.raises((AskanceError, AttributeError, TypeError, ValueError)):
            model.fit(texts, labels)
        assert all(getattr(model, name) is value for name, value in earlier.items())
        assert np.array_equal(answer(TEXTS), answers)


def test_plain_labels_are_one_subject():
    named = sift.Detector().fit(TEXTS, {"security": LABELS})
    plain = sift.Detector().fit(TEXTS, list(LABELS))
    assert np.array_equal(plain.predict_proba(TEXTS)[:, 1:], named.scores(TEXTS))
    with pytest.raises(AskanceError, match="several subjects"):
        sift.Detector().fit(TEXTS, {"a": LABELS, "b": 1 - LABELS}).predict(TEXTS)
