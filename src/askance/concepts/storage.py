"""Concept models in model files."""

from dataclasses import fields
from pathlib import Path

import numpy as np

from askance.concepts.embeddings import Embedder
from askance.concepts.model import ConceptModel
from askance.concepts.phrases.lexicon import BUILT_IN, Lexicon, read_lexicon
from askance.concepts.scoring import Scorer
from askance.concepts.terms import TermTable
from askance.errors import AskanceError
from askance.files import models

FAST = Path(__file__).with_name("fast.model")
_KIND = "concept"
_ARRAYS = [field.name for field in fields(Scorer) if field.name != "table"]


def save_model(model: ConceptModel, path: str | Path) -> None:
    """The file holds the concepts' phrases and weights, and none of the documents."""
    settings = {
        "lexicons": [[lists, concepts] for _, lists, concepts in model.lexicons],
        "claims": model.claims,
        "exclusive": model.exclusive,
        "cautious": model.cautious,
        "decisive": sorted(model.decisive),
        "embeddings": model.embedder and model.embedder.source,
    }
    arrays = {name: getattr(model.scorer, name) for name in _ARRAYS} | vars(model.scorer.table)
    arrays["term_weights"] = arrays["term_weights"].astype(np.float16)
    models.save_model(Path(path), _KIND, models.Stored(settings, arrays))


def load_model(
    path: str | Path | None = None, *, embeddings: str | Path | None = None, offline: bool = False
) -> ConceptModel:
    """By default, the fast model. `embeddings` is the new place of a model's embeddings."""
    settings, arrays = models.load_model(Path(path or FAST), _KIND)
    try:
        source = settings["embeddings"] and str(embeddings or settings["embeddings"])
        lexicons = [Lexicon(str(path), *tables) for tables in settings["lexicons"]]
        model = ConceptModel(
            lexicons if path else [read_lexicon(BUILT_IN)],
            Scorer(
                TermTable(arrays["keys"], arrays["rarity"]),
                *(arrays[name].astype(np.float32) for name in _ARRAYS),
            ),
            settings["claims"],
            settings["exclusive"],
            settings["decisive"],
            Embedder(source, offline=offline) if source else None,
            settings["cautious"],
        )
        model.read("Whatever does not fit together shows here.")
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise AskanceError(f"The model {path} is damaged, or its embeddings differ.") from error
    return model
