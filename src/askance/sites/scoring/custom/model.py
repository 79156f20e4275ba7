"""A user's model, and how it explains a score."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from functools import cached_property
from typing import Any, Self

import numpy as np

from askance.files.models import Stored
from askance.sites.facts import COLUMNS, DECLARED, Case, ValueType, by_name
from askance.sites.report import Evidence
from askance.sites.scoring import wording
from askance.sites.scoring.addresses import Part
from askance.sites.scoring.custom import predictors
from askance.sites.scoring.custom.encoding import Encoder, add_names, describe
from askance.sites.scoring.names import NameModel
from askance.sites.scoring.pages import settling_evidence

_FAMILY_OF_SOURCE = {"dns": "hosting", "ranks": "popularity", "wikidata": "company"}
_FAMILY_OF_SOURCE |= dict.fromkeys(["wayback", "crtsh"], "registration")
_FAMILY_OF_SOURCE |= dict.fromkeys(["hackernews", "virustotal", "wot"], "votes")
_GROUPS = {
    "@known_names": "@name",
    "@own_names": "@name",
    "@kind": "@name",
    "@lookalike": "@name",
    "@free_issuer": "tls_issuer",
    "@voices": "@comments",
    "@reports": "@comments",
    "@gravity": "@comments",
}


@dataclass(frozen=True)
class CustomModel:
    classifier: str
    columns: Mapping[str, ValueType]
    names: Mapping[str, NameModel]  # By the feature that each one fills.
    encoder: Encoder
    form: str
    arrays: predictors.Arrays

    @cached_property
    def prior(self) -> float:
        return float(self._log_odds(np.zeros((1, len(self.encoder.features))))[0])

    @property
    def trained_on(self) -> list[str]:
        return [*(name for name in self._groups if name in COLUMNS), *self.columns]

    def encode(self, cases: Sequence[Case], today: date) -> predictors.Matrix:
        rows = describe(cases, (COLUMNS | dict(self.columns)), today)
        for feature, model in self.names.items():
            add_names(rows, cases, feature, model)
        return self.encoder.encode(rows)

    def weigh(self, cases: Sequence[Case], today: date) -> list[list[Evidence]]:
        """Reveal the features to the model group by group, and credit each with the change."""
        matrix = self.encode(cases, today)
        revealed, before = np.zeros_like(matrix), np.full(len(cases), self.prior)
        evidence: list[list[Evidence]] = [[] for _ in cases]
        for group, indices in self._groups.items():
            revealed[:, indices] = matrix[:, indices]
            after = self._log_odds(revealed)
            for index in np.flatnonzero(matrix[:, indices].any(axis=1)).tolist():
                weight = round(float(after[index] - before[index]), 3)
                evidence[index] += _explain(group, weight, cases[index])
            before = after
        return [
            items + _unweighed(items, case) for items, case in zip(evidence, cases, strict=True)
        ]

    def stored(self) -> Stored:
        settings = {
            "type": "custom",
            "classifier": self.classifier,
            "columns": self.columns,
            "name_biases": {feature: model.bias for feature, model in self.names.items()},
            "encoder": asdict(self.encoder),
            "form": self.form,
        }
        names = {feature: model.weights for feature, model in self.names.items()}
        return Stored(settings, {**self.arrays, **names})

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        settings, arrays = stored.settings, dict(stored.arrays)
        names = {
            feature: NameModel(arrays.pop(feature), bias)
            for feature, bias in settings["name_biases"].items()
        }
        encoder = Encoder(**settings["encoder"])
        return cls(
            settings["classifier"], settings["columns"], names, encoder, settings["form"], arrays
        )

    @cached_property
    def _groups(self) -> dict[str, list[int]]:
        groups = defaultdict(list)
        for index, feature in enumerate(self.encoder.features):
            groups["@comments" if feature[0] == "#" else _GROUPS.get(feature, feature)].append(
                index
            )
        return groups

    def _log_odds(self, matrix: predictors.Matrix) -> predictors.Matrix:
        return predictors.log_odds(self.form, self.arrays, matrix)


def _explain(group: str, weight: float, case: Case) -> list[Evidence]:
    facts = case.facts
    if not weight:
        return []
    if group == "@name" and "trick" in facts and weight > 0:
        return [Evidence("name", "lookalike", weight, wording.trick_played(facts))]
    if group == "@name":
        return [Evidence("name", "name", weight, wording.likeness(case.address, Part.NAME, weight))]
    if group == "@popularity":
        return [Evidence("popularity", "popularity", weight, wording.TIERS[facts["popularity"]])]
    if group == "@comments":
        said = [wording.concept_said(concept, facts["comments"]) for concept in facts["concepts"]]
        text = said[0 if weight > 0 else -1] if said else "The comments assert nothing of note"
        return [Evidence("comments", "comments", weight, text)]
    source = DECLARED[group].source if group in COLUMNS else "columns"
    family = _FAMILY_OF_SOURCE.get(source, source)
    return [Evidence(family, group, weight, f"{group} is {_shown(by_name(facts)[group])}")]


def _unweighed(evidence: Sequence[Evidence], case: Case) -> list[Evidence]:
    """Warnings that the reader must see, even if training taught the model nothing of them."""
    facts, weighed = case.facts, {item.feature for item in evidence}
    notes = []
    if "trick" in facts and "lookalike" not in weighed:
        notes.append(Evidence("name", "lookalike", 0.0, wording.trick_played(facts)))
    for item in settling_evidence(facts) if "leads_to" not in facts else ():
        notes.append(Evidence("page", item.feature, 0.0, f"Not weighed by this model. {item.text}"))
    if facts.get("concepts") and "comments" not in weighed:
        said = wording.concept_said(facts["concepts"][0], facts["comments"])
        notes.append(Evidence("comments", "comments", 0.0, f"Not weighed by this model. {said}"))
    return notes


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
