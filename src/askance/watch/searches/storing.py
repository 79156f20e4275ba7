"""A search model as settings and arrays, and back."""

from dataclasses import asdict
from typing import Any

from numpy.typing import NDArray

from askance.files.models import Stored
from askance.watch.searches.calibration import Blend
from askance.watch.searches.categories import Categories
from askance.watch.searches.classifier import TextClassifier
from askance.watch.searches.evidence import Blends, Experts
from askance.watch.searches.meaning import Network
from askance.watch.searches.model import SearchModel
from askance.watch.searches.result_classifier import ResultClassifier
from askance.watch.searches.retrieval import EmbeddedIndex
from askance.watch.searches.voting import Relations, Voting


def stored(model: SearchModel) -> Stored:
    classifier, network, index, labels = model.experts_
    collection = model.collection_.stored() if model.collection_ else Stored({}, {})
    settings = {
        "categories": model.categories_,
        "taxonomy": model.taxonomy_,
        "embeddings": model.embeddings,
        "voting": asdict(model.voting) if model.voting else None,
        "collection": collection.settings,
        "index": (stored_index := index.stored()).settings,
    }
    parts = {
        "classifier": classifier.arrays(),
        "index": stored_index.arrays,
        "collection": collection.arrays,
        "electorate": model.result_classifier_._asdict(),  # Its name in model files.
        "network": network._asdict() if network else {},
        **{name: blend._asdict() for name, blend in model.blends_._asdict().items()},
    }
    arrays = {f"{part}/{name}": parts[part][name] for part in parts for name in parts[part]}
    return Stored(settings, {"labels": labels, **arrays})


def restored(stored: Stored, *, offline: bool) -> SearchModel:
    def part(name: str) -> dict[str, NDArray[Any]]:
        paths = (path for path in arrays if path.startswith(f"{name}/"))
        return {path.partition("/")[2]: arrays[path] for path in paths}

    settings, arrays = stored
    model = SearchModel(embeddings=settings["embeddings"], offline=offline)
    model.categories_, model.taxonomy_ = settings["categories"], settings["taxonomy"]
    model.names_ = Categories(model.categories_, model.taxonomy_)
    model.experts_ = Experts(
        TextClassifier().restore(part("classifier")),
        Network(**part("network")) if model.embeddings else None,
        EmbeddedIndex.restore(Stored(settings["index"], part("index"))),
        arrays["labels"],
    )
    model.blends_ = Blends(*(Blend(**part(name)) for name in Blends._fields))
    model.voting = Voting(**settings["voting"]) if settings["voting"] else None
    model.result_classifier_ = ResultClassifier(**part("electorate"))
    model.relations_ = Relations.of(
        model.categories_, model.taxonomy_, model.result_classifier_.related
    )
    collection = Stored(settings["collection"], part("collection"))
    model.collection_ = EmbeddedIndex.restore(collection) if collection.settings else None
    return model
