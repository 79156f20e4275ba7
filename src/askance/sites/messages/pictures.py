"""QR codes and words in pictures."""

import io
import warnings
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from threading import Lock
from typing import Any

import zxingcpp
from PIL import Image

from askance.errors import AskanceError, missing_extra
from askance.sites.messages.message import Hazard, Link, Message, Passage

MOST_PIXELS = 50_000_000
_LARGEST_ICON = 300  # Pixels. Logos and buttons hold no message.
_LONGEST_SIDE = 3000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")  # Some others would start a program.
_READING = Lock()


def read_picture(content: bytes, message: Message, place: str, is_wanted: bool) -> Hazard | None:
    """Words are slow to read, so only those of a picture that `is_wanted` are."""
    with warnings.catch_warnings(action="ignore"):  # Pillow tells of each flaw that it meets.
        grey = _on_white(_opened(content))
    grey.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    hazard = read_codes(grey, message, place)
    if is_wanted and max(grey.size) > _LARGEST_ICON:
        read_words(grey, message, place)
    elif min(grey.size) > _LARGEST_ICON:
        message.unread[place] = "any words in the picture were not read"
    return hazard


def read_codes(picture: Image.Image, message: Message, place: str) -> Hazard | None:
    codes = zxingcpp.read_barcodes(picture, zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode))
    for code in codes:
        if code.text.lower().startswith(("http://", "https://")):
            message.links.append(Link(code.text, place=place))
        else:
            message.passages.append(Passage(code.text, place))
    return Hazard.QR_CODE if any("://" in code.text for code in codes) else None


def read_words(picture: Image.Image, message: Message, place: str) -> None:
    if not find_spec("rapidocr"):
        message.unread[place] = str(missing_extra("Reading words in a picture", "ocr"))
        return
    # The recogniser enlarges the shorter side, and so would make a thin strip vast.
    canvas = Image.new("RGB", [max(side, max(picture.size) // 3) for side in picture.size], "white")
    canvas.paste(picture)
    with _READING:
        lines = _recogniser()(canvas, use_cls=False).txts or ()
    text = ""
    for line in lines:
        # A phone breaks a long link at the edge of its bubble.
        last = text.rpartition(" ")[2].rpartition("\n")[2]
        is_cut = "://" in last and (last[-1] in "/-.=_?" or "." not in last or line[:1] in "/-.")
        text += line if is_cut else f"\n{line}"
    message.write(text.strip(), place)
    if text:
        message.unread[place] = "its words were read from a picture, and a letter may be wrong"


def _opened(content: bytes) -> Image.Image:
    with suppress(Image.DecompressionBombError):  # Pillow's own limit is higher.
        picture = Image.open(io.BytesIO(content), formats=_FORMATS)
        if picture.width * picture.height <= MOST_PIXELS:
            return picture
    raise AskanceError(f"it has over {MOST_PIXELS:,} pixels")


def _on_white(picture: Image.Image) -> Image.Image:
    """A code may be black on nothing."""
    if not picture.has_transparency_data:
        return picture.convert("L")
    grey, shaded = Image.new("L", picture.size, 255), picture.convert("RGBA")
    grey.paste(shaded.convert("L"), mask=shaded.getchannel("A"))
    return grey


@cache
def _recogniser() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
