"""A page as a browser saves it: plain HTML, or MHTML with its images in the one file."""

import re
from typing import IO

from askance.errors import AskanceError
from askance.files.decoding import page_text
from askance.files.mail import parse
from askance.sites.page.reader import LONGEST_PAGE

_MHTML = re.compile(rb"(?is)[\w-]+:.{0,4000}?^content-type: *multipart/related", re.MULTILINE)
_NO_PAGES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b", b"bplist")


def saved_page(file: IO[bytes], name: str) -> str:
    """Its markup, or enough of it for the reader to see that it is too long."""
    content, charset = file.read(4 * LONGEST_PAGE + 4), None
    if content.startswith(_NO_PAGES):
        raise AskanceError(f"{name} is not a web page. Save the page as HTML.")
    if _MHTML.match(content):
        try:
            parts = parse(content).walk()
        except ValueError as error:
            raise AskanceError(f"Cannot read {name}: {error}.") from None
        if not (page := next((p for p in parts if p.get_content_type() == "text/html"), None)):
            raise AskanceError(f"{name} holds no web page. Save the page as HTML.")
        content, charset = bytes(page.get_payload(decode=True)), page.get_content_charset()
    return page_text(content, charset)
