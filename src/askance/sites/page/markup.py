"""Markup as a flat run of tags and text.

The HTML algorithm takes quadratic time in the depth of the tree and in a tag's attributes, and
quadratic memory in unclosed formatting tags. No tree is built here, so depth costs nothing.
"""

import re
from collections.abc import Iterator
from html import unescape

MOST_TAGS = 50_000
LONGEST_VALUE = 2048  # Characters of an attribute.
_MOST_ATTRIBUTES = 256
_REST = r"""[^>=]*+ (?>(?: =\s*+ (?:"[^"]*+"?|'[^']*+'?|[^\s>]*+) [^>=]*+ ){0,256}) [^>]*+"""
# Whatever starts to match goes on to match, so nothing is scanned twice.
_TOKEN = re.compile(
    rf"""<(?: (?i:(script|style|title|textarea|noscript|iframe)) (?=[\s/>]) ({_REST}) (?<!/) >?
              ( (?>(?: [^<]*+ <(?!/(?i:\1)) ){{0,2000}}) [^<]*+ .*? ) (?:</(?i:\1)[^>]*+>?|\Z)
            | (/?[a-zA-Z][^\s/>]*+) ({_REST}) >?
            | !-- (?:-?> | .*?(?:--!?>|\Z))
            | [!?/][^>]*+>? )""",
    re.ASCII | re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]++)(?:\s*+=\s*+(?:"([^"]*+)|'([^']*+)|(\S*+))["']?)?""")

# An element that holds no tags, its attributes and its content; or else a tag and its attributes.
# Last comes the text that follows.
Token = tuple[str, str, str, str, str, str]


def tokens(markup: str) -> tuple[Iterator[Token], bool]:
    """The tokens, and whether they are all. Of a token, what does not apply is None."""
    parts = _TOKEN.split(f"<html>{markup}", MOST_TAGS + 1)
    if not (is_whole := len(parts) <= 6 * (MOST_TAGS + 1) or "<" not in parts[-1]):
        parts[-1] = ""
    return zip(*[iter(parts[1:])] * 6, strict=True), is_whole


def attributes_of(source: str) -> dict[str, str]:
    """As in a browser, the first of a name holds."""
    parts = _ATTRIBUTE.split(source, _MOST_ATTRIBUTES)
    found = {}
    for n in range(len(parts) - 5, 0, -5):
        value = (parts[n + 1] or parts[n + 2] or parts[n + 3] or "")[:LONGEST_VALUE]
        found[parts[n].lower()] = decoded(value) if "&" in value else value
    return found


def decoded(text: str) -> str:
    """Without character references. Python refuses a number of thousands of digits."""
    return unescape(re.sub(r"&#0*(\d{1,8})\d*", r"&#\1", text) if "&#" in text else text)
