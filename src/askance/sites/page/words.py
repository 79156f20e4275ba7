"""The phrases that pages use, in several languages."""

import re
import tomllib
from pathlib import Path

from anyascii import anyascii

_FOLDING = {code: anyascii(chr(code)) for code in [*range(0xC0, 0x250), *range(0xFF01, 0xFF5F)]}
_FOLDING |= dict.fromkeys([0xAD, 0x200B, 0x200C, 0x200D, 0x2060, 0xFEFF], "") | {ord("’"): "'"}
WORDS = tomllib.loads((Path(__file__).parent / "words.toml").read_text("utf-8"))


def fold(text: str) -> str:
    """Lower case, without Latin accents or invisible letters."""
    return text.translate(_FOLDING).lower()


def any_of(phrases: str) -> re.Pattern[str]:
    """A pattern for phrases separated by commas. Chinese and Japanese have no word breaks."""
    choices = sorted((phrase.strip() for phrase in phrases.split(",")), key=len, reverse=True)
    return re.compile(rf"(?<![a-zа-я])(?:{'|'.join(choices)})(?![a-zа-я])")
