"""A page as its scripts draw it, in a headless Chromium whose only way out is the `Gateway`."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from ada_url import URL

from askance.errors import AskanceError, missing_extra
from askance.sites.address.parsing import resolve
from askance.sites.facts import StandIn
from askance.sites.online.client import Client
from askance.sites.online.download import LARGEST_PAGE, Download, is_markup, stand_in_by
from askance.sites.online.gateway import Gateway
from askance.sites.online.outcomes import Failed

try:
    from playwright import async_api as playwright
except ImportError:
    raise missing_extra("Rendering a page", "render") from None

BROWSERS_AT_ONCE = 2
LONGEST_DRAWING = 10.0  # Seconds from the first reply.
SCRIPT_MEMORY = 512 << 20
_QUIET = 1.5  # Seconds without a request, after which a page counts as drawn.
_SECONDS_TO_READ = 3.0
_PROGRAMS = (
    *("chromium", "chromium-browser", "google-chrome", "microsoft-edge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_FLAGS = (
    "--proxy-bypass-list=<-loopback>",  # Loopback and link-local would go round the proxy.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # So it asks no name server.
    # WebRTC and QUIC use UDP, which no proxy sees. Chrome and its headless shell differ in flag.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-gpu", "--no-first-run"),
    f"--js-flags=--max-old-space-size={SCRIPT_MEMORY >> 20}",
)
_MARKUP = f"document.documentElement.outerHTML.slice(0, {LARGEST_PAGE + 1}).toWellFormed()"


class Browser:
    def __init__(self, client: Client) -> None:
        named = os.environ.get("ASKANCE_BROWSER", "").strip()
        self._program = next(filter(None, map(shutil.which, [named] if named else _PROGRAMS)), None)
        if not self._program:
            raise AskanceError(
                f"ASKANCE_BROWSER names no program: {named!r}."
                if named
                else "Rendering needs Chromium, Chrome or Edge. Name yours in ASKANCE_BROWSER."
            )
        self._client, self._slots = client, asyncio.Semaphore(BROWSERS_AT_ONCE)

    @asynccontextmanager
    async def visit(self) -> AsyncIterator["BrowserVisit"]:
        """In a new browser, so that no page meets what another has left."""
        gateway = Gateway(self._client)
        async with (
            self._slots,
            gateway.listening() as port,
            playwright.async_playwright() as driver,
        ):
            try:
                browser = await driver.chromium.launch(
                    executable_path=self._program,
                    args=[f"--proxy-server=socks5://127.0.0.1:{port}", *_FLAGS],
                    # As root, Chromium will not start with its sandbox.
                    chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                    env={k: v for k, v in os.environ.items() if not k.startswith("ASKANCE_")},
                )
            except playwright.Error:
                raise Failed("the browser, or its sandbox, could not start") from None
            try:
                page = await browser.new_page(
                    accept_downloads=False, service_workers="block", ignore_https_errors=True
                )
                yield BrowserVisit(self._client, page, gateway)
            except playwright.Error:
                raise Failed("the browser could not draw the page") from None
            finally:
                await browser.close()


class BrowserVisit:
    def __init__(self, client: Client, page: playwright.Page, gateway: Gateway) -> None:
        self._client, self._page, self._gateway = client, page, gateway
        self._hops: list[URL] = []
        self._reply: playwright.Response | None = None  # To the last of those.
        self._stirred = asyncio.Event()
        self._pending: set[playwright.Request] = set()
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_end)
        page.on("requestfailed", self._on_end)
        page.on("popup", _close)

    async def get(self, url: URL, until: float, connect_within: float | None = None) -> Download:
        await self._client.locate(url.hostname.strip("[]"))  # The browser would not say why.
        self._hops, self._reply = [], None
        async with asyncio.timeout_at(until):
            with suppress(playwright.Error):  # A file, or a redirect that fails, is an error too.
                await self._page.goto(url.href, wait_until="commit", timeout=0)
            if not (self._reply or self._hops[1:]):
                raise ConnectionError
            drawn_by = asyncio.get_running_loop().time() + LONGEST_DRAWING
            await self._settle(min(drawn_by, until - _SECONDS_TO_READ))
            if not (reply := self._reply):
                return Download(None, stand_in=StandIn.ERROR, hops=self._hops[1:])
            body = (await self._markup()).encode() if is_markup(reply.headers) else b""
        is_whole = len(body) <= LARGEST_PAGE and not self._gateway.is_spent
        stand_in = stand_in_by(reply.status, reply.headers)
        return Download(
            reply.status, "", body[:LARGEST_PAGE], "utf-8", is_whole, stand_in, self._hops[1:]
        )

    async def _settle(self, until: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(until):
                while True:
                    self._stirred.clear()
                    await asyncio.wait_for(self._stirred.wait(), None if self._pending else _QUIET)

    async def _markup(self) -> str:
        """Read in a world of its own, where the page's scripts cannot forge or swell it."""
        async with asyncio.timeout(_SECONDS_TO_READ):
            session = await self._page.context.new_cdp_session(self._page)
            frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
            world = await session.send("Page.createIsolatedWorld", {"frameId": frame})
            question = {"expression": _MARKUP, "contextId": world["executionContextId"]}
            return str(
                (await session.send("Runtime.evaluate", question))["result"].get("value", "")
            )

    def _on_request(self, request: playwright.Request) -> None:
        self._pending.add(request)
        self._stirred.set()
        if self._is_hop(request) and (url := resolve(request.url)):
            self._hops.append(url)
            self._reply = None

    def _on_response(self, reply: playwright.Response) -> None:
        if self._is_hop(reply.request):
            self._reply = reply

    def _on_end(self, request: playwright.Request) -> None:
        self._pending.discard(request)
        self._stirred.set()

    def _is_hop(self, request: playwright.Request) -> bool:
        return request.is_navigation_request() and request.frame is self._page.main_frame


async def _close(popup: playwright.Page) -> None:
    with suppress(playwright.Error):
        await popup.close()
