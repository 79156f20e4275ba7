"""What a check gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from askance.sites.address import Kind
from askance.sites.comments.voices import ConceptTally
from askance.sites.facts import Facts
from askance.sites.sources import Status


class Verdict(StrEnum):
    LIKELY_SCAM = "likely-scam"
    SUSPICIOUS = "suspicious"
    UNKNOWN = "unknown"
    LOW_RISK = "low-risk"


SEVERITY = [Verdict.LOW_RISK, Verdict.UNKNOWN, Verdict.SUSPICIOUS, Verdict.LIKELY_SCAM]
RISKY = frozenset({Verdict.SUSPICIOUS, Verdict.LIKELY_SCAM})


class Reason(StrEnum):
    """The rule that gave a verdict."""

    LISTED = "listed"
    PAGE_LISTED = "page-listed"
    REPORTED = "reported"
    COMPLAINTS = "complaints"
    FALSE_LOGIN = "false-login"
    DANGEROUS_REQUEST = "dangerous-request"
    HOST_WARNING = "host-warning"
    PHISHING_PAGE = "phishing-page"
    FAKE_SHOP = "fake-shop"
    LOOKALIKE = "lookalike"
    WARNINGS = "warnings"
    RESEMBLES_SCAMS = "resembles-scams"
    NEW_AND_DOUBTFUL = "new-and-doubtful"
    NEW = "new"
    DESTINATION = "destination"
    REDIRECTS = "redirects"
    CARRIES_LINK = "carries-link"
    RELAYED = "relayed"
    SHORTENER = "shortener"
    UPLOAD = "upload"
    UNREGISTERED = "unregistered"
    PRIVATE = "private"
    RESOLVER = "resolver"
    GUEST = "guest"
    OWN = "own"
    MAILBOX = "mailbox"
    UNREAD = "unread"
    MIXED = "mixed"
    DOUBTS = "doubts"
    TOO_LITTLE = "too-little"
    LISTS_UNREAD = "lists-unread"
    ALLOWED = "allowed"
    CLEARED = "cleared"
    ESTABLISHED = "established"
    # Of a message.
    BAD_LINK = "bad-link"
    MISLEADING_LINK = "misleading-link"
    FALSE_SENDER = "false-sender"
    ATTACHMENT = "attachment"
    WORDING = "wording"
    UNCONFIRMED = "unconfirmed"
    AUTHENTICATED = "authenticated"


class Scope(StrEnum):
    """How far a verdict reaches."""

    ADDRESS = "address"  # This very address.
    PREFIX = "prefix"  # Also those on its host that begin with it.
    SITE = "site"  # All that its owner answers for.
    MESSAGE = "message"  # This message, and none of its links or senders.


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
    reason: Reason
    scope: Scope
    summary: str
    advice: str
    evidence: Sequence[Evidence]
    concepts: Sequence[ConceptTally]
    sources: Mapping[str, Status]
    unchecked: Mapping[str, str]  # Why a source failed or had no data.
    facts: Facts
    id: Any = None

    @property
    def risk(self) -> tuple[int, float]:
        """A key that sorts the worst last."""
        return SEVERITY.index(self.verdict), self.score

    @property
    def is_bad(self) -> bool:
        return self.verdict in RISKY


@dataclass
class MessageFacts:
    """What a message says of itself. Whatever it does not say is empty."""

    subject: str
    sender: str
    sender_name: str
    reply_to: str
    date: str
    authentication: str  # pass, fail or none.
    forwarded: bool  # Whether all this is of a mail within the one that was handed over.
    claims: str  # Whom it claims to be from.
    asks: list[str]
    pressure: list[str]
    excerpt: str
    attachments: list[dict[str, Any]]  # Each has a name, a sha256 and a hazard.


@dataclass(kw_only=True)
class MessageReport(Report):
    """Its `site` is that of the link which condemns it, and is otherwise empty."""

    message: MessageFacts
    links: Sequence[Report]


@dataclass
class Problem:
    """Stands in for the report on an input that cannot be used."""

    input: str
    error: str
    id: Any = None
