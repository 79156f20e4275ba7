"""Topic models in model files."""

import json
from collections.abc import Collection, Mapping, Set
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from askance.errors import AskanceError
from askance.files import models
from askance.text.corpus import Corpus
from askance.text.rules import TextRules
from askance.text.vocabulary import Vocabulary
from askance.topics.base import TopicModel
from askance.topics.guided import AdaptiveLDA, LabeledLDA
from askance.topics.inputs import CorpusReader
from askance.topics.lda import LDA
from askance.topics.priors import Priors
from askance.topics.sampling.tables import weights_of
from askance.topics.state import State

_KIND = "topic"
_CLASSES = {cls.__name__: cls for cls in (LDA, LabeledLDA, AdaptiveLDA)}
_PRIOR_ARRAYS = [field.name for field in fields(Priors) if field.name != "beta"]
_WORD_LISTS = ["terms", "words", "too_common"]
_PLAIN_STATE = ["seed", "ids", "next_id", "multi_label", "sweeps", "settled"]


def save_model(model: TopicModel, path: str | Path) -> None:
    """The file holds each training document's words and first lines, as training further needs."""
    models.save_model(Path(path), _KIND, to_stored(model))


def load_model(path: str | Path) -> TopicModel:
    stored = models.load_model(Path(path), _KIND)
    try:
        return from_stored(stored)
    except (AskanceError, IndexError, KeyError, TypeError, ValueError) as error:
        raise AskanceError(f"The model {path} is damaged: {error}.") from error


def to_stored(model: TopicModel) -> models.Stored:
    state, reader = model._fitted(), model.reader_
    # The threads belong to the machine, and leaving them out keeps the file the same on any.
    parameters = model.get_params() | {
        "text_rules": None,
        "threads": None,
        "random_state": state.seed,
    }
    del parameters["id2word"]  # The reader has the words.
    settings = {
        "class": type(model).__name__,
        "parameters": _to_json(parameters),
        "text_rules": _to_json(asdict(reader.rules)),
        "stop_words": sorted(reader.rules.stopped),
        "numbered_words": reader.numbered_words,
        "beta": state.priors.beta,
        "names": _to_json(state.names),
        "label_topics": _to_json(state.label_topics),
        "history": state.history,
        **{name: getattr(state, name) for name in _PLAIN_STATE},
    }
    texts = {"ids": reader.ids, "excerpts": reader.excerpts}
    if reader.vocabulary is not None:
        texts |= {name: getattr(reader.vocabulary, name) for name in _WORD_LISTS}
    if reader.names:
        texts["names"] = reader.names
    arrays = {
        "tokens": state.corpus.words,
        "offsets": state.corpus.offsets,
        "assignments": state.assignments,
        "texts": np.frombuffer(json.dumps(texts, default=str).encode(), np.uint8),
        **{name: getattr(state.priors, name) for name in _PRIOR_ARRAYS},
    }
    return models.Stored(settings, arrays)


def from_stored(stored: models.Stored) -> TopicModel:
    settings, arrays = stored
    rules = TextRules(**_from_json(settings["text_rules"]) | {"stop_words": settings["stop_words"]})
    model: TopicModel = _CLASSES[settings["class"]](
        **_from_json(settings["parameters"]) | {"text_rules": rules}
    )
    texts = json.loads(arrays["texts"].tobytes())
    vocabulary = (
        Vocabulary(rules, *(texts[name] for name in _WORD_LISTS)) if "terms" in texts else None
    )
    model.reader_ = CorpusReader(
        rules,
        vocabulary,
        settings["numbered_words"],
        texts["ids"],
        texts["excerpts"],
        texts.get("names", []),
    )
    model.state_ = State(
        Corpus(arrays["tokens"], arrays["offsets"]),
        arrays["assignments"],
        Priors(beta=settings["beta"], **{name: arrays[name] for name in _PRIOR_ARRAYS}),
        names=_from_json(settings["names"]),
        label_topics=_from_json(settings["label_topics"]),
        history=[(sweep, score) for sweep, score in settings["history"]],
        **{name: settings[name] for name in _PLAIN_STATE},
    )
    _check_bounds(model.state_, len(model.reader_.words))
    return model


def _check_bounds(state: State, words: int) -> None:
    """Kernels trust their indices, so a file that is wrong must not reach them."""
    corpus, priors, topics = state.corpus, state.priors, len(state.ids)
    tables = priors.document_table, priors.confidence, priors.word_table

    def within(values: Any, dtype: type, length: int, low: int, high: int) -> bool:
        fits = values.dtype == dtype and values.shape == (length,)
        return bool(fits and values.min(initial=low) >= low and values.max(initial=low) < high)

    falls = np.flatnonzero(corpus.words[1:] < corpus.words[:-1]) + 1
    if not (
        within(corpus.words, np.int32, corpus.offsets[-1], 0, words)
        and within(corpus.lengths, np.int64, len(corpus), 0, 2**31)
        and corpus.offsets[0] == 0
        and np.isin(falls, corpus.offsets).all()
        and within(state.assignments, np.int16, len(corpus.words), -2, topics)
        and within(priors.document_rows, np.int32, len(corpus), 0, len(priors.document_table))
        and within(priors.word_rows, np.int32, words, 0, len(priors.word_table))
        and priors.confidence.shape == priors.document_table.shape
        and all(table.shape[1:] == (topics,) == priors.alpha.shape for table in tables)
        and all(np.isfinite(table).all() and (table >= 0).all() for table in weights_of(priors))
    ):
        raise AskanceError("its arrays do not fit together")


def _to_json(value: Any) -> Any:
    """Mappings become lists of pairs, since JSON would turn a key of 3 into "3"."""
    if isinstance(value, Mapping):
        return {"pairs": [[_to_json(key), _to_json(item)] for key, item in value.items()]}
    if isinstance(value, Collection) and not isinstance(value, str):
        return [_to_json(item) for item in (sorted(value) if isinstance(value, Set) else value)]
    return value.item() if isinstance(value, np.generic) else value


def _from_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _from_json(item) for key, item in value["pairs"]}
    return value
