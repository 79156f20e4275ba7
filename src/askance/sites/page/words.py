"""The phrases that pages use, in several languages."""

import re
import tomllib
import unicodedata
from pathlib import Path

from anyascii import anyascii

WORDS = tomllib.loads((Path(__file__).parent / "words.toml").read_text("utf-8"))
FREE_MAIL = frozenset(WORDS["contact"]["free_mail"].split())  # Providers' domains.

_FOLDING = {
    chr(code): anyascii(chr(code)) for code in [*range(0xC0, 0x250), *range(0xFF01, 0xFF5F)]
}
_FOLDING |= dict.fromkeys("\xad\u200b\u200c\u200d\u2060\ufeff", "") | {"’": "'"}
_FOLDED = re.compile("[\xad\xc0-\u024f\u200b-\u200d’\u2060\ufeff\uff01-\uff5e]")
_DISGUISE = re.compile("[a-z][\u0300-\u052f]|[\u0370-\u052f][a-z]|[\U0001d400-\U0001d7ff]")
_LATIN = str.maketrans("αβεηικνορτυχавеікмнорстухѕјԁӏ", "abenikvoptuxabeikmhopctyxsjdl")
_BREAKS = bytes(code if code > 127 or chr(code).isalpha() else 32 for code in range(256))


def fold(text: str) -> str:
    """Lower case, without Latin accents or invisible letters."""
    return (text if text.isascii() else _FOLDED.sub(lambda c: _FOLDING[c[0]], text)).lower()


def undisguised(text: str) -> str:
    """Folded text in plain letters, where a word mixes in others that only look like them."""
    if text.isascii() or not _DISGUISE.search(text):
        return text
    words = fold(unicodedata.normalize("NFKC", text)).split(" ")
    plain = (word.translate(_LATIN) if _DISGUISE.search(word) else word for word in words)
    return re.sub("[\u0300-\u036f]", "", " ".join(plain))


def words_in(text: str) -> list[str]:
    """Runs of letters, several times as fast as a pattern finds them."""
    return text.encode().translate(_BREAKS).decode().split()


def any_of(phrases: str) -> re.Pattern[str]:
    """A pattern for phrases separated by commas. Chinese and Japanese have no word breaks."""
    choices = (phrase.strip() for phrase in re.split(r",\s", phrases))
    longest_first = sorted(choices, key=len, reverse=True)
    return re.compile(rf"(?<![a-zа-я])(?:{'|'.join(longest_first)})(?![a-zа-я])")


def any_part(stems: str) -> re.Pattern[str]:
    """A quicker pattern, for stems that may stand anywhere in a word."""
    return re.compile("|".join(stem.strip() for stem in re.split(r",\s", stems)))
