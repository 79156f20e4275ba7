"""Mailboxes and single messages: what each sender wrote, without what they quoted."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from email.errors import MessageError
from email.utils import parseaddr, parsedate_to_datetime

from askance.files.mail import BEFORE_MESSAGE, Part, header, parse, walk
from askance.files.posts.markup import html_text
from askance.files.posts.post import CHUNK_BYTES, Origin, Post
from askance.files.posts.streams import LONGEST_RECORD
from askance.files.rows import typed_cells

_QUOTED_HTML = "blockquote[type=cite],.gmail_quote,.yahoo_quoted,.moz-cite-prefix"
_QUOTED = re.compile(r"(?m)^(?:.{0,200}(?:wrote|writes): *\n\s{0,9})? {0,3}>.*\n?")
_ORIGINAL = re.compile(r"(?im)^(?:-{2,9} ?Original Message ?-{2,9}|From: .*\nSent: .*)$")
_ESCAPED_FROM = re.compile(r"(?m)^>(?=From )")


def mailbox_posts(
    origin: Origin, keep: Sequence[str], line: int, block: bytes, counts: Counter[str]
) -> Iterator[Post]:
    for saved in BEFORE_MESSAGE.split(block):
        if saved.strip():
            yield from message_posts(origin, line, saved, counts, keep=keep)
        line += saved.count(b"\n") + 1


def message_posts(
    origin: Origin,
    line: int,
    saved: bytes,
    counts: Counter[str],
    *,
    quotes: bool = False,
    keep: Sequence[str] = (),
) -> Iterator[Post]:
    try:
        mail = parse(saved)
        if not mail.keys():
            raise MessageError
        parts = [part for part in walk(mail) if part.is_body]
        texts, intact = zip(("", True), *(_text(part, quotes) for part in parts), strict=True)
        forum = parseaddr(header(mail, "list-id"))[1] or header(mail, "newsgroups").split(",")[0]
        post = Post(
            header(mail, "message-id").strip("<>") or None,
            header(mail, "subject"),
            "\n".join(texts).strip(),
            forum or origin.forum,
            header(mail, "from"),
            _date(header(mail, "date")),
            origin.source,
            line,
            cells=typed_cells((name, header(mail, name.replace("_", "-"))) for name in keep),
        )
    except (MessageError, RecursionError, ValueError, LookupError, TypeError):
        yield origin.damaged(line, "the message's headers or parts cannot be read")
        return
    shortened = len(saved) > LONGEST_RECORD - CHUNK_BYTES
    is_broken = bool(mail.defects) or any(part.message.defects for part in parts)
    counts["repaired"] += shortened or is_broken or not all(intact)
    yield post


def _text(part: Part, quotes: bool) -> tuple[str, bool]:
    text, intact = part.text()
    text = _ESCAPED_FROM.sub("", text)
    if part.kind == "text/html":
        # Any other blockquote is how a mail program indents the sender's own words.
        text = html_text(text, without="" if quotes else _QUOTED_HTML, quote_mark="")
    if quotes:
        return text.strip(), intact
    return _QUOTED.sub("", _ORIGINAL.split(text, maxsplit=1)[0]).strip(), intact


def _date(written: str) -> str:
    try:
        return parsedate_to_datetime(written).isoformat()
    except (ValueError, OverflowError):
        return ""
