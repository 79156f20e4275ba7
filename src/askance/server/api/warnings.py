"""The extension's downloads. They are the same for everyone, and need no account."""

import asyncio
from functools import cached_property
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Path, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from askance.community.warnlist import SHARDS, Download, Warnlist
from askance.server.settings import Settings
from askance.sites.knowledge import LISTS, Knowledge
from askance.store.database import Database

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
    redirects: dict[str, list[str]]


class Publisher:
    """Renews the list for one request at a time. The others wait without holding a thread."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self._without, self._database = LISTS.keys() & settings.without, database
        self._lock = asyncio.Lock()

    @cached_property
    def _warnlist(self) -> Warnlist:
        return Warnlist(Knowledge(self._without).ownership)

    async def current(self) -> Warnlist:
        async with self._lock:
            if self._warnlist.is_stale:
                await run_in_threadpool(self._renew)
        return self._warnlist

    def _renew(self) -> None:
        self._warnlist.read_lists()
        with self._database.transaction() as db:
            self._warnlist.read_sites(db)


async def _current(request: Request) -> Warnlist:
    publisher: Publisher = request.app.state.warnings
    return await publisher.current()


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
    """The public suffixes and shared hosts, which tell whose an address is."""
    return _reply(warnlist.hosts, tags, "application/json")


@router.get("/shards/{number}", response_class=Response, responses=_BYTES)
async def warning_shard(
    warnlist: Current, number: Annotated[int, Path(ge=0, lt=SHARDS)]
) -> Response:
    """The sorted, full hashes whose first six bits make this number."""
    return Response(warnlist.hashed.shard(number), media_type=_BINARY)
