"""Telegram Desktop's export as HTML, which is its default."""

import re
from collections import Counter
from collections.abc import Iterator

from askance.files.posts.markup import html_text
from askance.files.posts.post import Origin, Post
from askance.files.posts.streams import as_utf8

# A message of the class `joined` names no author, so it must stay with the one before.
BEFORE_AUTHOR = re.compile(rb'(?=<div class="message default clearfix")')
_BEFORE_MESSAGE = re.compile(r'(?=<div class="message )')
_ID = re.compile(r'id="message(\d{1,18})"')
_DATE = re.compile(
    r'date details" title="(\d\d)\.(\d\d)\.(\d{4}) (\d\d:\d\d:\d\d)(?: UTC([-+]\d\d:\d\d))?"'
)


def is_telegram_page(opening: bytes) -> bool:
    return opening.lstrip().startswith(b"<") and b'<div class="page_body chat_page">' in opening


def chat_name(opening: bytes) -> str:
    return _within(opening.decode(errors="replace"), "text bold")


def page_posts(origin: Origin, line: int, block: bytes, counts: Counter[str]) -> Iterator[Post]:
    before, *messages = _BEFORE_MESSAGE.split(as_utf8(block).decode(errors="replace"))
    line, author = line + before.count("\n"), ""
    for message in messages:
        author = _within(message.partition('"forwarded body"')[0], "from_name") or author
        if text := _within(message, "text") or _within(message, "question bold"):
            id, date = _ID.search(message), _DATE.search(message)
            written = "{2}-{1}-{0}T{3}{4}".format(*date.groups("")) if date else ""
            yield Post(
                id and int(id[1]), "", text, origin.forum, author, written, origin.source, line
            )
        else:
            counts["other"] += 1
        line += message.count("\n")


def _within(markup: str, classes: str) -> str:
    """The text of the first such `div`. None of those that are read holds another."""
    inner = markup.partition(f'<div class="{classes}">')[2].partition("</div>")[0]
    return html_text(inner) if inner else ""
