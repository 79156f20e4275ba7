"""What every form of the pages gets: it is safe to repeat, and a failure keeps what was typed.

This stands round the routes, so none needs code for it. `static/forms.js` is the browser's half.
"""

import asyncio
import hashlib
from collections.abc import Callable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple, Self, TypeVar
from urllib.parse import quote

import orjson
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from python_multipart.exceptions import FormParserError
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askance.community import credentials, receipts
from askance.server.access import SESSION_COOKIE, csrf_token, database_of
from askance.server.failures import failure, unavailable
from askance.server.sent import SentForm

SENT_COOKIE = "askance_sent"  # Tells the script which draft is done with.
_CHANGE_NOTHING = frozenset({"/search", "/site"})
_CHUNK, _PAUSE_SECONDS = 2**20, 0.1
_Result = TypeVar("_Result")


class _Reply(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes

    def dumps(self) -> bytes:
        headers = [[part.decode("latin-1") for part in header] for header in self.headers]
        return orjson.dumps([self.status, headers, self.body.decode("latin-1")])

    @classmethod
    def loads(cls, data: bytes) -> Self:
        status, headers, body = orjson.loads(data)
        raw = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        return cls(status, raw, body.encode("latin-1"))

    def response(self) -> Response:
        response = Response(self.body, self.status)
        response.raw_headers = list(self.headers)
        return response


class Forms:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or scope["path"].startswith("/api/"):
            await self._app(scope, receive, send)
            return
        request = Request(scope, receive)
        with SpooledTemporaryFile(_CHUNK) as body:
            try:
                async for chunk in request.stream():
                    body.write(chunk)
                response = await self._answer(request, body)
            except ClientDisconnect:
                return
            except HTTPException as error:
                response = failure(request, error.status_code, error.detail)
            except FormParserError:
                response = failure(request, 400, "The form cannot be read.")
            except (OperationalError, PoolTimeout) as error:
                response = unavailable(request, error)
        await response(scope, receive, send)

    async def _answer(self, request: Request, body: IO[bytes]) -> Response:
        form, secret = await _read(request.scope, body)
        request.state.form = form
        sender = form.get("csrf") or form.once
        if not sender or request.scope["path"] in _CHANGE_NOTHING:
            return (await self._run(request.scope, body)).response()
        sent = receipts.Sent(secret, hashlib.sha256(sender.encode()).hexdigest())
        reply = await self._once(request, body, sent)
        response = reply.response()
        if reply.status < 400 and form.once and form.get("scripted"):
            done = quote(f"{form.once}{request.scope['path']}", safe="")
            response.set_cookie(SENT_COOKIE, done, max_age=60)
        return response

    async def _once(self, request: Request, body: IO[bytes], sent: receipts.Sent) -> _Reply:
        """A double tap's second half waits for the first, whose reply the browser has dropped."""
        while not any(claim := await _with_db(request, lambda db: receipts.claim(db, sent))):
            await asyncio.sleep(_PAUSE_SECONDS)
        earlier = _Reply.loads(claim.reply) if claim.reply else None
        if earlier and not claim.is_won:
            # A page may show a secret, so it is only for the session that it was drawn for.
            if earlier.status != 200 or await _with_db(request, lambda db: _is_own(request, db)):
                return earlier
            return await self._run(request.scope, body)
        kept = None
        try:
            reply = await self._run(request.scope, body)
            if earlier and earlier.status != 200 and reply.status in (404, 409):
                reply = earlier  # It is gone, or done already, because this very form did it.
            kept = reply.dumps() if reply.status < 400 else None
        finally:
            with suppress(OperationalError, PoolTimeout):  # What was done must not seem to fail.
                await _with_db(request, lambda db: receipts.settle(db, sent, kept))
        return reply

    async def _run(self, scope: Scope, body: IO[bytes]) -> _Reply:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        await self._app(scope, _from_the_start(body), keep)
        start, *parts = messages
        return _Reply(start["status"], start["headers"], b"".join(part["body"] for part in parts))


def _from_the_start(body: IO[bytes]) -> Receive:
    body.seek(0)

    async def receive() -> Message:
        chunk = body.read(_CHUNK)
        return {"type": "http.request", "body": chunk, "more_body": bool(chunk)}

    return receive


async def _read(scope: Scope, body: IO[bytes]) -> tuple[SentForm, bytes]:
    """The fields, and a digest of them with any files. The body's own bytes would not do, since a
    browser parts its files anew each time."""
    fields, files = [], []
    async with Request(scope, _from_the_start(body)).form() as form:
        for name, value in form.multi_items():
            if isinstance(value, str):
                fields.append((name, value))
            else:
                content = await run_in_threadpool(hashlib.file_digest, value.file, "sha256")  # type: ignore[arg-type]
                files.append((name, value.filename, content.hexdigest()))
    whole = ascii([scope["path"], scope["query_string"], fields, files])
    return SentForm(scope["path"], fields, bool(files)), hashlib.sha256(whole.encode()).digest()


def _is_own(request: Request, db: Session) -> bool:
    member = credentials.holder(db, request.cookies.get(SESSION_COOKIE, ""), is_session=True)
    return bool(member) and request.state.form.get("csrf") == csrf_token(request)


async def _with_db(request: Request, work: Callable[[Session], _Result]) -> _Result:
    def committed() -> _Result:  # In one thread, so that no lock is held while it waits for one.
        with database_of(request).transaction() as db:
            return work(db)

    async with request.app.state.transactions:
        return await run_in_threadpool(committed)
