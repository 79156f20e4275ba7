"""What a check gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from askance.sites.address import Kind
from askance.sites.source import Facts, Status
from askance.sites.voices import ConceptTally


class Verdict(StrEnum):
    LIKELY_SCAM = "likely-scam"
    SUSPICIOUS = "suspicious"
    UNKNOWN = "unknown"
    LOW_RISK = "low-risk"


@dataclass
class Evidence:
    family: str  # Such as name, popularity, registration, page, listings or comments.
    feature: str
    weight: float  # In log-odds. Above zero it points to a scam; at zero it only informs.
    text: str


@dataclass
class Report:
    input: str
    site: str
    kind: Kind
    score: float  # The logistic function of the model's prior plus the evidence's weights.
    verdict: Verdict
    summary: str
    advice: str
    evidence: Sequence[Evidence]
    concepts: Sequence[ConceptTally]
    sources: Mapping[str, Status]
    unchecked: Mapping[str, str]  # Why a source failed or had no data.
    facts: Facts
    id: Any = None


@dataclass
class Problem:
    """Stands in for the report on an input that cannot be used."""

    input: str
    error: str
    id: Any = None
