"""What a member may type."""

import re

from askance.errors import AskanceError

LONGEST_TEXT, LONGEST_REASON = 5000, 500
# PostgreSQL cannot hold a NUL, nor UTF-8 half of a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def typed(text: str, what: str, longest: int = LONGEST_TEXT, *, may_be_empty: bool = False) -> str:
    """The text as it is to be stored. `what` names it in an error, as in "The note"."""
    text = text.replace("\r\n", "\n").strip()
    if not text and not may_be_empty:
        raise AskanceError(f"{what} is empty.")
    if len(text) > longest:
        raise AskanceError(f"{what} has {len(text):,} characters, and the limit is {longest:,}.")
    if UNSTORABLE.search(text):
        raise AskanceError(f"{what} holds a character that is not text.")
    return text


def reason_given(reason: str) -> str:
    return typed(reason, "The reason", LONGEST_REASON)
