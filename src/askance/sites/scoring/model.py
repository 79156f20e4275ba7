"""What any site model offers, and its file."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Protocol

from askance.errors import AskanceError
from askance.files import models
from askance.sites.facts import Case, ValueType
from askance.sites.report import Evidence
from askance.sites.scoring.additive import AdditiveModel
from askance.sites.scoring.custom import CustomModel

DEFAULT_MODEL = Path(__file__).parents[1] / "data" / "default.model"
_KIND = "site"


class SiteModel(Protocol):
    @property
    def prior(self) -> float:
        """The log-odds of a scam before any evidence."""

    @property
    def columns(self) -> Mapping[str, ValueType]:
        """The columns that it reads beyond the built-in features."""

    @property
    def trained_on(self) -> Collection[str]:
        """The columns that a user's own training taught it to rely on."""

    def weigh(self, cases: Sequence[Case], today: date) -> list[list[Evidence]]:
        """For each case, evidence whose weights add up with the prior to its log-odds."""

    def stored(self) -> models.Stored: ...


@cache
def default_model() -> AdditiveModel:
    return AdditiveModel.restore(models.load_model(DEFAULT_MODEL, _KIND))


def load_model(path: str | Path) -> SiteModel:
    stored = models.load_model(Path(path), _KIND)
    try:
        if stored.settings["type"] == "additive":
            return AdditiveModel.restore(stored)
        return CustomModel.restore(stored)
    except (KeyError, TypeError) as error:
        raise AskanceError(f"The model {path} is damaged: it lacks {error}.") from error


def save_model(model: SiteModel, path: str | Path) -> None:
    models.save_model(Path(path), _KIND, model.stored())
