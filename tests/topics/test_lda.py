import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, vstack

import askance
from askance.errors import AskanceError
from askance.topics import LDA, training
from askance.topics.quality import coherence
from askance.topics.sampling.sampler import Plan
from tests.topics.planted import THEMES, planted, themes_found

ALPHA = np.array([0.6, 0.3, 0.15, 0.1, 0.05])


def generated(documents, seed=0):
    """Counts drawn from the model itself, and its topics."""
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet(np.full(500, 0.05), len(ALPHA))
    return rng.multinomial(100, rng.dirichlet(ALPHA, documents) @ topics), topics


@pytest.mark.parametrize(("documents", "plan"), [(450, (1, 1)), (4_500, (4, 32))])
def test_recovers_topics_and_priors(documents, plan):
    counts, topics = generated(documents)
    model = LDA(5).fit(counts)
    assert Plan.suited_to(model.state_.corpus, model.state_.priors) == ("dense", *plan)
    errors = abs(topics[:, None] - model.components_).sum(axis=2) / 2
    planted_order, order = linear_sum_assignment(errors)
    assert errors[planted_order, order].max() < 0.12
    assert model.alpha_[order] == pytest.approx(ALPHA, rel=0.25)
    assert model.beta_ == pytest.approx(0.05, rel=0.25)


@pytest.mark.parametrize("seed", range(8))
def test_no_seed_freezes_with_two_themes_in_one_topic(seed):
    found = themes_found(LDA(4, random_state=seed).fit(planted(length=10)[0]))
    assert set(found.values()) == set(THEMES)


def test_many_topics_take_the_sparse_path_and_predict_as_well():
    counts, _ = generated(900)
    model = LDA(400, sweeps=200).fit(counts[:800])
    assert Plan.suited_to(model.state_.corpus, model.state_.priors).kernel == "sparse"
    one, five = (LDA(k).fit(counts[:800]).perplexity(counts[800:]) for k in (1, 5))
    assert model.perplexity(counts[800:]) < (one + five) / 2


def test_perplexity_of_evenly_used_words_is_their_number():
    assert LDA(1).fit(np.full((3, 40), 5)).perplexity(np.ones((2, 40))) == pytest.approx(40)


def test_inference_matches_the_planted_mixture():
    counts, topics = generated(450)
    model = LDA(5).fit(counts)
    order = (topics @ model.components_.T).argmax(axis=1)
    mixture = np.array([0.5, 0, 0.3, 0.2, 0])
    document = np.random.default_rng(1).multinomial(3_000, mixture @ topics)
    assert model.transform(document[None])[0, order] == pytest.approx(mixture, abs=0.03)


def test_a_tiny_corpus_leaves_no_topic_empty():
    texts = ["parcel lost", "refund never came", "rude courier", "lovely pots", "fake shop"]
    assert all(topic.words for topic in LDA(3).fit(texts).topics())


def test_a_run_cut_short_has_not_settled():
    assert not LDA(4, sweeps=5).fit(planted()[0]).settled_


def test_too_large_a_model_is_refused_at_once():
    with pytest.raises(AskanceError, match="from 1 to 10,000 topics"):
        LDA(10**9).fit(["piano"])
    with pytest.raises(AskanceError, match="Use fewer topics"):
        LDA(10_000).fit(csr_array(([1], ([0], [200_000]))))


def test_coherence_of_a_case_worked_on_paper():
    reference = csr_array([[1, 1, 0, 0], [2, 1, 0, 0], [1, 0, 0, 0], [0, 0, 3, 0]])
    # Words 0 and 1: log((2/4) / (3/4 * 2/4)) / -log(2/4). Word 2 meets neither.
    together = np.log2(4 / 3)
    expected = [pytest.approx(together), pytest.approx((together - 2) / 3), None]
    for documents in reference, vstack([reference, reference]):
        assert coherence([[0, 1], [0, 1, 2], [0, 3]], documents) == expected


_FINGERPRINT = """
import hashlib, sys, numpy as np
from askance.topics import LDA, LabeledLDA
rng = np.random.default_rng(0)
counts, threads = rng.poisson(0.5, (2_000, 500)), int(sys.argv[1])
labels = rng.integers(40, size=(2_000, 2)).tolist()
for model in LDA(10), LDA(400), LabeledLDA():
    model.set_params(sweeps=12, threads=threads, random_state=int(sys.argv[2])).fit(counts, labels)
    print(hashlib.sha256(model.state_.assignments.tobytes() + model.alpha_.tobytes()).hexdigest())
"""


def test_one_seed_gives_one_result_on_any_number_of_threads():
    one, two, eight, reseeded = (
        subprocess.check_output([sys.executable, "-c", _FINGERPRINT, *arguments]).split()
        for arguments in ["10", "20", "80", "21"]
    )
    assert one == two == eight
    assert len({*one, *reseeded}) == 6


@pytest.mark.parametrize("has_home", [True, False])
def test_kernels_work_where_the_install_cannot_be_written_to(tmp_path, has_home):
    package = tmp_path / "site" / "askance"
    shutil.copytree(
        Path(askance.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    # Permissions do not stop root, but a file where a folder must go stops anyone.
    for folder in [each.parent for each in package.rglob("__init__.py")]:
        (folder / "__pycache__").touch()
    (nowhere := tmp_path / "file").touch()
    env = {"PATH": os.environ["PATH"], "PYTHONPATH": package.parent, "HOME": nowhere}
    env |= {"ASKANCE_HOME": tmp_path / "home"} if has_home else {}
    program = """
from askance.topics import LDA, sampling
print(sampling.__file__, LDA(2, sweeps=2).fit(["piano cello"]).n_iter_)
print(len(sampling.dense.sample_block.stats.cache_hits))
"""
    for hits in ["0", "1"][: 1 + has_home]:
        printed = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
        assert printed.split() == [str(package / "topics/sampling/__init__.py"), "2", hits]


def test_a_large_corpus_settles_with_alpha_back_at_its_best(monkeypatch):
    counts, _ = generated(450)
    usual = LDA(5).fit(counts)
    monkeypatch.setattr(training, "_BRISK_FROM", 1000)
    brisk = LDA(5).fit(counts)
    assert brisk.settled_ and brisk.state_.history[0][0] == 5
    assert sorted(brisk.alpha_) == pytest.approx(sorted(usual.alpha_), rel=0.25)
    assert brisk.log_likelihood_ == pytest.approx(usual.log_likelihood_, abs=0.02)


def test_a_large_corpus_keeps_a_beta_that_is_given(monkeypatch):
    monkeypatch.setattr(training, "_BRISK_FROM", 1000)
    model = LDA(5, beta=0.05).fit(generated(450)[0])
    assert model.state_.history[0][0] == 5 and model.beta_ == 0.05
