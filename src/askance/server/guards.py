"""What every request must pass, and what every reply carries."""

import ipaddress
from urllib.parse import urlsplit

from fastapi import Request
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askance.server.access import SAFE_METHODS, SESSION_COOKIE, is_page
from askance.server.failures import failure
from askance.server.settings import Settings

LARGEST_BODY, LARGEST_UPLOAD = 2**20, 20 * 2**20
UPLOAD_PATHS = frozenset({"/lists", "/search", "/api/v1/checks/page", "/api/v1/checks/message"})
EXTENSION_SCHEMES = ("chrome-extension", "moz-extension")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class Guards:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._public = app, urlsplit(settings.url or "")
        self._headers = [
            (b"content-security-policy", _POLICY.encode()),
            (b"x-content-type-options", b"nosniff"),
            (b"referrer-policy", b"same-origin"),
            (b"cross-origin-opener-policy", b"same-origin"),
            *[(b"strict-transport-security", b"max-age=31536000")] * settings.is_https,
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, received = Request(scope), 0
        largest = LARGEST_UPLOAD if scope["path"] in UPLOAD_PATHS else LARGEST_BODY
        too_large = 413, f"The request is larger than the limit of {largest // 2**20} MiB."

        async def receive_limited() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > largest:
                raise HTTPException(*too_large)
            return message

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = message["headers"] = [*message["headers"], *self._headers]
                if not any(name in (b"cache-control", b"etag") for name, _ in headers):
                    headers.append((b"cache-control", b"no-store"))
            await send(message)

        is_too_large = int(request.headers.get("content-length", 0)) > largest
        refusal = too_large if is_too_large else self._refusal(request)
        app = failure(request, *refusal) if refusal else self._app
        await app(scope, receive_limited, send_guarded)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        if not self._is_own_host(request.headers.get("host", "")):
            return 421, "The service does not go by that name. Its host can set one with --url."
        if request.method not in SAFE_METHODS and self._is_forged(request):
            return 403, "That request came from another site."
        return None

    def _is_own_host(self, host: str) -> bool:
        """A hostile site can point its own name here, and then read the replies as its own."""
        name = host.lower().rpartition("]")[0][1:] or host.lower().partition(":")[0]
        if name in ("localhost", "127.0.0.1", self._public.hostname):
            return True
        try:
            return bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def _is_forged(self, request: Request) -> bool:
        """This covers signing in, too, where there is no session yet to tie a token to."""
        scheme, _, host = request.headers.get("origin", "").partition("://")
        if scheme in EXTENSION_SCHEMES and not is_page(request):
            return SESSION_COOKIE in request.cookies
        if site := request.headers.get("sec-fetch-site"):
            return site not in ("same-origin", "none")
        return bool(scheme) and host not in (request.headers["host"], self._public.netloc or None)
