"""From a template to a page."""

import re
import secrets
from datetime import date
from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from askance.community.moderation import FRESH_DAYS
from askance.errors import AskanceError, Conflict, Forbidden, NotFound, NotSignedIn, TooOften
from askance.server.access import csrf_token, settings_of
from askance.server.sent import sent_form
from askance.store.tables.accounts import Account
from askance.store.tables.base import now

_STATUSES = {NotSignedIn: 401, Forbidden: 403, NotFound: 404, Conflict: 409, TooOften: 429}
_REFERRER = re.compile(r"https?://[^/]+(/(?!/)[^\\\x00-\x20\x7f]*)")

templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _is_newcomer(account: Account) -> bool:
    return not account.vouched and (now() - account.created).days < FRESH_DAYS


templates.tests["newcomer"] = _is_newcomer
templates.filters["date"] = date.fromisoformat


def render(
    request: Request, template: str, error: AskanceError | None = None, **values: Any
) -> HTMLResponse:
    """With an `error`, it is a form that was refused, drawn again with the reason."""
    sent, visitor = sent_form(request), getattr(request.state, "visitor", None)
    # A refused form is still the same one, to the script that holds its draft.
    once = sent.once if error and sent.fields else secrets.token_urlsafe(16)
    page = templates.get_template(template).render(
        request=request,
        settings=settings_of(request),
        visitor=visitor,
        csrf=csrf_token(request),
        came_from=_came_from(request),
        unread=getattr(request.state, "unread", 0),
        error=str(error or ""),
        **{"once": once} | values,
    )
    reply = HTMLResponse(page, *status_and_headers(error)) if error else HTMLResponse(page)
    if sent.fields and not sent.get("scripted"):  # Back can show it only from the browser's cache.
        reply.headers["Cache-Control"] = "private, no-cache"
        if visitor:  # And not once they have signed out.
            reply.headers["Vary"] = "Cookie"
    return reply


def _came_from(request: Request) -> str:
    """The page that a form was on."""
    found = _REFERRER.fullmatch(request.headers.get("referer", ""))
    return found[1] if found else "/"


def status_and_headers(error: AskanceError) -> tuple[int, dict[str, str]]:
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, NotSignedIn) else {}
    if isinstance(error, TooOften):
        headers["Retry-After"] = str(error.wait_seconds)
    return _STATUSES.get(type(error), 422), headers


def see(path: str) -> RedirectResponse:
    """Where to go after a form, so that a reload does not send it again."""
    return RedirectResponse(path, 303)
