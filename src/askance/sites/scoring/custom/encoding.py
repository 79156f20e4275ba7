"""Cases as rows of numbers. Zero is the typical value, and is what a missing fact becomes."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
from numpy.typing import NDArray

from askance.sites.address import NAMED, Kind
from askance.sites.facts import Case, ValueType, age_in_days, by_name, days_since
from askance.sites.scoring.additive import is_free_issuer
from askance.sites.scoring.names import NameModel

Values = dict[str, float | str]
_RAREST_LEVEL, _MOST_LEVELS = 5, 40
_FARTHEST = 6  # Standard deviations.


def describe(cases: Sequence[Case], columns: Mapping[str, ValueType], today: date) -> list[Values]:
    """Each case's features by name. Stored models rely on these names and scales."""
    return [_describe(case, columns, today) for case in cases]


def add_names(
    rows: Sequence[Values], cases: Sequence[Case], feature: str, model: NameModel
) -> None:
    scores = model.log_odds([case.address for case in cases]).tolist()
    for row, case, score in zip(rows, cases, scores, strict=True):
        if case.address.kind in NAMED:
            row[feature] = score


def _describe(case: Case, columns: Mapping[str, ValueType], today: date) -> Values:
    address, facts = case
    row: Values = {"@kind": address.kind.value, "@lookalike": str(facts.get("trick", "none"))}
    if "popularity" in facts:
        row["@popularity"] = str(facts["popularity"])
    if "tls_issuer" in facts:
        row["@free_issuer"] = float(is_free_issuer(facts["tls_issuer"]))
    if (tally := facts.get("comments")) and tally.distinct:
        row["@voices"], row["@reports"] = math.log1p(tally.current), math.log1p(tally.reports)
        row["@gravity"] = sum(concept.gravity for concept in facts["concepts"])
        row |= {f"#{concept.id}": concept.share for concept in facts["concepts"]}
    for name, type in columns.items():
        if (value := by_name(facts).get(name)) is None:
            continue
        if type == "text":
            row[name] = str(value).casefold()
        else:
            value = days_since(value, today) if type == "date" else value
            row[name] = math.asinh(value)  # Like a logarithm, but defined at zero and below.
    if address.kind is not Kind.DOMAIN or age_in_days(facts, today) is None:
        row.pop("created", None)
    return row


@dataclass(frozen=True)
class Encoder:
    """One matrix column for each number, and for each common value of a text feature."""

    features: list[str]
    levels: list[str | None]  # The value that a column stands for; None for a number.
    means: list[float]
    scales: list[float]

    @classmethod
    def fit(cls, rows: Sequence[Values]) -> Self:
        seen = defaultdict(list)
        for feature in sorted({feature for row in rows for feature in row}):
            seen[feature] = [value for row in rows if (value := _get(row, feature)) is not None]
        columns: list[tuple[str, str | None, float, float]] = []
        for feature, values in seen.items():
            if isinstance(values[0], str):
                for level, count in Counter(map(str, values)).most_common(_MOST_LEVELS):
                    if _RAREST_LEVEL <= count < len(values):
                        columns.append((feature, level, count / len(values), 0.5))
            elif (spread := float(np.std(np.array(values)))) > 1e-9:
                columns.append((feature, None, float(np.mean(np.array(values))), spread))
        features, levels, means, scales = zip(*columns, strict=True) if columns else [()] * 4
        return cls(list(features), list(levels), list(means), list(scales))

    @property
    def labels(self) -> list[str]:
        return [
            feature.lstrip("@#") + ("" if level is None else f"={level}")
            for feature, level in zip(self.features, self.levels, strict=True)
        ]

    def encode(self, rows: Sequence[Values]) -> NDArray[np.float64]:
        matrix = np.empty((len(rows), len(self.features)))
        for index, (feature, level) in enumerate(zip(self.features, self.levels, strict=True)):
            values = (_get(row, feature) for row in rows)
            matrix[:, index] = [
                np.nan if value is None else value if level is None else value == level
                for value in values
            ]
        return np.nan_to_num((matrix - self.means) / self.scales).clip(-_FARTHEST, _FARTHEST)


def _get(row: Values, feature: str) -> float | str | None:
    """A concept's share is zero, not missing, where comments were read and none asserts it."""
    return row.get(feature, 0.0 if feature[0] == "#" and "@voices" in row else None)
