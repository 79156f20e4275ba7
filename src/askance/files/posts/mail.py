"""Mailboxes and single messages: what each sender wrote, without what they quoted."""

import re
from collections import Counter
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.errors import MessageError
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from typing import cast

from askance.files.formats import encoding_of
from askance.files.posts.markup import html_text
from askance.files.posts.post import CHUNK_BYTES, Origin, Post
from askance.files.posts.streams import LONGEST_RECORD

# Many programs leave a sentence's "From " unescaped, so a date or a known header must follow.
_ENVELOPE = (
    rb"From (?:[^\n]{0,200} \w{3} +\d\d? +\d\d:\d\d[^\n]{0,20} \d{4}[^\n]{0,40}\n"
    rb"|[^\n]{0,200}\n(?i:from|to|date|subject|received|return-path|message-id|x-[\w-]+): )"
)
BEFORE_MESSAGE = re.compile(rb"\n(?=%s)" % _ENVELOPE)
_HEADER = re.compile(rb"(?im)^(from|subject|date|message-id|newsgroups|received|mime-version):")
_QUOTED_HTML = "blockquote[type=cite],.gmail_quote,.yahoo_quoted,.moz-cite-prefix"
_QUOTED = re.compile(r"(?m)^(?:.{0,200}(?:wrote|writes): *\n\s{0,9})? {0,3}>.*\n?")
_ORIGINAL = re.compile(r"(?im)^(?:-{2,9} ?Original Message ?-{2,9}|From: .*\nSent: .*)$")
_ESCAPED_FROM = re.compile(r"(?m)^>(?=From )")
_LONGEST_HEADER = 2000


def is_mailbox(opening: bytes) -> bool:
    return bool(re.match(rb"\s*From [^\n]*\n[\w-]+:", opening))


def is_message(opening: bytes) -> bool:
    headers = re.split(rb"\n\r?\n", opening, maxsplit=1)[0]
    return bool(re.match(rb"[\w-]+: ", headers)) and len(_HEADER.findall(headers)) > 1


def mailbox_posts(origin: Origin, line: int, block: bytes, counts: Counter[str]) -> Iterator[Post]:
    for saved in BEFORE_MESSAGE.split(block):
        if saved.strip():
            yield from message_posts(origin, line, saved.lstrip(), counts)
        line += saved.count(b"\n") + 1


def message_posts(
    origin: Origin, line: int, saved: bytes, counts: Counter[str], *, quotes: bool = False
) -> Iterator[Post]:
    try:
        # The older policy, because the newer is slow and raises on some malformed headers.
        mail = message_from_bytes(saved)
        if not mail.keys():
            raise MessageError
        parts = list(_text_parts(mail))
        texts, intact = zip(("", True), *(_text(part, quotes) for part in parts), strict=True)
        forum = parseaddr(_header(mail, "list-id"))[1] or _header(mail, "newsgroups").split(",")[0]
        post = Post(
            _header(mail, "message-id").strip("<>") or None,
            _header(mail, "subject"),
            "\n".join(texts).strip(),
            forum or origin.forum,
            _header(mail, "from"),
            _date(_header(mail, "date")),
            origin.source,
            line,
        )
    except (MessageError, RecursionError, ValueError, LookupError, TypeError):
        yield origin.damaged(line, "the message's headers or parts cannot be read")
        return
    shortened = len(saved) > LONGEST_RECORD - CHUNK_BYTES
    counts["repaired"] += shortened or not all(intact) or any(p.defects for p in [mail, *parts])
    yield post


def _text_parts(part: Message) -> Iterator[Message]:
    if part.get_content_disposition() == "attachment":
        return
    if not part.is_multipart():
        # A multipart whose boundary is missing has no parts, but still has its text.
        kind = part.get_content_type()
        if kind in ("text/plain", "text/html") or kind.startswith("multipart/"):
            yield part
        return
    inner = [list(_text_parts(each)) for each in cast(list[Message], part.get_payload())]
    if part.get_content_subtype() == "alternative":
        # The last is the richest, and the only one sure to have the links' addresses.
        inner = [each for each in inner if any(text.get_payload() for text in each)][-1:]
    for parts in inner:
        yield from parts


def _text(part: Message, quotes: bool) -> tuple[str, bool]:
    content = cast(bytes, part.get_payload(decode=True))
    text, intact = decoded(content, part.get_content_charset())
    text = _ESCAPED_FROM.sub("", text)
    if part.get_content_subtype() == "html":
        # Any other blockquote is how a mail program indents the sender's own words.
        text = html_text(text, without="" if quotes else _QUOTED_HTML, quote_mark="")
    if quotes:
        return text.strip(), intact
    return _QUOTED.sub("", _ORIGINAL.split(text, maxsplit=1)[0]).strip(), intact


def decoded(content: bytes, charset: str | None = None) -> tuple[str, bool]:
    """The text, and whether it was in the encoding that it claimed or seemed to be in."""
    try:
        text, intact = content.decode(charset or _likely_encoding(content)), True
        text.encode()  # UTF-7 can hold half a character.
    except (LookupError, ValueError):  # Senders invent charsets.
        text, intact = content.decode(_likely_encoding(content), "replace"), False
    return text.replace("\r\n", "\n"), intact


def _likely_encoding(content: bytes) -> str:
    return "utf-8" if content.isascii() else encoding_of(content)


def _header(mail: Message, name: str) -> str:
    raw = next((value for key, value in mail.raw_items() if key.lower() == name), "")
    text = " ".join(decoded(raw[:_LONGEST_HEADER].encode(errors="surrogateescape"))[0].split())
    return str(policy.default.header_factory("subject", text)) if "=?" in text else text


def _date(written: str) -> str:
    try:
        return parsedate_to_datetime(written).isoformat()
    except (ValueError, OverflowError):
        return ""
