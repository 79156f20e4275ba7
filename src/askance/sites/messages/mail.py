"""What people hand over, as a `Message`: a text, a mail, a page, a PDF or a picture."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message as Mail
from email.utils import parsedate_to_datetime
from itertools import count
from pathlib import PurePath

from askance.errors import AskanceError
from askance.files.decoding import labelled_text
from askance.files.mail import Part, header, parse, walk, without_envelope
from askance.sites.messages.attachments import CALENDAR, PDF, PICTURE, read_attachment
from askance.sites.messages.authentication import authentication_of
from askance.sites.messages.forwards import mailbox_in, split_forward
from askance.sites.messages.links import refuse_if_too_long
from askance.sites.messages.markup import read_markup
from askance.sites.messages.message import DEEPEST, MOST_PARTS, Message, Passage

MOST_PICTURES_READ = 3
MOST_SECONDS = 30  # Each PDF or picture has its limits, but a mail may hold many.
_FEW_WORDS = 200  # Characters. With no more text than this, a picture may be the message.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_HEADER = re.compile(rb"[!-9;-~]+:(?!//)")
_OF_MAIL = re.compile(rb"(?im)^(?:content-type|content-transfer-encoding|mime-version|received):")
_ADDRESSING = re.compile(rb"(?im)^(?:from|to|subject|date|message-id):")
_MARKUP = re.compile(r"(?i)<(?:html|body|svg|script|!doctype|a\s[^<>]{0,500}href|/p>|/div>|br>)")


def read_message(content: str | bytes, name: str = "message") -> Message:
    """`name` is for the report. Raises `AskanceError` if nothing can be read."""
    refuse_if_too_long(content)
    saved = content.encode(errors="replace") if isinstance(content, str) else content
    if not saved.strip():
        raise AskanceError("The message is empty.")
    if (mail := _as_mail(saved)) is not None:
        return _Reader(name, isinstance(content, str)).read(mail)
    message = Message(name)
    if isinstance(content, bytes) and (PDF.match(saved) or PICTURE.match(saved)):
        place = PurePath(name).name if PurePath(name).suffix else "file"
        read_attachment(saved, message, place, is_wanted=True)
        if message.unread and not (message.text or message.links or message.passages):
            why = message.unread[place]
            stop = "" if "pip install" in why else "."  # It would be copied with the command.
            raise AskanceError(f"Cannot read the file: {why}{stop}")
    elif CALENDAR.match(saved):
        read_attachment(saved, message, "invitation")
    else:
        text = saved.decode() if isinstance(content, str) else labelled_text(saved)[0]
        if "\0" in text:
            raise AskanceError("That is no text, mail, PDF or picture that Askance can read.")
        _write(text.replace("\r\n", "\n"), message, is_markup=bool(_MARKUP.search(text)))
        split_forward(message)
    return message


def may_hold_files(text: str) -> bool:
    """Whether reading this text could mean opening a PDF or a picture."""
    return bool(re.search(r"(?im)^content-(?:type|disposition):", text.replace("\r", "\n")))


def _as_mail(saved: bytes) -> Mail | None:
    if saved.startswith(_COMPOUND_FILE):
        from askance.sites.messages.outlook import outlook_mail

        try:
            return outlook_mail(saved)
        except Exception as error:  # olefile lets all kinds through.
            raise AskanceError("Cannot read the Outlook file: it is damaged.") from error
    if saved.startswith((b"\xff\xfe", b"\xfe\xff")):  # As Notepad may save it.
        saved = labelled_text(saved)[0].encode()
    head = re.split(rb"\n\r?\n", without_envelope(saved[:500_000]), maxsplit=1)[0]
    # Typed text may have "From: Mum" too, and there "https://..." would pass for a header.
    is_addressed = len(_ADDRESSING.findall(head)) > 1 and b"\nhttp" not in head
    if not (_HEADER.match(head) and (_OF_MAIL.search(head) or is_addressed)):
        return None
    try:
        return parse(saved)
    except ValueError as error:
        raise AskanceError(f"Cannot read the e-mail: {error}.") from None


def _write(text: str, message: Message, is_markup: bool) -> None:
    if is_markup:
        read_markup(text, message)
    else:
        message.write(text)


class _Reader:
    """Its limits hold for a mail and all the mails within it together."""

    def __init__(self, name: str, was_text: bool) -> None:
        self._name, self._was_text = name, was_text
        self._parts, self._pictures = count(1), count(1)
        self._deadline = time.monotonic() + MOST_SECONDS

    def read(self, mail: Mail, depth: int = 0) -> Message:
        message = Message(self._name, header(mail, "subject"))
        message.sender_name, message.sender = mailbox_in(header(mail, "from"))
        message.reply_to = mailbox_in(header(mail, "reply-to"))[1]
        message.authentication = authentication_of(mail, message.sender.rpartition("@")[2])
        with suppress(ValueError, OverflowError):
            message.date = parsedate_to_datetime(header(mail, "date")).isoformat()
        message.passages.append(Passage(message.subject))
        for part in sorted(_own_parts(mail), key=lambda part: not part.is_body):
            if next(self._parts) > MOST_PARTS:
                message.unread["parts"] = f"only the first {MOST_PARTS} were read"
                break
            if not part.is_body and time.monotonic() > self._deadline:
                message.unread["parts"] = f"some were not reached in {MOST_SECONDS} seconds"
                break
            self._read_part(part, message, depth)
        split_forward(message, depth)
        return message

    def _read_part(self, part: Part, message: Message, depth: int) -> None:
        name, content = " ".join(part.name.split())[:200], part.content()
        is_text = part.kind in ("text/plain", "text/html") and not (part.attached or name)
        if is_text and not CALENDAR.match(content):
            words = message.text
            _write(self._text(part), message, is_markup=part.kind == "text/html")
            if part.superseded and words:
                message.text = words
        elif part.message.is_multipart() or name.lower().endswith((".eml", ".msg")):
            self._read_inner(part, message, name or "attached mail", depth + 1)
        elif content:
            is_wanted = bool(PICTURE.match(content)) and len(message.text) < _FEW_WORDS
            is_wanted = is_wanted and next(self._pictures) <= MOST_PICTURES_READ
            charset = part.message.get_content_charset()
            read_attachment(content, message, name or part.kind, part.kind, charset, is_wanted)

    def _read_inner(self, part: Part, message: Message, name: str, depth: int) -> None:
        if depth > DEEPEST:
            message.unread[name] = f"it lies within over {DEEPEST} other mails"
            return
        try:
            inner = _attached_mail(part)
        except AskanceError:
            inner = None
        if inner is not None:
            message.forwarded.append(self.read(inner, depth))
        else:
            message.unread[name] = "it is damaged"

    def _text(self, part: Part) -> str:
        """A mail that came as text has been decoded once, whatever charset it names."""
        encoding = header(part.message, "content-transfer-encoding").lower()
        content = part.content()
        is_decoded = self._was_text and encoding not in ("base64", "quoted-printable")
        text = labelled_text(content, "utf-8")[0] if is_decoded else part.text()[0]
        if part.message.get_param("format") == "flowed":  # RFC 3676.
            text = text.replace(" \n", "" if part.message.get_param("delsp") == "yes" else " ")
        return text


def _own_parts(mail: Mail) -> Iterator[Part]:
    """Its leaves, of which an attached mail is one."""
    within: set[int] = set()
    for part in walk(mail):
        if id(part.message) in within:
            continue
        if part.kind.startswith("message/"):
            within.update(map(id, part.message.walk()))
            if part.kind != "message/delivery-status":
                yield part
        elif not part.message.is_multipart():
            yield part


def _attached_mail(part: Part) -> Mail | None:
    if not part.message.is_multipart():
        return _as_mail(part.content())
    inner = next(each for each in part.message.walk() if each is not part.message)
    if not inner.keys() and header(part.message, "content-transfer-encoding").lower() == "base64":
        inner["Content-Transfer-Encoding"] = "base64"  # Forbidden here, but programs do it.
        return _as_mail(Part(inner).content())
    return inner
