"""A message as it was read, before anything is judged."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

MOST_PARTS, DEEPEST = 200, 5  # Of one message with all that it holds; of messages within messages.

LONGEST_TEXT = 20_000  # Characters that are judged. Links are sought in all.


class Authentication(StrEnum):
    """What the receiving server found of the sender's domain."""

    PASS = "pass"
    FAIL = "fail"
    NONE = "none"


class Hazard(StrEnum):
    PROGRAM = "program"
    MACROS = "macros"
    LOCKED = "locked"  # By a password, which keeps scanners out.
    SIGN_IN = "sign-in"  # A page that asks for a password.
    SCRIPT = "script"  # A page that runs code.
    QR_CODE = "qr-code"


class Link(NamedTuple):
    target: str
    shown: str = ""  # The words that stand for it.
    place: str = ""  # The attachment that holds it.


class Passage(NamedTuple):
    """Plain text that may have links written in it."""

    text: str
    place: str = ""


class Attachment(NamedTuple):
    name: str
    sha256: str
    hazard: Hazard | None = None


@dataclass
class Message:
    name: str  # Its file, with its number in a mailbox; or the text as it was given.
    subject: str = ""
    sender: str = ""  # The address in `From`.
    sender_name: str = ""
    reply_to: str = ""
    date: str = ""
    authentication: Authentication = Authentication.NONE
    text: str = ""  # What a reader sees.
    links: list[Link] = field(default_factory=list)  # Those that markup or a code gives.
    passages: list[Passage] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)  # Why, for each part.
    forwarded: list["Message"] = field(default_factory=list)

    def write(self, text: str, place: str = "") -> None:
        """Add words that a reader sees, and that may have links written in them."""
        self.show(text)
        self.passages.append(Passage(text, place))

    def show(self, text: str) -> None:
        """The same, for words whose links are known already."""
        if len(self.text) <= 2 * LONGEST_TEXT:  # Enough to see that it is too long.
            self.text = f"{self.text}\n\n{text[: 2 * LONGEST_TEXT]}".strip()

    def walk(self) -> Iterator["Message"]:
        """The innermost first, and itself last."""
        for inner in self.forwarded:
            yield from inner.walk()
        yield self
