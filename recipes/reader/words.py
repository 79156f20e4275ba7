"""A linear model of words and phrases. It errs otherwise than the teacher, so the two do better."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from askance.concepts.model import Reading
from recipes.reader.examples import PHRASES

FEWEST = 10  # Examples of a concept. With fewer, its phrases decide.


def chances_by_words(examples, texts):
    """By text and concept."""
    said = [example.text for example in examples] + texts
    terms = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True).fit_transform(said)
    hints = Reading(said, PHRASES, claims=True).hints
    features, known = sparse.hstack([terms, 0.3 * hints], format="csr"), len(examples)
    truth = np.array([example.targets[:-1, 0] for example in examples])
    chances = hints[known:] * 0.9
    for column in np.flatnonzero(truth.sum(0) >= FEWEST):
        model = LogisticRegression(C=8, class_weight="balanced", solver="liblinear", random_state=0)
        model.fit(features[:known], truth[:, column])
        chances[:, column] = model.predict_proba(features[known:])[:, 1]
    return chances
