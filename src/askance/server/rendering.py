"""From a template to a page."""

from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from askance.community.moderation import FRESH_DAYS
from askance.server.access import csrf_token, settings_of
from askance.store.tables.accounts import Account
from askance.store.tables.base import now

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


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    page = templates.get_template(template).render(
        request=request,
        settings=settings_of(request),
        visitor=getattr(request.state, "visitor", None),
        csrf=csrf_token(request),
        **values,
    )
    return HTMLResponse(page, status)


def see(path: str) -> RedirectResponse:
    """Where to go after a form, so that a reload does not send it again."""
    return RedirectResponse(path, 303)
