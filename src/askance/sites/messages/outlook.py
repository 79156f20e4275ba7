"""Outlook's .msg as a mail. The numbers are those of MS-OXPROPS."""

import io
from email.message import Message as Mail
from email.parser import HeaderParser
from email.utils import quote

import olefile

from askance.files.decoding import labelled_text, page_text
from askance.sites.messages.message import DEEPEST, MOST_PARTS

_SUBJECT, _HEADERS, _NAME, _ADDRESS, _SMTP_ADDRESS = "0037", "007D", "0C1A", "0C1F", "5D01"
_TEXT, _RICH_TEXT, _HTML = "1000", "1009", "1013"
_CONTENT, _SHORT_FILE_NAME, _FILE_NAME = "3701", "3704", "3707"
_STREAM, _ATTACHMENT = "__substg1.0_", "__attach_version1.0_"


def outlook_mail(content: bytes) -> Mail | None:
    """None for any other compound file, such as an old Word document."""
    with olefile.OleFileIO(io.BytesIO(content)) as file:
        paths = [tuple(path) for path in file.listdir()]
        if not any(path[0].startswith(_STREAM) for path in paths):
            return None
        # Streams may share their sectors, and so unpack to far more than the file.
        if sum(entry.size for entry in file.direntries[1:] if entry) > len(content):
            raise ValueError("its streams overlap")
        return _Storage(file, paths, ()).mail()


class _Storage:
    def __init__(
        self, file: olefile.OleFileIO, paths: list[tuple[str, ...]], at: tuple[str, ...]
    ) -> None:
        self._file, self._at = file, at
        self._paths = [path for path in paths if path[: len(at)] == at]
        self._names = {path[len(at)] for path in self._paths}

    def mail(self) -> Mail:
        mail = Mail()
        headers = self._text(_HEADERS).lstrip()
        if headers.startswith("Microsoft Mail Internet Headers"):
            headers = headers.partition("\n")[2]
        for name, value in HeaderParser().parsestr(headers).raw_items():
            if not name.lower().startswith("content-"):
                mail.set_raw(name, value)
        if "from" not in mail:
            address = self._text(_SMTP_ADDRESS) or self._text(_ADDRESS)
            mail.set_raw("From", f'"{quote(self._text(_NAME))}" <{address}>')
        if "subject" not in mail:
            mail.set_raw("Subject", self._text(_SUBJECT))
        mail["Content-Type"] = "multipart/mixed"
        html, text = self._text(_HTML) or page_text(self._bytes(_HTML), None), self._text(_TEXT)
        if not (html or text) and (rich := self._bytes(_RICH_TEXT)):
            mail.attach(_part(rich, "application/rtf", "text.rtf"))
        kind = "text/html" if html else "text/plain"
        mail.attach(_part((html or text).encode(), f"{kind}; charset=utf-8"))
        for name in sorted(n for n in self._names if n.startswith(_ATTACHMENT))[: MOST_PARTS + 1]:
            mail.attach(self._within(name)._attachment())
        return mail

    def _attachment(self) -> Mail:
        if (inner := f"{_STREAM}{_CONTENT}000D") in self._names:
            holder = Mail()
            holder["Content-Type"] = "message/rfc822"
            holder.attach(self._within(inner).mail() if len(self._at) < 2 * DEEPEST else Mail())
            return holder
        name = self._text(_FILE_NAME) or self._text(_SHORT_FILE_NAME) or "attachment"
        return _part(self._bytes(_CONTENT), "application/octet-stream", name)

    def _within(self, name: str) -> "_Storage":
        return _Storage(self._file, self._paths, (*self._at, name))

    def _bytes(self, number: str, type: str = "0102") -> bytes:
        name = f"{_STREAM}{number}{type}"
        return self._file.openstream([*self._at, name]).read() if name in self._names else b""

    def _text(self, number: str) -> str:
        wide = self._bytes(number, "001F").decode("utf-16-le", "replace")
        return (wide or labelled_text(self._bytes(number, "001E").rstrip(b"\0"))[0]).rstrip("\0")


def _part(content: bytes, kind: str, name: str = "") -> Mail:
    part = Mail()
    part["Content-Type"] = kind
    if name:
        part.add_header("Content-Disposition", "attachment", filename=" ".join(name.split()))
    part.set_payload(content)
    return part
