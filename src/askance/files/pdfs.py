"""A program that opens a PDF with PDFium, for `confined.run`. No script or form is started."""

import ctypes
from base64 import b64encode
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pypdfium2
from pypdfium2 import raw

from askance.errors import AskanceError
from askance.files import confined

_SIDE = 1600  # Pixels.


def _read(content: bytes, most_pages: int, most_drawn: int) -> dict[str, Any]:
    try:
        document = pypdfium2.PdfDocument(content)
        pages = enumerate(islice(document, most_pages))
        return {
            "pages": [_page(document, page, number < most_drawn) for number, page in pages],
            "length": len(document),
            "files": document.count_attachments(),
        }
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            return {"locked": True}
        raise AskanceError("it is damaged") from error


def _page(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, draw: bool) -> dict[str, Any]:
    text = page.get_textpage().get_text_range().replace("\r\n", "\n")
    found = {"text": text, "links": list(_targets(document, page))}
    if draw:
        found["is_scan"] = not text.strip() and any(page.get_objects())
        grey = page.render(scale=_SIDE / max(page.get_size()), grayscale=True).to_pil()
        found |= {"size": grey.size, "pixels": b64encode(grey.tobytes()).decode()}
    return found


def _targets(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage) -> Iterator[str]:
    position, link = ctypes.c_int(0), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, ctypes.byref(position), ctypes.byref(link)):
        action = raw.FPDFLink_GetAction(link)
        if action and (size := raw.FPDFAction_GetURIPath(document, action, None, 0)):
            target = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(document, action, target, size)
            yield target.value.decode(errors="replace")


if __name__ == "__main__":
    confined.serve(_read)
