"""Markup made cheap to parse.

The HTML algorithm takes quadratic time in the depth of the tree and in a tag's attributes, and
quadratic memory in unclosed formatting tags, which it copies into each later paragraph.
"""

import re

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
