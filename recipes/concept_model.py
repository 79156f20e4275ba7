"""Rebuilds the fast concept model. Give the folder of data, and the file to write.

docs/check/model-card.md describes the data.
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from askance.concepts import save_model
from askance.concepts.learning.fitting import fit_concepts
from askance.concepts.model import ConceptModel
from askance.concepts.phrases.lexicon import BUILT_IN, read_lexicon
from askance.files.documents import Document, open_documents

# How many comments to draw from each source.
UNLABELLED = {
    "trustpilot_reviews": 9_000,
    "scamalert_sg_stories": 1_000,
    "bbb_employment_reports": 400,
    "cryptoscamdb_notes": 300,
}
FEWEST_LABELS = 20  # A concept with fewer is left to its phrases.
SUREST_CHARGE = 0.5  # A false accusation costs more than a missed one.


def build_default_model(data: Path) -> ConceptModel:
    labelled = _documents(data, "concept_labelled")
    texts, labels = [d.text for d in labelled], [d.row.cells.get("concepts", []) for d in labelled]
    return fit_default(texts, labels, unlabelled_comments(data))


def fit_default(
    texts: Sequence[str],
    labels: Sequence[list[str]],
    unlabelled: Sequence[str],
) -> ConceptModel:
    model, loop, _ = fit_concepts(
        [*texts, *unlabelled],
        [*labels, *[None] * len(unlabelled)],
        [read_lexicon(BUILT_IN)],
        claims=True,
    )
    is_charge = np.array([concept.weight > 0 for concept in model.concepts.values()])
    thresholds = np.maximum(model.scorer.thresholds, SUREST_CHARGE * is_charge, dtype=np.float32)
    thresholds[loop.last.known.truth.sum(axis=0) < FEWEST_LABELS] = np.inf
    # Vouching is said in so many words, and learned weights would take all praise for it.
    thresholds[list(model.concepts).index("vouches")] = np.inf
    scorer = replace(model.scorer, thresholds=thresholds)
    # In this data only victims speak of jobs and investments, so words alone must not accuse.
    return replace(model, scorer=scorer, decisive=set(model.concepts), cautious=True)


def unlabelled_comments(data: Path) -> list[str]:
    return [
        text
        for name, count in UNLABELLED.items()
        for text in random.Random(0).sample(sorted({d.text for d in _documents(data, name)}), count)
    ]


def _documents(data: Path, name: str) -> list[Document]:
    with open_documents(next(data.glob(f"*/{name}.*"), data / name)) as (_, documents):
        return list(documents)


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    save_model(build_default_model(data), out)
