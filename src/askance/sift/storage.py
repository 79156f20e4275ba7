"""Detectors in model files."""

import re
from itertools import count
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


def family_of(path: str | Path) -> str:
    """What `name.model` and `name-2.model` share."""
    return re.sub(r"(-[0-9]{1,2})?\.model\Z", "", str(path))


def unused_path(name: str | Path) -> Path:
    """For a new detector: `name.model`, or else `name-2.model` and so on."""
    stem = family_of(name)
    paths = (
        Path(f"{stem}-{number}.model" if number > 1 else f"{stem}.model") for number in count(1)
    )
    return next(path for path in paths if not path.exists())


def load_model(path: str | Path) -> BaseDetector:
    stored = models.load_model(Path(path), _KIND)
    try:
        model = _CLASSES[stored.settings["class"]]()
        vars(model).update(stored.settings["parameters"])
        model.subjects_, model.forums_ = stored.settings["subjects"], stored.settings["forums"]
        model.restore(stored)
    except (AskanceError, AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise AskanceError(f"The model {path} is damaged: {error}.") from error
    return model
