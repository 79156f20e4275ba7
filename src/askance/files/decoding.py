"""Bytes to text: by their label if they have one, and otherwise by what they look like."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice
from typing import IO, TextIO

import webencodings

from askance.errors import AskanceError
from askance.files.rows import is_undecodable
from askance.files.streams import Joined, pieces_of

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MARKS = (codecs.BOM_UTF8, *UTF16_MARKS)  # They outrank a label.
_CODE_PAGES = "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874".split()
_CODE_PAGES += "cp932 gb18030 cp949 big5".split()
# No code page uses these separators within a letter.
_ACCENTED_CELL = re.compile(rb'(?<![^\n\r\t,;"])[^\n\r\t,;"\x80-\xff]*+[\x80-\xff][^\n\r\t,;"]*')
# A lone à is as good a Hebrew or Russian word, so the commonest code page gets the doubt.
_PRIOR_ODDS: dict[str | None, float] = {"Windows-1252": 2.5}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")
_WIDE = re.compile(rb"(?s).{0,200}?(\0[^\0]){2}")
_MOST_CELLS, _EVIDENCE_BYTES = 1000, 4 << 20

# Where Python's codec is narrower than what mail programs write under the label.
_WIDER = {"gbk": "gb18030", "iso2022_jp": "iso2022_jp_ext"}
_ASCII = ("us-ascii", "ascii", "ansi_x3.4-1968")
_DEFAULTS = ("utf-8", "cp1252")  # Programs claim these without looking.
# Python has these codecs too, but they are no charsets, and some take quadratic time.
_NOT_CHARSETS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape")
_META_CHARSET = re.compile(rb"""(?i)<meta[^<>]{1,200}?charset=["']?([\w-]{1,30})""")


def text_of(content: bytes, errors: str = "strict") -> str:
    """A whole file's text."""
    return content.decode(encoding_of(content), errors).lstrip("\ufeff")


def open_text(
    stream: IO[bytes] | io.RawIOBase, stack: ExitStack, errors: str = "surrogateescape"
) -> TextIO:
    """A stream's text. Bytes that are not text become lone surrogates: see `is_undecodable`."""
    utf8 = io.BufferedReader(Joined(in_utf8(pieces_of(stream), errors)))
    return stack.enter_context(io.TextIOWrapper(utf8, "utf-8", errors))


def in_utf8(pieces: Iterator[bytes], errors: str = "surrogateescape") -> Iterator[bytes]:
    """ASCII is the same in any code page, so the choice waits for the first other byte."""
    for position, piece in enumerate(pieces):
        if not piece.isascii() or (position == 0 and b"\0" in piece):
            break
        yield piece
    else:
        return
    ahead = bytearray(piece)
    while len(ahead) < _EVIDENCE_BYTES and (piece := next(pieces, b"")):
        ahead += piece
    # Unless this is the end, it may stop in half a character.
    encoding = encoding_of(bytes(ahead.rstrip(bytes(range(128, 256))) if piece else ahead))
    if encoding == "utf-8-sig":
        yield from chain([bytes(ahead).removeprefix(codecs.BOM_UTF8)], pieces)
        return
    if errors == "surrogateescape" and encoding.lower().startswith("utf-16"):
        errors = "strict"  # Its bytes mean nothing one by one.
    try:
        for text in codecs.iterdecode(chain([bytes(ahead)], pieces), encoding, errors):
            yield text.encode(errors="surrogatepass")  # What was not text stays so.
    except UnicodeError as error:
        raise AskanceError(
            f"its {encoding.upper()} text is damaged, or cut off in the middle of a character."
        ) from error


def eager_decoder(opening: bytes) -> codecs.IncrementalDecoder:
    """Enough to find lines, with no reading ahead. A code page's letters stay lone surrogates."""
    if any(mark.startswith(opening[:2]) for mark in UTF16_MARKS):
        return codecs.getincrementaldecoder("utf-16")("replace")
    return codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")


def encoding_of(content: bytes) -> str:
    """chardet's choice. It sees only the cells that are not ASCII, or the rest would drown them."""
    if content.startswith(UTF16_MARKS):
        return "utf-16"
    if not _WIDE.match(content):  # UTF-16 must stay aligned.
        with suppress(UnicodeError):
            content.decode()
            return "utf-8-sig"
        cells = [cell[0] for cell in islice(_ACCENTED_CELL.finditer(content), _MOST_CELLS)]
        # A few damaged cells must not turn all the accents of a UTF-8 file into other letters.
        if 2 * sum(is_undecodable(c.decode(errors="surrogateescape")) for c in cells) <= len(cells):
            return "utf-8-sig"
        content = b"\n".join(cells).replace(b"\0", b"")  # Or it might pass for UTF-16.
    import chardet

    pages = os.environ.get("ASKANCE_CODE_PAGE", "").split() or _CODE_PAGES
    try:
        guesses = chardet.detect_all(
            content,
            ignore_threshold=True,
            no_match_encoding=pages[0],
            include_encodings=["ascii", "utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", *pages],
        )
    except ValueError:
        raise AskanceError("ASKANCE_CODE_PAGE must name a code page, such as cp1251.") from None
    best = max(guesses, key=lambda g: g["confidence"] * _PRIOR_ODDS.get(g["encoding"], 1))
    return "utf-8-sig" if best["encoding"] in (None, "ascii", "utf-8") else str(best["encoding"])


def labelled_text(content: bytes, charset: str | None = None) -> tuple[str, bool]:
    """The text, and whether it was in the encoding that it claimed or seemed to be in."""
    codec = None
    try:
        codec = _codec(charset) if charset and not content.startswith(_MARKS) else None
        text, intact = content.decode(codec) if codec else text_of(content), True
        text.encode()  # UTF-7 can hold half a character.
    except (LookupError, ValueError):  # Senders invent charsets, and mistake their own.
        text, intact = _mended(content, codec), False
    return text.removeprefix("\ufeff").replace("\r\n", "\n"), intact


def page_text(body: bytes, charset: str | None) -> str:
    """A web page's markup. A label that a browser would ignore must not hide it."""
    if not charset and (declared := _META_CHARSET.search(body[:4096])):
        charset = declared[1].decode()
    known = webencodings.lookup(charset or "")
    is_heeded = known and not known.name.startswith("utf-16")  # Real UTF-16 shows without a label.
    return labelled_text(body, charset if is_heeded else None)[0]


def _codec(label: str) -> str:
    """As a browser reads the label, or else as Python does: UTF-7, for one, is only in mail."""
    known = webencodings.lookup("utf-8" if label in _ASCII else label)
    is_text = known and known.name not in ("replacement", "x-user-defined")
    name = (known.codec_info if is_text else codecs.lookup(label)).name
    if name in _NOT_CHARSETS:
        raise LookupError(label)
    return _WIDER.get(name, name)


def _mended(content: bytes, codec: str | None) -> str:
    if codec and codec not in _DEFAULTS:
        with suppress(LookupError, ValueError):
            return content.decode(codec, "replace").encode(errors="replace").decode()
    return text_of(content, "replace")


def is_binary(text: str) -> bool:
    return len(_CONTROL.findall(text)) > max(4, len(text) // 20)
