"""Watch's models in model files."""

from pathlib import Path
from typing import TYPE_CHECKING

from askance.errors import AskanceError
from askance.files import models
from askance.watch.searches import storing
from askance.watch.searches.model import SearchModel

if TYPE_CHECKING:
    from askance.watch.documents.model import AssignmentModel

_KIND = "watch"


def save_model(model: "SearchModel | AssignmentModel", path: str | Path) -> None:
    settings, arrays = storing.stored(model) if isinstance(model, SearchModel) else model.stored()
    header = {"class": type(model).__name__, "model": settings}
    models.save_model(Path(path), _KIND, models.Stored(header, arrays))


def load_model(path: str | Path, *, offline: bool = False) -> "SearchModel | AssignmentModel":
    """With `offline`, a model's embeddings are never downloaded."""
    header, arrays = models.load_model(Path(path), _KIND)
    try:
        stored = models.Stored(header["model"], arrays)
        if header["class"] == SearchModel.__name__:
            return storing.restored(stored, offline=offline)
        from askance.watch.documents.model import AssignmentModel

        return AssignmentModel.restore(stored)
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise AskanceError(f"The model {path} is damaged: {error}.") from error
