"""A PDF's words, links and QR codes. Its scripts and forms are never started."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from threading import Lock

import pypdfium2
from pypdfium2 import raw

from askance.sites.messages.message import Hazard, Link, Message
from askance.sites.messages.pictures import read_codes, read_words

MOST_PAGES, MOST_DRAWN = 20, 3  # A page is drawn to find the codes on it.
_SIDE = 1600  # Pixels.
_PDFIUM = Lock()  # It is not safe in threads.


def read_pdf(content: bytes, message: Message, place: str) -> Hazard | None:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(content)
        except pypdfium2.PdfiumError as error:
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise
            message.unread[place] = "it needs a password"
            return Hazard.LOCKED
        with closing(document):
            return _read_pages(document, message, place)


def _read_pages(document: pypdfium2.PdfDocument, message: Message, place: str) -> Hazard | None:
    hazard = None
    for number, page in enumerate(islice(document, MOST_PAGES)):
        message.write(text := page.get_textpage().get_text_range().replace("\r\n", "\n"), place)
        message.links += [Link(target, place=place) for target in _targets(document, page)]
        if number < MOST_DRAWN:
            drawn = page.render(scale=_SIDE / max(page.get_size()), grayscale=True).to_pil()
            hazard = read_codes(drawn, message, place) or hazard
            if not number and not text.strip() and any(page.get_objects()):
                read_words(drawn, message, place)
    if len(document) > MOST_DRAWN:
        message.unread[place] = (
            f"codes were sought on its first {MOST_DRAWN} pages, and links on up to {MOST_PAGES}"
        )
    if document.count_attachments():
        message.unread[place] = "the files within it were not opened"
    return hazard


def _targets(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage) -> Iterator[str]:
    position, link = ctypes.c_int(0), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, ctypes.byref(position), ctypes.byref(link)):
        action = raw.FPDFLink_GetAction(link)
        if action and (size := raw.FPDFAction_GetURIPath(document, action, None, 0)):
            target = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(document, action, target, size)
            if not target.value.lower().startswith((b"mailto:", b"tel:")):
                yield target.value.decode(errors="replace")
