"""Detectors in model files."""

from pathlib import Path

from askance.errors import AskanceError
from askance.files import models
from askance.sift.base import BaseDetector
from askance.sift.detector import Detector
from askance.sift.paper import PaperDetector

_KIND = "sift"
_CLASSES = {cls.__name__: cls for cls in (Detector, PaperDetector)}


def save_model(model: BaseDetector, path: str | Path) -> None:
    own, arrays = model.to_stored()
    settings = {
        "class": type(model).__name__,
        "parameters": {name: value for name, value in vars(model).items() if name[-1] != "_"},
        "subjects": model.subjects_,
        "forums": model.forums_,
    }
    models.save_model(Path(path), _KIND, models.Stored({**settings, **own}, arrays))


def load_model(path: str | Path) -> BaseDetector:
    stored = models.load_model(Path(path), _KIND)
    try:
        model = _CLASSES[stored.settings["class"]]()
        vars(model).update(stored.settings["parameters"])
        model.subjects_, model.forums_ = stored.settings["subjects"], stored.settings["forums"]
        model.restore(stored)
    except (AskanceError, IndexError, KeyError, TypeError, ValueError) as error:
        raise AskanceError(f"The model {path} is damaged: {error}.") from error
    return model
