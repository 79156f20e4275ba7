"""A PDF's words, links and QR codes."""

from base64 import b64decode

from PIL import Image

from askance.files import confined
from askance.sites.messages.message import Hazard, Link, Message
from askance.sites.messages.pictures import read_codes, read_words

MOST_PAGES, MOST_DRAWN = 20, 3  # A page is drawn to find the codes on it.
MOST_SECONDS = 10


def read_pdf(content: bytes, message: Message, place: str) -> Hazard | None:
    if_stopped = f"it takes over {MOST_SECONDS} seconds or too much memory to read"
    limits = [MOST_PAGES, MOST_DRAWN]
    pdf = confined.run("askance.files.pdfs", content, limits, MOST_SECONDS, if_stopped)
    if "locked" in pdf:
        message.unread[place] = "it needs a password"
        return Hazard.LOCKED
    hazard = None
    for number, page in enumerate(pdf["pages"]):
        message.write(page["text"], place)
        targets = (to for to in page["links"] if not to.lower().startswith(("mailto:", "tel:")))
        message.links += [Link(target, place=place) for target in targets]
        if "pixels" in page:
            drawn = Image.frombytes("L", page["size"], b64decode(page["pixels"]))
            hazard = read_codes(drawn, message, place) or hazard
            if not number and page["is_scan"]:
                read_words(drawn, message, place)
    if pdf["length"] > MOST_DRAWN:
        message.unread[place] = (
            f"codes were sought on its first {MOST_DRAWN} pages, and links on up to {MOST_PAGES}"
        )
    if pdf["files"]:
        message.unread[place] = "the files within it were not opened"
    return hazard
