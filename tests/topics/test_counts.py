"""Made-up documents, as scikit-learn, pandas and gensim hold them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from gensim.corpora import Dictionary, MmCorpus
from sklearn import config_context
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import askance
from askance.errors import AskanceError
from askance.topics import LDA, AdaptiveLDA, LabeledLDA, load_model, save_model
from tests.topics.planted import THEMES, planted, themes_found

TEXTS, LABELS = planted()
DICTIONARY = Dictionary(map(str.split, TEXTS))
BAGS = [[], *(DICTIONARY.doc2bow(text.split()) for text in TEXTS)]


def has_the_themes(model):
    return set(themes_found(model).values()) == set(THEMES)


def test_a_pipeline_gives_its_words(tmp_path):
    steps = FunctionTransformer(list), CountVectorizer(), SelectKBest(chi2, k=46), LDA(4)
    assert has_the_themes(make_pipeline(*steps).fit(TEXTS, LABELS)[-1])
    cached = make_pipeline(CountVectorizer(), LDA(4), "passthrough", memory=str(tmp_path))
    assert has_the_themes(cached.fit(TEXTS)[1])
    search = GridSearchCV(make_pipeline(CountVectorizer(), LDA()), {"lda__n_topics": [4]}, cv=2)
    save_model(search.fit(TEXTS).best_estimator_[-1], tmp_path / "model")
    assert has_the_themes(load_model(tmp_path / "model"))


def test_guidance_names_the_words_of_a_pipeline():
    model = AdaptiveLDA(4, seeds={"sea": ["boat", "anchor"]})
    make_pipeline(CountVectorizer(), model).fit(TEXTS)
    assert themes_found(model)[model.state_.id_of("sea")] == "harbour"


def test_a_frame_of_counts_gives_its_headings():
    vectorizer = CountVectorizer().fit(TEXTS)
    counts = vectorizer.transform(TEXTS).toarray()
    frame = pd.DataFrame(counts, columns=vectorizer.get_feature_names_out())
    model = LabeledLDA().set_output(transform="pandas").fit(frame, LABELS)
    assert has_the_themes(model) and model.predict(frame).tolist() == LABELS
    assert list(model.transform(frame).columns) == list(THEMES)
    with pytest.raises(AskanceError, match="word 0 is 'anchor'"):
        model.transform(frame.iloc[:, ::-1])
    assert has_the_themes(LDA(4, id2word=vectorizer.vocabulary_).fit(counts))
    with pytest.raises(AskanceError, match="2 words are named"):
        LDA(4, id2word=["a", "b"]).fit(counts)


def test_frames_come_out_wherever_scikit_learn_asks_for_them():
    texts = pd.Series(TEXTS, range(100, 300))
    pipeline = clone(make_pipeline(LDA(2, sweeps=2)).set_output(transform="pandas"))
    assert pipeline.fit_transform(texts).index.equals(texts.index)
    with config_context(transform_output="pandas", enable_metadata_routing=True):
        shares = make_pipeline(LDA(2, sweeps=2)).fit_transform(iter(TEXTS))
    assert (len(shares), list(shares)) == (200, ["topic 0", "topic 1"])


def test_fitting_imports_none_of_the_slow_libraries():
    program = (
        "import sys, askance; askance.fit_topics(['tea pot', 'tea cup'], 2, sweeps=1).summary()\n"
        "assert not {'sklearn', 'pandas', 'matplotlib'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_gensim_corpus_in_any_form(tmp_path):
    MmCorpus.serialize(str(tmp_path / "corpus"), BAGS)
    model = LDA(4, id2word=DICTIONARY).fit(BAGS)
    assert has_the_themes(model)
    for corpus in (MmCorpus(str(tmp_path / "corpus")), iter(BAGS), pd.Series(BAGS)):
        assert np.array_equal(clone(model).fit(corpus).components_, model.components_)
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert loaded.vocabulary_ == [DICTIONARY[n] for n in range(len(DICTIONARY))]
    assert np.array_equal(loaded.transform([[*BAGS[1], (999, 2)]]), model.transform(BAGS[1:2]))
    assert loaded.transform([[]]).shape == (1, 4)


@pytest.mark.parametrize(
    "bags", [[[(0, 0.5)]], [[(-1, 1)]], [[(2**30, 1)]], [[(0, 1)], "text"], [[("a", 1)]]]
)
def test_bags_that_are_not_counts_are_refused(bags):
    with pytest.raises(AskanceError):
        LDA(2).fit(bags)


def test_a_frame_is_read_as_its_file_is(tmp_path):
    frame = pd.DataFrame({"Review Text": [None, *TEXTS], "Theme": [None, *LABELS]}, dtype="string")
    frame.index = frame.index.map("row {}".format)
    frame.to_csv(tmp_path / "table.csv", index_label="id")
    one, other = (
        askance.fit_topics(table, text="Review Text", label="Theme")
        for table in (frame, tmp_path / "table.csv")
    )
    assert one.topics() == other.topics() and has_the_themes(one)
    assert has_the_themes(LabeledLDA().fit(frame["Review Text"], frame["Theme"]))
    with pytest.raises(AskanceError, match="Its columns are 'review_text', 'theme'"):
        askance.fit_topics(frame)


def test_a_failed_partial_fit_adds_nothing():
    model = LDA(4, sweeps=5).fit(TEXTS)
    with pytest.raises(AskanceError, match="sweeps"):
        model.set_params(sweeps=0).partial_fit(["new words"])
    assert len(model.state_.corpus) == len(TEXTS) and "new" not in model.vocabulary_
