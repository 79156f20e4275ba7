"""The extension's downloads. They are the same for everyone, and need no account."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Path, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from askance.community.scorer import Scorer
from askance.community.warnlist import SHARDS, Download, Warnlist
from askance.server.access import Scoring
from askance.server.settings import Settings
from askance.sites.address.index import LISTS
from askance.sites.address.knowledge import Knowledge

router = APIRouter(prefix="/warnings", tags=["warnings"])
_BINARY = "application/octet-stream"
_BYTES: dict[int | str, dict[str, Any]] = {
    200: {"content": {_BINARY: {"schema": {"type": "string", "format": "binary"}}}}
}
_UNCHANGED: dict[int | str, dict[str, Any]] = {304: {"description": "It has not changed."}}


class Hosts(BaseModel):
    registries: list[str]
    suffixes: list[str]
    shared: list[str]
    shorteners: list[str]
    uploads: list[str]
    tenant_paths: dict[str, list[list[str]]]
    wrappers: list[dict[str, str | bool | list[str]]]
    tracking: list[str]
    tracking_on: dict[str, list[str]]
    mailbox_pages: list[str]
    redirects: dict[str, list[str]]


class Publisher:
    """Renews the list for one request at a time. The others wait without holding a thread."""

    def __init__(self, settings: Settings) -> None:
        self._without, self._lock = LISTS.keys() & settings.without, asyncio.Lock()
        self._warnlist: Warnlist | None = None

    async def current(self, scorer: Scorer) -> Warnlist:
        async with self._lock:
            if self._warnlist and not self._warnlist.is_stale:
                return self._warnlist
            return await run_in_threadpool(self._renewed, scorer)

    def _renewed(self, scorer: Scorer) -> Warnlist:
        self._warnlist = self._warnlist or Warnlist(scorer, Knowledge(self._without))
        self._warnlist.read_lists()
        with scorer.database.transaction() as db:
            self._warnlist.read_sites(db)
        return self._warnlist


async def _current(request: Request, scorer: Scoring) -> Warnlist:
    publisher: Publisher = request.app.state.warnings
    return await publisher.current(scorer)


Current = Annotated[Warnlist, Depends(_current)]
Tags = Annotated[str, Header(alias="if-none-match")]


def _reply(download: Download, tags: str, media_type: str) -> Response:
    headers = {"ETag": download.tag, "Cache-Control": "no-cache"}
    if download.tag in tags:  # A proxy that compresses may have marked it as weak.
        return Response(status_code=304, headers=headers)
    return Response(download.body, headers=headers, media_type=media_type)


@router.get("", response_class=Response, responses=_BYTES | _UNCHANGED)
async def warning_list(warnlist: Current, tags: Tags = "") -> Response:
    """The hashes of the addresses that this server calls likely scams."""
    return _reply(warnlist.download, tags, _BINARY)


@router.get("/hosts", response_model=Hosts, responses=_UNCHANGED)
async def warning_hosts(warnlist: Current, tags: Tags = "") -> Response:
    """The public suffixes, shared hosts and wrappers, which tell whose an address is."""
    return _reply(warnlist.hosts, tags, "application/json")


@router.get("/shards/{number}", response_class=Response, responses=_BYTES)
async def warning_shard(
    warnlist: Current, number: Annotated[int, Path(ge=0, lt=SHARDS)]
) -> Response:
    """The sorted, full hashes whose first six bits make this number."""
    return Response(warnlist.hashed.shard(number), media_type=_BINARY)
