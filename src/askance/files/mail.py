"""E-mail as it is saved: where messages begin, their headers, and their parts."""

import codecs
import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import Any, NamedTuple, cast

from askance.files.decoding import labelled_text

# Many programs leave a body's "From " unescaped, so a message starts only where the line is
# shaped like an envelope and headers follow. Moving mail between boxes adds escaped envelopes.
_ESCAPED = rb"(?:>+From [^\n]{0,200}\n){0,3}"
_KNOWN = rb"(?i:from|to|date|subject|received|return-path|delivered-to|message-id|x-[\w-]+): "
_DATED = (
    rb"[^\n:]{0,200}\w{3},? (?:\w{3} +\d\d?|\d\d? \w{3}) +(?:\d{4} )?\d\d?:\d\d"
    rb"[A-Z\d :()+-]{0,40}(?:remote from \S{1,60})?\r?\n%s(?:[\w-]+:|[^\n]{0,200}\n%s)"
) % (_ESCAPED, _KNOWN)
_ADDRESSED = (
    rb"(?:[^\s@]{1,100}@[^\s:]{1,100}|[a-z\d-]{0,60}|MAILER-DAEMON)"
    rb"(?: [^\n]{0,60}\d:\d\d[^\n]{0,30})? ?\r?\n%s%s"
) % (_ESCAPED, _KNOWN)
_ENVELOPE = rb"From (?:%s|%s)" % (_DATED, _ADDRESSED)
BEFORE_MESSAGE = re.compile(rb"\n(?=%s)" % _ENVELOPE)
_ENVELOPES = re.compile(rb"\s*(?:>*From (?!\s*:)[^\n]*\n\s*)*")
_HEADER = re.compile(rb"(?im)^(from|subject|date|message-id|newsgroups|received|mime-version):")
_ENCODED_WORDS = re.compile(r"(?:=\?[!->@-~]+\?[BbQq]\?[ ->@-~]*\?=(?: (?==\?))?)+")
_LONGEST_HEADER = 20_000
# The parser makes an object of each line and part, and tries every open boundary on each line.
MOST_LINES, MOST_BOUNDARIES, MOST_LEVELS = 1_000_000, 100_000, 50
_MOST_PARAMETERS = 100


class Part(NamedTuple):
    """A message, or a part of one at any depth."""

    message: Message
    attached: bool = False
    """Whether it is an attachment, or lies within one."""
    superseded: bool = False
    """Whether a richer alternative says the same."""

    @property
    def kind(self) -> str:
        """The media type. A multipart whose boundary is missing still has its text."""
        kind = self.message.get_content_type()
        is_broken = kind.startswith("multipart/") and not self.message.is_multipart()
        return "text/plain" if is_broken else kind

    @property
    def is_body(self) -> bool:
        """Whether a mail program shows it as the message's text."""
        return self.kind in ("text/plain", "text/html") and not (self.attached or self.superseded)

    @property
    def name(self) -> str:
        return _ENCODED_WORDS.sub(_plain_words, self.message.get_filename(""))

    def content(self) -> bytes:
        """Empty for a part that only holds others."""
        return cast(bytes, self.message.get_payload(decode=True) or b"")

    def text(self) -> tuple[str, bool]:
        return labelled_text(self.content(), self.message.get_content_charset())


def is_mailbox(opening: bytes) -> bool:
    return bool(re.match(rb"\s*" + _ENVELOPE, opening)) or (
        opening.lstrip().startswith(b"From ") and is_message(without_envelope(opening))
    )


def is_message(opening: bytes) -> bool:
    headers = re.split(rb"\n\r?\n", opening, maxsplit=1)[0]
    return bool(re.match(rb"[\w-]+: ", headers)) and len(_HEADER.findall(headers)) > 1


def without_envelope(saved: bytes) -> bytes:
    """Some programs save even one message with a mailbox's first line."""
    return _ENVELOPES.sub(b"", saved.removeprefix(codecs.BOM_UTF8), count=1)


def parse(saved: bytes) -> Message:
    """Raises `ValueError` past a limit."""
    if len(saved) > MOST_BOUNDARIES:
        if saved.count(b"\n") + saved.count(b"\r") - saved.count(b"\r\n") > MOST_LINES:
            raise ValueError(f"it has over {MOST_LINES:,} lines")
        if saved.count(b"\n--") + saved.count(b"\r--") > MOST_BOUNDARIES:
            raise ValueError(f"it has over {MOST_BOUNDARIES:,} parts")
    # The older policy, because the newer is slow and raises on some malformed headers.
    return message_from_bytes(without_envelope(saved), _Bounded)


class _Bounded(Message):
    _level = 0

    def attach(self, payload: Any) -> None:
        if self._level == MOST_LEVELS:
            raise ValueError(f"its parts are nested over {MOST_LEVELS} levels deep")
        payload._level = self._level + 1
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        if ";" in value and name.lower().startswith("content-"):  # Splitting them is quadratic.
            value = ";".join(value[:_LONGEST_HEADER].split(";")[:_MOST_PARAMETERS])
        super().set_raw(name, value)


def walk(message: Message, attached: bool = False) -> Iterator[Part]:
    """The message and all that it holds, in order."""
    attached = attached or message.get_content_disposition() == "attachment"
    yield Part(message, attached)
    if not message.is_multipart():
        return
    held = cast(list[Message], message.get_payload())
    inner = [list(walk(each, attached)) for each in held]
    richest = None
    if message.get_content_subtype() == "alternative":
        # The last is the only one sure to have the links' addresses.
        richest = next(filter(_has_prose, reversed(inner)), None)
    for parts in inner:
        is_poorer = richest is not None and parts is not richest
        yield from (part._replace(superseded=True) if is_poorer else part for part in parts)


def header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    written = raw[:_LONGEST_HEADER].replace("\0", "").encode(errors="surrogateescape")
    return _ENCODED_WORDS.sub(_plain_words, " ".join(labelled_text(written)[0].split()))


def _plain_words(found: re.Match[str]) -> str:
    """Neighbours are decoded together, since a character may be split between two."""
    try:
        runs = decode_header(found[0])
    except HeaderParseError:
        return found[0]
    # A language may follow the charset, as in utf-8*en.
    return "".join(labelled_text(run, (label or "").partition("*")[0])[0] for run, label in runs)


def _has_prose(parts: list[Part]) -> bool:
    return any(part.is_body and part.message.get_payload() for part in parts)
