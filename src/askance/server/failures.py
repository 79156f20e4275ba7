"""Errors as replies: JSON with a `detail` under /api, and a page elsewhere."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import quote, urlencode

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from sqlalchemy.exc import IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException

from askance.errors import AskanceError
from askance.server.access import STALE_FORM, is_page, recognise
from askance.server.rendering import render, see, status_and_headers
from askance.server.sent import sent_form
from askance.store.database import cause_of


class Failure(BaseModel):
    detail: str


def failure(
    request: Request, status: int, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    detail = detail.encode(errors="replace").decode()  # It may quote what was sent.
    if not is_page(request):
        return Response(orjson.dumps({"detail": detail}), status, headers, "application/json")
    if status == 401 and request.method == "GET":
        return see(f"/signin?{urlencode({'next': f'{request.url.path}?{request.url.query}'})}")
    sent = sent_form(request)
    action = quote(request.scope["path"]) + (f"?{request.url.query}" if request.url.query else "")
    page = render(
        request, "failure.html", detail=detail, code=status, is_stale=detail == STALE_FORM,
        sent_form=sent, once=sent.once, action=f"/{action.lstrip('/')}",
    )  # fmt: skip
    page.status_code = status
    page.headers.update(headers or {})
    return page


def unavailable(request: Request, error: Exception) -> Response:
    logging.getLogger("uvicorn.error").error("Database: %s", cause_of(error))
    return failure(request, 503, "The database is unavailable. Try again.", {"Retry-After": "5"})


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(AskanceError)
    async def refused(request: Request, error: AskanceError) -> Response:
        status, headers = status_and_headers(error)
        return failure(request, status, str(error), headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        if is_page(request) and any(fault["loc"][0] == "path" for fault in error.errors()):
            return failure(request, 404, "Not Found")  # A mistyped link, such as /questions/7).
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        return failure(request, 422, "; ".join(faults))

    @app.exception_handler(HTTPException)
    async def plain(request: Request, error: HTTPException) -> Response:
        if is_page(request):
            with suppress(OperationalError, PoolTimeout):  # The page is right without a name.
                await recognise(request)
        return failure(request, error.status_code, error.detail, error.headers)

    @app.exception_handler(IntegrityError)
    async def raced(request: Request, error: IntegrityError) -> Response:
        return failure(request, 409, "Something changed meanwhile, and nothing was saved.")

    @app.exception_handler(OperationalError)
    @app.exception_handler(PoolTimeout)
    async def away(request: Request, error: Exception) -> Response:
        return unavailable(request, error)
