"""The text of one document: plain text, Markdown, HTML, an e-mail, a PDF or a Word file."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from askance.errors import AskanceError, missing_extra
from askance.files.mail import header, is_mailbox, is_message, parse, walk, without_envelope
from askance.files.posts.folders import file_posts, files_in
from askance.files.posts.post import Origin

MOST_BYTES = 50 * 2**20
MOST_UNPACKED_BYTES = 200 * 2**20
MOST_TAGS = 5_000_000  # In a Word file. Parsed, each takes over a hundred bytes.
MOST_PAGES = 2_000
MOST_SECONDS = 600  # Of processor time for a PDF. pypdf limits only the work for each page.
MOST_CHARACTERS = 5_000_000
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # Also the wrapper around an encrypted .docx.
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_SPACES = {_WORD + tag: "\n" for tag in ("p", "br", "cr")} | {
    _WORD + "tab": " ",
    _WORD + "noBreakHyphen": "-",
}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_FURTHER_PARTS = ("/footnotes", "/endnotes", "/header", "/footer")


class Unreadable(AskanceError):
    """This file gives no text, though others may."""


def read_text(path: str | Path) -> str:
    """The kind of file is told from its content. An e-mail includes its quotes and attachments."""
    path = Path(path)
    try:
        if path.exists() and not path.is_file():  # A pipe or a device might never end.
            raise Unreadable("it is not a file")
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise Unreadable(f"it is larger than {MOST_BYTES >> 20} MiB")
        if not (text := _text(path.name, content).strip()):
            raise Unreadable("it holds no text")
    except (OSError, ValueError, Unreadable) as error:
        cause = getattr(error, "strerror", None) or error
        raise Unreadable(f"Cannot read {path}: {cause}.") from error
    return text


def read_folder(folder: Path, warn: Callable[[str], None]) -> Iterator[tuple[str, str]]:
    """Each readable file's place in the folder, and its text."""
    for path in files_in(folder):
        if not path.name.startswith("~$"):  # Word's mark that a file is open.
            try:
                yield path.relative_to(folder).as_posix(), read_text(path)
            except Unreadable as error:
                warn(f"{error} It is left out.")


def _text(name: str, content: bytes, *, attached: bool = False) -> str:
    suffix = Path(name).suffix.lower()
    if content.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise Unreadable("it is encrypted; save a copy without the password")
        raise Unreadable("it is in an old Office format; save it as .docx, .eml or PDF")
    if content.startswith(b"{\\rtf"):
        raise Unreadable("it is RTF; save it as .docx or PDF")
    if content.lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and content):
        return _parsed(_pdf_text, "pypdf", content, "PDF")
    if content.startswith(b"PK\x03\x04") or (suffix == ".docx" and content):
        return _parsed(_word_text, "docx", content, "Word file")
    if is_mailbox(content):
        content = without_envelope(content)
    origin = Origin(name, "")
    posts = list(file_posts(origin, name, content, Counter(), quotes=True))
    if not posts:
        raise Unreadable("it is not text, HTML, e-mail, PDF or Word")
    if posts[0].error:
        raise Unreadable("it is a damaged e-mail")
    further = _attachments(content) if is_message(content) and not attached else ()
    return _joined([posts[0].title, posts[0].text], further)


def _attachments(content: bytes) -> Iterator[str]:
    for part in walk(parse(content)):
        if part.superseded or not (part.attached or part.kind.startswith("application/")):
            continue
        yield header(part.message, "subject")
        name = part.name or "page.html" * (part.kind == "text/html")
        is_labelled = part.kind.startswith("text/") and part.message.get_content_charset()
        payload = part.text()[0].encode() if is_labelled else part.content()
        with suppress(Unreadable):  # Pictures, signatures and the like.
            yield _text(name, payload, attached=True)


def _parsed(read: Callable[[bytes], str], library: str, content: bytes, kind: str) -> str:
    try:
        import_module(library)
    except ImportError:
        raise missing_extra(f"Reading a {kind}", "watch") from None
    try:
        return read(content)
    except (AskanceError, MemoryError):
        raise
    except Exception as error:  # On damaged input these libraries raise nearly every kind.
        raise Unreadable(f"it is damaged, or not a {kind}") from error


def _pdf_text(content: bytes) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs each flaw that it mends.
    pdf = PdfReader(BytesIO(content))
    # Many are encrypted only to restrict printing, and open with an empty password.
    if pdf.is_encrypted and not pdf.decrypt(""):
        raise Unreadable("it is encrypted; save a copy without the password")
    if len(pdf.pages) > MOST_PAGES:
        raise Unreadable(f"it has more than {MOST_PAGES:,} pages")
    if not (text := _joined(_page_texts(pdf.pages))).strip():
        raise Unreadable("it holds no text; if it is a scan, run OCR on it first")
    return text.encode(errors="replace").decode()  # A font's map can give half a character.


def _page_texts(pages: Iterable[Any]) -> Iterator[str]:
    deadline = time.thread_time() + MOST_SECONDS
    for page in pages:
        if time.thread_time() > deadline:
            raise Unreadable(f"it takes more than {MOST_SECONDS} seconds to read")
        yield page.extract_text()


def _word_text(content: bytes) -> str:
    from docx import Document
    from docx.oxml.parser import parse_xml

    with ZipFile(BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise Unreadable(f"it unpacks to more than {MOST_UNPACKED_BYTES >> 20} MiB")
        parts = (name for name in archive.namelist() if "/media/" not in name)
        if sum(archive.read(name).count(b"<") for name in parts) > MOST_TAGS:
            raise Unreadable(f"it has more than {MOST_TAGS:,} tags")
    body = Document(BytesIO(content)).part
    further = {link.target_part: 0 for link in body.rels.values() if _is_prose(link)}
    return _joined(map(_runs, [body.element, *(parse_xml(part.blob) for part in further)]))


def _is_prose(link: Any) -> bool:
    return bool(link.reltype.endswith(_FURTHER_PARTS)) and not link.is_external


def _runs(root: Any) -> str:
    """The library's own `paragraphs` would miss tables, text boxes and tracked insertions."""
    for copy in list(root.iter(_FALLBACK)):  # A text box is saved twice.
        copy.clear()
    nodes = root.iter(_WORD + "t", *_WORD_SPACES)
    return "".join(_WORD_SPACES.get(node.tag) or node.text or "" for node in nodes)


def _joined(*sources: Iterable[str]) -> str:
    parts, length = [], 0
    for source in sources:
        for part in filter(None, source):
            parts.append(part)
            if (length := length + len(part)) > MOST_CHARACTERS:
                raise Unreadable(f"it has more than {MOST_CHARACTERS:,} characters")
    return "\n".join(parts)
