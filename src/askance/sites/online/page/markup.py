"""Bytes made into markup that is cheap to parse.

The HTML algorithm takes quadratic time in the depth of the tree and in a tag's attributes, and
quadratic memory in unclosed formatting tags, which it copies into each later paragraph.
"""

import codecs
import re

from askance.files.formats import text_of

MOST_TAGS = 20_000
_MOST_ATTRIBUTES = 64
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+ (?: \s*+=\s*+ (?:"[^"]*+"?|'[^']*+'?|[^\s>]*+) )?+"""
# Whatever starts to match goes on to match, so nothing is scanned twice.
_TOKEN = re.compile(
    rf"""<!--.*?(?:-->|\Z)
    | <(?P<code>script|style)(?=[\s/>]) .*? (?:</(?P=code)[^>]*+>?|\Z)
    | <(?P<slash>/?) (?P<name>[a-z][^\s/>]*+)
      (?P<attributes>(?>(?:{_ATTRIBUTE}){{0,{_MOST_ATTRIBUTES}}})) (?>(?:{_ATTRIBUTE})*)
      (?P<end>[\s/]*+>?)
    | <[!?/][^>]*+>?""",
    re.ASCII | re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_PLAINER = dict.fromkeys("a b big code em font i nobr s small strike strong tt u".split(), "span")
_PLAINER |= {"select": "ul", "option": "li"}  # Each option makes the parser revisit the others.
_MERGED = {"html", "body"}  # Repeats pile their attributes onto the first.
_DECLARED = re.compile(rb"""(?i)<meta[^<>]{1,200}?charset=["']?([\w-]{1,30})""")
# Python has codecs, such as punycode, that no browser has and that take quadratic time.
_WEB_CODEC = re.compile(r"utf-8|cp\d+|iso8859|iso2022|koi8|euc_|shift_jis|gb|big5|tis")


def decoded(body: bytes, charset: str | None) -> str:
    """By its label, which a byte order mark outranks, as in a browser."""
    if body.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return text_of(body, "replace")
    if not charset and (declared := _DECLARED.search(body[:4096])):
        charset = declared[1].decode()
    try:
        codec = codecs.lookup(charset or "").name
    except (LookupError, ValueError):
        codec = ""
    return body.decode(codec, "replace") if _WEB_CODEC.match(codec) else text_of(body, "replace")


def tamed(markup: str) -> tuple[str, bool]:
    """The markup without code or comments and with plainer tags; and whether it all fit."""
    markup = markup.replace("\v", " ")  # Space to a pattern, but not to HTML.
    kept: list[str] = []
    start = 0
    for count, token in enumerate(_TOKEN.finditer(markup)):
        if count == MOST_TAGS:
            return "".join(kept), False
        kept.append(markup[start : token.start()].replace("<", "&lt;"))
        start = token.end()
        name = (token["name"] or "").lower()
        if name and name not in _MERGED and token["end"].endswith(">"):
            tag = token["slash"] + _PLAINER.get(name, name) + token["attributes"]
            kept.append(f"<{tag.replace('<', '&lt;')}{token['end']}")
    return "".join(kept) + markup[start:].replace("<", "&lt;"), True
