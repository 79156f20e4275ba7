"""Stack Exchange's Posts.xml.

Each row is parsed alone. So damage spoils one row, and the parser never sees a DOCTYPE, whose
entities could fill memory or name other files.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import ParseError, fromstring

from askance.files.posts.markup import html_text
from askance.files.posts.post import Origin, Post
from askance.files.posts.streams import as_utf8

BEFORE_ROW = re.compile(rb"(?=<row\s)")
_COMMENT = re.compile(rb"(?s)<!--(?:(?!<!--|-->).)*+-->")
_ROOT = re.compile(rb"<(\w+)")
_ROW = re.compile(rb"""<row(?:\s++[\w:]++\s*=\s*(?:"[^"]*+"|'[^']*+'))*+\s*(?=/?>)""")
_BETWEEN_ROWS = re.compile(rb"(?:\s|/?>|</row>|</posts>)*+")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCE = re.compile(r"&(?:#x([0-9a-fA-F]{1,8});|#([0-9]{1,9});|(?!(?:lt|gt|amp|quot|apos);))")
_NOT_THE_SITE = re.compile(r"(?i)(\.(xml|gz|bz2|xz|zst))+$|(^|[-_. ])posts(?![a-z])| \(\d+\)")
_QUESTION_OR_ANSWER = ("1", "2")


def root_element(opening: bytes) -> bytes | None:
    found = opening.lstrip().startswith(b"<") and _ROOT.search(_COMMENT.sub(b"", opening))
    return found[1] if found else None


def site_of(path: Path) -> str:
    """`coffee`, for coffee.stackexchange.com/Posts.xml or coffee-Posts.xml."""
    name = _NOT_THE_SITE.sub("", path.name).strip("-_. ") or path.parent.resolve().name
    return re.sub(r"(\.stackexchange)?\.(com|net)$", "", name)


def stackexchange_posts(
    origin: Origin, keeps: bool, line: int, block: bytes, counts: Counter[str]
) -> Iterator[Post]:
    block = _COMMENT.sub(lambda found: b"\n" * found[0].count(b"\n"), as_utf8(block))
    prologue, *rows = re.split(rb"<row(?=\s)", block)
    if b"PostTypeId=" in prologue:
        yield origin.damaged(line + prologue.rstrip().count(b"\n"), "the row has lost its start")
    line += prologue.count(b"\n")
    for rest in rows:
        row = b"<row" + rest
        found = _ROW.match(row)
        fields, repaired = _fields(found[0] + b"/>") if found else (None, False)
        if fields is None:
            yield origin.damaged(line, "the row is not valid XML")
        elif fields.get("PostTypeId", "1") not in _QUESTION_OR_ANSWER:
            counts["other"] += 1
        elif "DeletionDate" in fields or not (fields.get("Body") or fields.get("Title")):
            counts["deleted"] += 1
        else:
            counts["repaired"] += repaired
            yield Post(
                fields.get("Id"),
                fields.get("Title", ""),
                html_text(fields.get("Body", "")),
                origin.forum,
                fields.get("OwnerDisplayName") or fields.get("OwnerUserId", ""),
                fields.get("CreationDate", "")[:19],
                origin.source,
                line,
                cells={name.lower(): value for name, value in fields.items()} if keeps else {},
            )
        # Whatever else stands between two rows was once a row.
        stray = found and _BETWEEN_ROWS.match(row, found.end())
        if stray and b'="' in row[stray.end() :]:
            place = line + row.count(b"\n", 0, stray.end())
            yield origin.damaged(place, "the row has lost its start")
        line += row.count(b"\n")


def _fields(row: bytes) -> tuple[dict[str, str] | None, bool]:
    """The row's attributes, and whether it needed repair."""
    try:
        return fromstring(row).attrib, False
    except ParseError:
        text = _REFERENCE.sub(_legal_reference, _ILLEGAL.sub(" ", row.decode(errors="replace")))
    try:
        return fromstring("<" + text[1:].replace("<", "&lt;")).attrib, True
    except ParseError:
        return None, False


def _legal_reference(found: re.Match[str]) -> str:
    if found[0] == "&":
        return "&amp;"
    code = int(found[1], 16) if found[1] else int(found[2])
    return " " if code > 0x10FFFF or _ILLEGAL.match(chr(code)) else found[0]
