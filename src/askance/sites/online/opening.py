"""How much of a link can be asked for without telling its sender who got it, or using it up."""

import re
from pathlib import Path

from askance.sites.address import ANONYMOUS, Address

_LINES = Path(__file__).with_name("plain_words.txt").read_text("utf-8").splitlines()
_WORDS = {word for line in _LINES if not line.startswith("#") for word in line.split()}
_SPELLINGS = _WORDS | {word.title() for word in _WORDS} | {word.upper() for word in _WORDS}
_MOST_WORDS = 8


def harmless_path(address: Address) -> str | None:
    """The link's own path if all its words are plain, or else its owner's front page, if any.

    No pattern tells a token or a name from a word, so only listed words pass.
    """
    path = address.path.partition("?")[0]
    words = re.findall(r"[^/._-]+", path)
    if len(words) <= _MOST_WORDS and _SPELLINGS.issuperset(words):
        return path
    return None if address.kind in ANONYMOUS or "/" in address.site else "/"


def whole_path(address: Address) -> str:
    """What gives the page that the link's recipient would see."""
    return address.personal_path or address.path
