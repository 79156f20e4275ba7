"""What a file in a message holds, and what it could do. Its bytes outrank its name."""

import io
import re
from hashlib import sha256
from zipfile import ZipFile

from askance.errors import AskanceError
from askance.files.decoding import labelled_text, page_text
from askance.sites.messages.markup import read_markup
from askance.sites.messages.message import Attachment, Hazard, Message, Passage

_PROGRAMS = frozenset(
    """apk appx bat chm cmd com cpl dll dmg exe hta img iso jar js jse lnk msc msi msix one pif pkg
    ps1 rdp reg scr url vbe vbs vhd vhdx wsf xll""".split()
)
_MACROS = frozenset("docm dotm ppam pptm xlam xlsm".split())
_PAGES = frozenset("htm html shtml svg xhtml".split())
_SIGNATURES = ("pgp-signature", "pkcs7-signature")
PICTURE = re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0{4}|II\*\0|MM\0\*")
PDF = re.compile(rb"(?s)[^:]{0,1000}?%PDF-\d")
CALENDAR = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*BEGIN:V(?:CALENDAR|CARD)")
_PROPERTY = re.compile(r'(?m)^([\w-]++)(?:;(?:[^:"\n]|"[^"\n]*+")*+)?:(.*)')


def read_attachment(
    content: bytes,
    message: Message,
    name: str,
    kind: str = "",
    charset: str | None = None,
    is_wanted: bool = False,
) -> None:
    """Add it to `message`. `is_wanted` asks for the words in a picture."""
    if kind.endswith(_SIGNATURES):
        return
    hazard = Hazard.PROGRAM if content.startswith(b"MZ") else _by_name(name)
    try:
        hazard = _read(content, message, name, kind, charset, is_wanted) or hazard
    except AskanceError as error:
        message.unread[name] = str(error)
    except Exception:  # Each decoder has exceptions of its own.
        message.unread[name] = "it is damaged"
    if _by_name(name) is Hazard.PROGRAM:  # The name decides what opens it.
        hazard = Hazard.PROGRAM
    message.attachments.append(Attachment(name, sha256(content).hexdigest(), hazard))


def _read(
    content: bytes, message: Message, name: str, kind: str, charset: str | None, is_wanted: bool
) -> Hazard | None:
    if _ending(name) in _PAGES or kind in ("text/html", "image/svg+xml"):
        return read_markup(page_text(content, charset), message, name)
    if PDF.match(content):
        from askance.sites.messages.pdfs import read_pdf

        return read_pdf(content, message, name)
    if PICTURE.match(content):
        from askance.sites.messages.pictures import read_picture

        return read_picture(content, message, name, is_wanted)
    if CALENDAR.match(content):
        _read_calendar(labelled_text(content, charset)[0], message, name)
    elif kind.startswith(("text/", "message/")) or _ending(name) in ("txt", "url"):
        message.write(labelled_text(content, charset)[0], name)
    else:
        message.unread[name] = "Askance does not read this kind of file"
        return _in_archive(content) if content.startswith(b"PK\3\4") else None
    return None


def _read_calendar(text: str, message: Message, place: str) -> None:
    """RFC 5545 folds long lines, and escapes breaks and commas."""
    for name, written in _PROPERTY.findall(re.sub(r"\n[ \t]", "", text)):
        value = re.sub(r"\\(.)", lambda found: "\n" if found[1] in "nN" else found[1], written)
        if name.upper() == "X-ALT-DESC" or "<a " in value:
            read_markup(value, message, place)
        elif name.upper() in ("SUMMARY", "DESCRIPTION", "LOCATION", "COMMENT", "NOTE"):
            message.write(value, place)
        elif name.upper() in ("URL", "ATTACH", "CONFERENCE"):
            message.passages.append(Passage(value, place))


def _in_archive(content: bytes) -> Hazard | None:
    """By its list of names. Nothing is unpacked."""
    members = ZipFile(io.BytesIO(content)).infolist()
    found = {_by_name(member.filename) for member in members}
    found |= {Hazard.MACROS for member in members if member.filename.endswith("vbaProject.bin")}
    found |= {Hazard.LOCKED for member in members if member.flag_bits & 1}
    return next((hazard for hazard in Hazard if hazard in found), None)


def _by_name(name: str) -> Hazard | None:
    ending = _ending(name)
    return Hazard.PROGRAM if ending in _PROGRAMS else Hazard.MACROS if ending in _MACROS else None


def _ending(name: str) -> str:
    _, dot, ending = name.lower().rstrip(". ").rpartition(".")  # Windows drops those at the end.
    return ending if dot else ""
