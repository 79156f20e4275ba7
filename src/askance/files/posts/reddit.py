"""Reddit's dumps: a JSON object a line, for posts and comments alike."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson

from askance.files.posts.layouts import Columns
from askance.files.posts.markup import markdown_text, unescaped
from askance.files.posts.post import Origin, Post
from askance.files.posts.streams import as_utf8

DELETED = re.compile(r"(?i)\\?\[ ?(deleted|removed)( by [^\]]{1,200})? ?\\?\]\Z")
_NO_RECORD = re.compile(rb"\s*+(#|//|```|[\[\]]?\s*\Z)")
_ON_REDDIT = re.compile(r"https?://([\w-]+\.)?(reddit\.com|redd\.it)/")


def is_reddit(opening: bytes) -> bool:
    """Whether the rows have Reddit's fields, and are not a table that someone made of them."""
    records = [record for line in opening.split(b"\n")[:50] if (record := _record(line)[0])]
    return any(
        "subreddit" in record
        and ("body" in record or "selftext" in record or {"title", "created_utc"} <= record.keys())
        for record in records
    ) and not any("text" in record for record in records)


def reddit_posts(
    origin: Origin, columns: Columns, first_line: int, block: bytes, counts: Counter[str]
) -> Iterator[Post]:
    for number, line in enumerate(as_utf8(block).split(b"\n"), first_line):
        if not line.startswith(b"{") and _NO_RECORD.match(line):
            continue
        record, repaired = _record(line)
        if record is None:
            yield origin.damaged(number, "the line is not a whole JSON object")
            continue
        title, body = record.get("title") or "", record.get("body") or record.get("selftext") or ""
        has_text = "body" in record or "title" in record or "selftext" in record
        if not (has_text and isinstance(title, str) and isinstance(body, str)):
            yield origin.damaged(number, "the line is neither a post nor a comment")
            continue
        title, body = _live(title), _live(body)
        if not title and not body:
            counts["deleted"] += 1
            continue
        text, link = markdown_text(body), record.get("url")
        if isinstance(link, str) and link.startswith("http") and not _ON_REDDIT.match(link):
            text = f"{text}\n{unescaped(link)}".lstrip()
        counts["repaired"] += repaired
        post = Post(
            record.get("id"),
            title,
            text,
            str(record.get(columns.forum) or record.get("subreddit") or origin.forum),
            _live(str(record.get("author") or "")),
            _date(record.get("created_utc") or record.get("created")),
            origin.source,
            number,
        )
        yield post._replace(cells=_cells(record)) if columns.keep else post


def _cells(record: dict[str, Any]) -> dict[str, Any]:
    path = str(record.get("permalink"))
    return record | ({"link": f"https://www.reddit.com{path}"} if path.startswith("/") else {})


def _record(line: bytes) -> tuple[dict[str, Any] | None, bool]:
    """The line's object, and whether it needed repair."""
    record, repaired = None, False
    try:
        record = orjson.loads(line.rstrip(b", \r"))
    except orjson.JSONDecodeError:
        # Real dumps have runs of NUL, raw control characters and halves of emoji.
        with suppress(ValueError, RecursionError):
            text = line.decode(errors="replace").replace("\0", "").strip("\ufeff, \r")
            mended = json.dumps(json.loads(text, strict=False), ensure_ascii=False)
            record, repaired = json.loads(mended.encode(errors="replace")), True
    if isinstance(record, dict) and "kind" in record and "data" in record:
        record = record["data"]  # As the API wraps it.
    return record if isinstance(record, dict) else None, repaired


def _live(text: str) -> str:
    text = text.strip()
    if "&" in text:
        # Reddit escapes the Markdown, which has entities of its own.
        text = unescaped(text.replace("&amp;", "&")).replace("\u200b", "")
    return "" if DELETED.match(text) else text


def _date(seconds: Any) -> str:
    try:
        seconds = float(seconds)
        seconds //= 1000 if seconds > 1e11 else 1  # pandas saves milliseconds.
        return datetime.fromtimestamp(seconds, UTC).isoformat()[:19]
    except (TypeError, ValueError, OverflowError, OSError):
        return ""
