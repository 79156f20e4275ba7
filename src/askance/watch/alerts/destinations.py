"""Where alerts go: a file, standard output or a webhook."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Self

import httpx

from askance.errors import AskanceError
from askance.loopback import is_loopback
from askance.store.tables.watch import Alert
from askance.watch.alerts.formats import FORMATS

TOKEN_VARIABLE = "ASKANCE_WEBHOOK_TOKEN"
WAITS = (0.5, 1.0, 2.0, 4.0)  # Seconds between the tries of one alert.
_LONGEST_WAIT = 30
_SECONDS_FOR_A_REPLY = 10
_FAULTS_OF_ONE_ALERT = (400, 409, 413, 422)
_UID = re.compile(rb'(?:"uid": ?"|\|externalId=)([0-9a-f]{32})')
_LINE_STARTS = {"ocsf": b'{"category_uid":2,', "cef": b"CEF:0|Askance|"}

Send = Callable[[Alert], None]


class Undelivered(AskanceError):
    """The destination takes nothing for now."""


class Rejected(Undelivered):
    """The destination does not take this alert, but may take the next."""


@dataclass(frozen=True)
class Destination:
    format: str
    place: str = field(repr=False)  # A whole path, "-" or a URL.
    token: str = field(default="", repr=False)

    @classmethod
    def file(cls, path: str | Path, format: str = "ocsf") -> Self:
        """`-` is standard output."""
        if format not in FORMATS:
            raise AskanceError(f"There is no format {format}. Choose ocsf or cef.")
        if str(path) in ("-", "/dev/stdout"):
            return cls(format, "-")
        whole = Path(path).expanduser().resolve()
        if not whole.parent.is_dir():
            raise AskanceError(f"Cannot write {path}: there is no folder {whole.parent}.")
        if whole.exists():
            if not whole.is_file():
                raise AskanceError(f"Cannot add alerts to {path}: it is not a file.")
            with whole.open("rb") as file:
                start = file.read(len(_LINE_STARTS[format]))
            if not _LINE_STARTS[format].startswith(start):
                raise AskanceError(f"{path} holds something else. Name another file.")
        return cls(format, str(whole))

    @classmethod
    def webhook(cls, url: str, token: str = "") -> Self:
        try:
            address = httpx.URL(url)
            is_usable = address.scheme in ("http", "https") and bool(address.host)
        except (httpx.InvalidURL, ValueError):
            is_usable = False
        if not is_usable or (address.port or 0) > 65535:
            raise AskanceError("The webhook must be a URL such as https://siem.example/alerts.")
        if not re.fullmatch("[ -~]*", token := token.strip()):
            raise AskanceError(f"{TOKEN_VARIABLE} holds characters that a header cannot.")
        return cls("ocsf", url, token)

    @property
    def is_webhook(self) -> bool:
        return self.place.lower().startswith(("http://", "https://"))

    @property
    def name(self) -> str:
        """Safe to show: a webhook's secret may be anywhere after its host."""
        if self.is_webhook:
            return f"the webhook at {httpx.URL(self.place).host}"
        return "standard output" if self.place == "-" else self.place

    @contextmanager
    def opened(self) -> Iterator[Send]:
        """Sending an alert a second time does no harm, except on standard output."""
        encode = FORMATS[self.format]
        if self.is_webhook:
            with self._client() as client:
                yield lambda alert: _post(client, self.place, alert.uid, encode(alert))
        elif self.place == "-":
            yield lambda alert: _write(sys.stdout.buffer, encode(alert))
        else:
            try:
                with open(self.place, "ab+", opener=_privately) as file:
                    present = _repair_and_list(file)

                    def append(alert: Alert) -> None:
                        if alert.uid not in present:
                            _write(file, encode(alert))
                            os.fsync(file.fileno())

                    yield append
            except OSError as error:
                raise Undelivered(error.strerror or "it cannot be written") from None

    def _client(self) -> httpx.Client:
        headers = {"Content-Type": "application/json", "User-Agent": "Askance"}
        if self.token:  # One with a space names its own scheme.
            headers["Authorization"] = self.token if " " in self.token else f"Bearer {self.token}"
        is_local = is_loopback(httpx.URL(self.place).host)
        return httpx.Client(headers=headers, timeout=_SECONDS_FOR_A_REPLY, trust_env=not is_local)


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _write(file: IO[bytes], line: bytes) -> None:
    file.write(line)
    file.flush()


def _repair_and_list(file: IO[bytes]) -> set[str]:
    """The alerts in a file, after cutting off one that a killed process left unfinished."""
    present: set[str] = set()
    file.seek(0)
    for line in file:
        if line.endswith(b"\n"):
            present.update(uid.decode() for uid in _UID.findall(line))
        elif any(
            line.startswith(start) or start.startswith(line) for start in _LINE_STARTS.values()
        ):
            file.truncate(file.tell() - len(line))
            break
        else:
            _write(file, b"\n")
            break
    return present


def _post(client: httpx.Client, url: str, uid: str, body: bytes) -> None:
    for wait in (*WAITS, None):
        asked = ""
        try:  # The reply's body is never read.
            with client.stream(
                "POST", url, content=body, headers={"Idempotency-Key": uid}
            ) as reply:
                status, asked = reply.status_code, reply.headers.get("Retry-After", "")
        except httpx.HTTPError as error:
            problem = f"there was no answer ({type(error).__name__})"  # Its text may quote the URL.
        else:
            if reply.is_success:
                return
            problem = f"it answered {status}"
            if status in _FAULTS_OF_ONE_ALERT:
                raise Rejected(problem)
            if status < 500 and status not in (408, 425, 429):
                redirect = ", and redirects are not followed" if status < 400 else ""
                raise Undelivered(problem + redirect)
        seconds = float(asked) if asked.isdecimal() else 0
        if wait is None or seconds > _LONGEST_WAIT:
            raise Undelivered(problem)
        time.sleep(max(wait, seconds))
