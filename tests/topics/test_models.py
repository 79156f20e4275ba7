"""The contract that all three estimators keep."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from askance.errors import AskanceError
from askance.topics import LDA, AdaptiveLDA, LabeledLDA, load_model, save_model
from askance.topics.state import State
from tests.topics.planted import THEMES, planted, themes_found

TEXTS, LABELS = planted()
UNSEEN, UNSEEN_LABELS = planted(40, seed=1)


@pytest.fixture(params=[LDA(4), LabeledLDA(), AdaptiveLDA(4, seeds={"music": ["piano"]})], ids=repr)
def fresh(request):
    return clone(request.param)


@pytest.fixture
def model(fresh):
    return fresh.fit(TEXTS, LABELS)


def test_defaults_settle_on_the_planted_topics(model):
    assert sorted(themes_found(model).values()) == list(THEMES)
    assert model.settled_


def test_distributions_are_whole(model):
    for table in model.transform([*UNSEEN, ""]), model.components_:
        assert (table >= 0).all() and table.sum(axis=1) == pytest.approx(1, abs=1e-9)


def test_a_document_scores_the_same_alone_or_in_any_batch(model):
    texts, _ = planted(600, seed=2, purity=0.5)
    shares, order = model.transform(texts), np.random.default_rng(0).permutation(600)
    assert (model.set_params(threads=1).transform([texts[i] for i in order]) == shares[order]).all()
    assert (model.transform(texts[300:301]) == shares[300]).all()


def test_documents_without_evidence_keep_their_rows(model):
    texts = ["", "the and of", "xylophonist", None, "piano"]
    assert model.encode(texts).lengths.tolist() == [0, 0, 0, 0, 1]
    assert model.transform(texts)[0] == pytest.approx(model.alpha_ / model.alpha_.sum())


@pytest.mark.parametrize("as_counts", [False, True])
def test_works_in_a_pipeline(fresh, as_counts):
    if as_counts and isinstance(fresh, AdaptiveLDA):
        fresh.set_params(seeds=None)
    pipeline = make_pipeline(*[CountVectorizer()] * as_counts, fresh, LogisticRegression())
    assert cross_val_score(pipeline, TEXTS, LABELS, cv=2).min() > 0.95


def test_a_search_prefers_the_planted_number_of_topics():
    assert GridSearchCV(LDA(), {"n_topics": [1, 2, 4]}, cv=2).fit(TEXTS).best_params_ == {
        "n_topics": 4
    }


def test_every_use_before_fitting_names_the_missing_step(fresh, tmp_path):
    calls = {
        **dict.fromkeys(["transform", "encode", "perplexity", "score", "add"], (TEXTS,)),
        **dict.fromkeys(["predict", "predict_proba", "relabel"], (TEXTS,)),
        **dict.fromkeys(["label_shares", "likely_labels"], (np.ones((1, 4)),)),
        **dict.fromkeys(["train", "topics", "guide", "set_priors", "topic_distances"], ()),
        **dict.fromkeys(["over_time", "by_group"], ([],)),
        **dict.fromkeys(["get_feature_names_out", "summary"], ()),
        "rename": (0, "a"),
        "split": (0,),
        "merge": (0, 1),
        "follow_plan": ({},),
    }
    inherited = ("_", "fit", "partial_fit", "get_params", "get_metadata", "label_strength")
    names = [n for n in dir(type(fresh)) if not n.startswith((*inherited, "set_")) or n in calls]
    for name in names - fresh.get_params().keys():
        with pytest.raises(NotFittedError, match="Call fit first"):
            getattr(fresh, name)(*calls[name])
    with pytest.raises(AskanceError, match="Call fit first"):
        save_model(fresh, tmp_path / "model")


def test_a_saved_or_pickled_model_goes_on_as_the_original(model, tmp_path):
    save_model(model.rename(1, "one"), tmp_path / "model")
    copies = load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model))
    for each in (model, *copies):
        each.train(5)
    for copy in copies:
        assert type(copy) is type(model) and copy.topics() == model.topics()
        assert (copy.transform(UNSEEN) == model.transform(UNSEEN)).all()


def test_new_documents_and_words_keep_identities_and_names(model, tmp_path):
    before = themes_found(model)
    [music] = [id for id, theme in before.items() if theme == "music"]
    save_model(model.rename(music, "sound"), tmp_path / "model")
    model = load_model(tmp_path / "model").partial_fit(["piano violin chord banjo banjo"] * 5)
    assert themes_found(model) == before and model.topic_names_[music] == "sound"
    assert model.transform(["banjo"]).argmax() == music


def test_an_interrupted_fit_leaves_a_usable_model(fresh):
    def interrupt(progress):
        if progress.sweep == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fresh.fit(TEXTS, LABELS, on_sweep=interrupt)
    assert fresh.n_iter_ == 3 and not fresh.settled_
    assert fresh.transform(UNSEEN).sum() == pytest.approx(40)
    assert sorted(themes_found(fresh.train()).values()) == list(THEMES)


def test_scoring_during_a_fit_leaves_no_stale_weights(fresh):
    watched = clone(fresh)
    watched.fit(TEXTS, LABELS, on_sweep=lambda at: at.sweep == 1 and watched.transform(UNSEEN))
    assert (watched.transform(UNSEEN) == fresh.fit(TEXTS, LABELS).transform(UNSEEN)).all()


def test_stated_settings_are_held_fixed(fresh):
    fresh.set_params(alpha=0.3, beta=0.02, sweeps=123).fit(TEXTS, LABELS)
    assert (fresh.alpha_.tolist(), fresh.beta_, fresh.n_iter_) == ([0.3] * 4, 0.02, 123)


@pytest.mark.parametrize(
    "wrong",
    [{"alpha": 0}, {"alpha": [1, 2]}, {"beta": np.nan}, {"sweeps": 0}, {"threads": -2}],
    ids=str,
)
def test_a_wrong_setting_is_named(fresh, wrong):
    with pytest.raises(AskanceError, match=next(iter(wrong))):
        fresh.set_params(**wrong).fit(TEXTS, LABELS)


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ("one text", "list of texts"),
        (["", ""], "No words are left"),
        ([], "No words are left"),
        (np.array([[0.5, 1]]), "whole word counts"),
        (np.array([[2**30, 2**30, 5]]), "the limit is"),
        ([3, 4], "must be text"),
    ],
)
def test_unusable_documents_are_refused(documents, message):
    with pytest.raises(AskanceError, match=message):
        LDA(2).fit(documents)


def test_a_failed_refit_keeps_the_earlier_fit(model):
    words, shares = model.vocabulary_, model.transform(UNSEEN)
    with pytest.raises(AskanceError, match="No words"):
        model.fit(["", ""], LABELS[:2])
    with pytest.raises(ZeroDivisionError):
        model.fit(UNSEEN, UNSEEN_LABELS, on_sweep=lambda _: model.transform(UNSEEN).size / 0)
    assert model.vocabulary_ == words and (model.transform(UNSEEN) == shares).all()


def test_describing_the_topics_counts_the_words_once(model, monkeypatch):
    calls, count = [], State.word_counts
    monkeypatch.setattr(State, "word_counts", lambda state: calls.append(1) or count(state))
    assert model.topics() and len(calls) == 1
