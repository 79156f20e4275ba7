"""What the sift detector is compared with. Each scores texts as it does, for one subject."""

import re
import tempfile
from pathlib import Path

import fasttext
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from askance.text import tokens
from askance.text.rules import TextRules


class TfIdf:
    def fit(self, texts, labels, forums=None):
        texts, labels = _labelled(texts, labels)
        self.pipeline = make_pipeline(
            TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english"),
            LogisticRegression(C=10, class_weight="balanced", max_iter=500),
        ).fit(texts, labels)
        return self

    def scores(self, texts):
        return self.pipeline.predict_proba(texts)[:, 1:]


class FastText:
    """On one thread. It cannot weigh its classes, so the smaller is repeated."""

    def fit(self, texts, labels, forums=None):
        texts, labels = _labelled(texts, labels)
        most = np.bincount(labels).max()
        rows = np.concatenate([np.resize(np.flatnonzero(labels == side), most) for side in (0, 1)])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            with path.open("w", encoding="utf-8") as file:
                for row in np.random.default_rng(0).permutation(rows):
                    print(f"__label__{labels[row]}", _tokenised(texts[row]), file=file)
            self.model = fasttext.train_supervised(str(path), thread=1, verbose=0)
        return self

    def scores(self, texts):
        labels, chances = self.model.predict([_tokenised(text) for text in texts])
        best = np.array(chances)
        return np.where(np.array(labels) == "__label__1", best, 1 - best)

    def untokenised(self, texts):
        """The least that it can do: no lower case and no punctuation split off. For timing."""
        return self.model.predict([text.replace("\n", " ") for text in texts])


class Keywords:
    """Matches a text with any of the words, in any inflection."""

    def __init__(self, words):
        self.stems = set(TextRules().stems(tokens.split(words))) - {None}

    def scores(self, texts):
        stems = map(TextRules().stems, map(tokens.split, texts))
        return np.array([[float(not self.stems.isdisjoint(found))] for found in stems])


def _labelled(texts, labels):
    [labels] = labels.values()
    return [texts[row] for row in np.flatnonzero(labels >= 0)], labels[labels >= 0]


def _tokenised(text):
    return " ".join(re.findall(r"\w+", text.lower()))
