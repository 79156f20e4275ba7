"""Getting a list's content into a local file. No message shows a URL, which may hold a key."""

import hashlib
import logging
import re
import socket
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from datetime import date
from email.utils import parsedate_to_datetime
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from askance.errors import AskanceError
from askance.files.streams import Peeked, unpacked

if TYPE_CHECKING:
    import httpx

LARGEST_LIST = 1 << 30  # Bytes, before and after unpacking.
LONGEST_SILENCE, LONGEST_DOWNLOAD = 30.0, 1800.0
_MOST_REDIRECTS = 5
_NOT_CONTENT = re.compile(r"/$|^__MACOSX/")  # Folders, and what macOS adds to an archive.
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Download(NamedTuple):
    validators: dict[str, str]
    modified: date | None
    is_framed: bool  # Whether a broken connection would have been noticed.


class Content(NamedTuple):
    digest: str
    size: int
    ends_line: bool


def download(urls: Sequence[str], validators: Mapping[str, str], to: Path) -> Download | None:
    """Save the first of the URLs that exists. None means that it has not changed."""
    import httpx

    headers = {"User-Agent": "Askance", "Accept-Encoding": "identity", **validators}
    logging.getLogger("httpx").addFilter(_keep_urls_out)
    try:
        with _client(headers) as client:
            for url in urls:
                if (reply := _follow(client, url)).status_code != 404:
                    break
            if reply.status_code == 304 and validators:
                return None
            if reply.status_code != 200:
                raise AskanceError(f"the server answered with error {reply.status_code}.")
            _save(_in_time(reply.iter_raw()), to)  # Whatever is compressed is unpacked later.
    except httpx.TimeoutException:
        raise AskanceError("the server did not answer in time.") from None
    except (httpx.RemoteProtocolError, httpx.ReadError):
        raise AskanceError("the download was cut off.") from None
    except httpx.HTTPError as error:
        raise AskanceError(f"the server could not be reached ({type(error).__name__}).") from None
    except (httpx.InvalidURL, UnicodeError):
        raise AskanceError("its URL is malformed.") from None
    finally:
        logging.getLogger("httpx").removeFilter(_keep_urls_out)
    modified = None
    with suppress(KeyError, ValueError):
        modified = parsedate_to_datetime(reply.headers["Last-Modified"]).date()
    return Download(
        {
            asked: value
            for given, asked in _VALIDATORS.items()
            if (value := reply.headers.get(given, "")) and value.isascii()
        },
        modified,
        "Content-Length" in reply.headers or "Transfer-Encoding" in reply.headers,
    )


def unpack(source: Path, to: Path) -> Content:
    """Copy a file, less any compression or zip archive around it."""
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(source.open("rb"))
        raw = Peeked(file)
        if raw.head.startswith(b"PK\x03\x04") and file.seekable():
            try:
                archive = stack.enter_context(zipfile.ZipFile(source))
                names = [name for name in archive.namelist() if not _NOT_CONTENT.search(name)]
                if len(names) == 1:  # With more, it may be a workbook.
                    raw = Peeked(stack.enter_context(archive.open(names[0])))
            except (RuntimeError, zipfile.BadZipFile):
                raise AskanceError("it is a damaged, cut-off or locked zip archive.") from None
        return _save(iter(partial(Peeked(unpacked(raw, stack)).read, 1 << 20), b""), to)


def _client(headers: Mapping[str, str]) -> "httpx.Client":
    import httpx

    from askance.sites.online import Network, trust

    verify = trust.system_context(Network.from_environment().trust_store)
    direct = dict.fromkeys(["all://localhost", "all://127.0.0.1", "all://[::1]"])
    try:
        return httpx.Client(headers=headers, timeout=LONGEST_SILENCE, verify=verify, mounts=direct)
    except (ImportError, ValueError):
        raise AskanceError("HTTPS_PROXY and its like must be http or https URLs.") from None


def _is_private(host: str) -> bool:
    """By all that this machine can tell. In some networks only the proxy can resolve."""
    from askance.sites.online.guard import is_public, is_public_name, literal_ip

    if ip := literal_ip(host):
        return not is_public(ip)
    if not is_public_name(host.removesuffix(".")):
        return True
    try:
        return not all(is_public(ip_address(at[0])) for *_, at in socket.getaddrinfo(host, None))
    except OSError:
        return False


def _follow(client: "httpx.Client", url: str) -> "httpx.Response":
    """A redirect stays on its server or goes to HTTPS, and a public list's stays public."""
    request = client.build_request("GET", url)
    origin = request.url.raw_host.decode()
    for _ in range(1 + _MOST_REDIRECTS):
        reply = client.send(request, stream=True)
        if not (onward := reply.next_request):
            return reply
        reply.close()
        stays = (onward.url.scheme, onward.url.netloc) == (request.url.scheme, request.url.netloc)
        if not stays and onward.url.scheme != "https":
            raise AskanceError("the server redirected to an unsafe address.")
        if not stays and _is_private(onward.url.raw_host.decode()) and not _is_private(origin):
            raise AskanceError("the server redirected to a private address.")
        request = onward
    raise AskanceError("the server redirected too many times.")


def _in_time(chunks: Iterable[bytes]) -> Iterator[bytes]:
    deadline = time.monotonic() + LONGEST_DOWNLOAD
    for chunk in chunks:
        if time.monotonic() > deadline:
            raise AskanceError("the download took too long.")
        yield chunk


def _save(chunks: Iterable[bytes], to: Path) -> Content:
    digest, size, chunk = hashlib.sha256(), 0, b""
    with to.open("wb") as file:
        for chunk in chunks:
            if (size := size + len(chunk)) > LARGEST_LIST:
                raise AskanceError(f"it is larger than {LARGEST_LIST:,} bytes.")
            digest.update(chunk)
            file.write(chunk)
    ends_line = chunk.endswith((b"\n", b"\r", b"\n\0"))  # The last is UTF-16's.
    return Content(digest.hexdigest(), size, ends_line)


def _keep_urls_out(record: logging.LogRecord) -> bool:
    return False
