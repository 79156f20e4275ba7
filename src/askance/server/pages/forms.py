"""What the pages of questions and moderation share."""

from typing import Annotated, Any

from fastapi import Form

from askance.errors import AskanceError
from askance.server.failures import status_of

Typed = Annotated[str, Form()]


def refusal(error: AskanceError | None, **values: Any) -> dict[str, Any]:
    """Arguments for `render`, to draw a form afresh or with the reason it was refused."""
    return values | ({"status": status_of(error), "error": str(error)} if error else {"error": ""})
