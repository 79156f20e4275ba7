"""Health and Prometheus endpoints. Neither names a site or a person."""

import os
import time
from typing import Literal

from fastapi import APIRouter, Response
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Histogram,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector
from pydantic import BaseModel
from sqlalchemy import select
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askance.server.access import Db
from askance.server.failures import Failure
from askance.store.tables.accounts import Account

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"  # Where several workers add up their counts.
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_registry = CollectorRegistry()
_seconds = Histogram(
    "askance_request_seconds",
    "Time to answer a request",
    ["method", "route", "status"],
    registry=_registry,
)
router = APIRouter(tags=["operation"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/health", responses={503: {"model": Failure}})
def health(db: Db) -> Health:
    """Whether this worker can reach the database."""
    db.execute(select(Account.id).limit(1))
    return Health()


@router.get("/metrics", include_in_schema=False)
def metrics() -> Response:
    registry = _registry
    if SHARED_FOLDER in os.environ:
        MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


class Timing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, status = time.perf_counter(), 500

        async def send_noted(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_noted)
        finally:
            if scope["type"] == "http":  # Labels come from fixed sets, or they would pile up.
                method = scope["method"] if scope["method"] in _METHODS else "other"
                route = getattr(scope.get("route"), "name", None) or "other"
                _seconds.labels(method, route, status).observe(time.perf_counter() - began)
