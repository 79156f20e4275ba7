"""A form as it was sent, for the page that answers it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import Request

_ONCE = re.compile(r"[\w-]{16,64}", re.ASCII)
_OWN = frozenset({"csrf", "once", "scripted"})  # Each page gives these anew.
_TYPED = {
    "text": "Your text",
    "posts": "Your posts",
    "statement": "Your statement",
    "proof": "Your proof",
    "reason": "Your reason",
    "new": "The new name",
    "label": "The label",
    "address": "Your address",
    "column": "The column with the sites",
    "facts": "The columns with facts",
}


@dataclass(frozen=True)
class SentForm:
    path: str = ""
    fields: Sequence[tuple[str, str]] = ()
    has_files: bool = False

    def get(self, name: str) -> str:
        return dict(self.fields).get(name, "")

    @property
    def once(self) -> str:
        """The random key of the page that it was on."""
        return once if _ONCE.fullmatch(once := self.get("once")) else ""

    @property
    def typed(self) -> list[tuple[str, str, str]]:
        """The name, text and label of each field that its sender would miss. Never a password."""
        if self.path == "/account/password" or "password" in dict(self.fields):
            return []
        return [(n, text, _TYPED[n]) for n, text in self.fields if n in _TYPED and text.strip()]

    @property
    def others(self) -> list[tuple[str, str]]:
        """What else it takes to send it again."""
        shown = _OWN | {name for name, _, _ in self.typed}
        return [(name, value) for name, value in self.fields if name not in shown]


def sent_form(request: Request) -> SentForm:
    return getattr(request.state, "form", SentForm())
