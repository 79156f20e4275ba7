"""Learning the default detector's weights from noisy labels."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from askance.sift.lexicon import Lexicon, split
from askance.text.rules import TextRules


def lexicon_of(texts: Sequence[str]) -> Lexicon:
    words = sorted(Counter(word for text in texts for word in split(text)))
    stems = {w: s for w, s in zip(words, TextRules().stems(words), strict=True) if s}
    return Lexicon(list(stems), np.unique(list(stems.values()), return_inverse=True)[1])


def marks(lexicon: Lexicon, texts: Sequence[str]) -> csr_array:
    """Which terms each text has."""
    found = lexicon.find(texts)
    shape = len(texts), lexicon.term_count
    return csr_array(
        (np.ones(len(found.terms)), found.terms, found.offsets.astype(np.int32)), shape
    )


def learn(marks, table):
    idf = np.log((1 + marks.shape[0]) / (1 + marks.sum(0))) + 1
    rows = normalize(marks.multiply(idf).tocsr())
    fits = [
        LogisticRegression(C=10, class_weight="balanced").fit(rows[row >= 0], row[row >= 0])
        for row in table
    ]
    return (
        np.array([f.coef_[0] * idf for f in fits]),
        idf**2,
        np.array([f.intercept_[0] for f in fits]),
    )
