"""The learned readings of a page: each a sum of weights, one for each sign that the page shows."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from askance.files import models

DEFAULT_MODEL = Path(__file__).parents[1] / "data" / "pages.model"
SLOTS = 1 << 20  # Signs are hashed, so the file holds no word or site.
_KIND = "page"


def slot_of(sign: str) -> int:
    return crc32(sign.encode()) % SLOTS


@dataclass(frozen=True)
class Linear:
    weights: dict[int, float]  # By slot.
    bias: float

    def weigh(self, signs: Collection[str]) -> dict[str, float]:
        """The weight of each sign that has one."""
        weights = self.weights
        return {s: w for s in signs if (w := weights.get(crc32(s.encode()) % SLOTS))}

    def log_odds(self, signs: Collection[str]) -> float:
        return self.bias + sum(self.weigh(signs).values())


@dataclass(frozen=True)
class PageModel:
    claim: Linear
    phishing: Linear
    shop: Linear

    def save(self, path: Path) -> None:
        arrays: dict[str, NDArray[np.generic]] = {}
        for name, part in vars(self).items():
            arrays[f"{name}_slots"] = np.array([*part.weights], np.int32)
            arrays[f"{name}_weights"] = np.array([*part.weights.values()], np.float16)
        biases = {name: round(part.bias, 3) for name, part in vars(self).items()}
        models.save_model(path, _KIND, models.Stored(biases, arrays))


@cache
def default_model() -> PageModel:
    biases, arrays = models.load_model(DEFAULT_MODEL, _KIND)

    def part(name: str) -> Linear:
        slots, weights = (arrays[f"{name}_{each}"].tolist() for each in ("slots", "weights"))
        return Linear(dict(zip(slots, weights, strict=True)), biases[name])

    return PageModel(**{name: part(name) for name in biases})
