"""What a search seeks, once its encoding is undone and its operators are read."""

import html
import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

_MOST_ENCODINGS = 3  # A proxy may encode what a browser has encoded.
_LONGEST_CACHED = 1000
_PARAMETER = re.compile(r"(?:^|[?&])(?:q|k|query|search|text)=([^&#]*)")
_PLUS_AS_SPACE = re.compile(r"(?<=[^+])\+(?=[^+]|\+[^\W\d])")  # Not that of C++.
_ENTITY = re.compile(r"&#?\w{1,8};")
_PLAIN_SIGNS = str.maketrans(
    dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑–—−", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
_FIELD = r"[^\W\d][\w.]{0,30}(?::(?![:/\\\s])|\s?[=~]\s?(?=\"))"
_TOKEN = re.compile(
    r"""(?P<negation>(?:NOT|ANDNOT)\b\s*|(?i:not)\s*(?=["(])|[-!]+(?=[^\s\d])|-\s+(?=["(]))"""
    rf"|(?P<negated_field>[^\W\d][\w.]{{0,30}}\s?(?:![=~]|<>)\s?)|(?P<field>{_FIELD})"
    r"""|(?P<open>\()|(?P<close>\))"""
    r"""|(?:"(?P<phrase>[^"]*)"?|'(?P<quoted>[^']{1,200})'(?!\w)|(?P<word>[^\s"()^~|]+))"""
    r"(?:[~^][\d.]*)*"
)
_HAS_OPERATORS = re.compile(r"""[-!"'():^~|&+*<]|[A-Z]{2}""")
_CONNECTIVES = {"AND", "OR", "NEAR", "&&", "+", "-", "*"}
# Their values say where or when to look, and not for what.
_FILTERS = {"filetype", "ext", "type", "before", "after", "created", "modified", "lang", "sort"}


def decoded(query: str) -> str:
    """As it was typed, though a log may hold it URL-encoded, or as a whole address."""
    if " " not in query and (parameter := _PARAMETER.search(query)):
        query = parameter[1]
    for _ in range(_MOST_ENCODINGS):
        if "%" not in query and "+" not in query:
            break
        query = _unquoted(query)
    query = _ENTITY.sub(lambda entity: html.unescape(entity[0]), query)
    if query.isascii():
        return query
    return unicodedata.normalize("NFKC", query).translate(_PLAIN_SIGNS)


def sought(query: str) -> str:
    """Its words, less operators and all that it excludes. If that leaves none, the whole of it."""
    return _cached_sought(query) if len(query) <= _LONGEST_CACHED else _sought(query)


def _sought(query: str) -> str:
    query = decoded(query)
    if not _HAS_OPERATORS.search(query):
        return query
    words: list[str] = []
    depth, is_dropped, is_shouted = 0, False, query.isupper()  # Depth is within a dropped group.
    for token in _TOKEN.finditer(query):
        if depth:
            depth += bool(token["open"]) - bool(token["close"])
        elif token["negation"] and is_shouted and query[token.end() :][:1].isalpha():
            words += token[0].strip("-! ").split()  # WHY AM I NOT PREGNANT
            is_dropped = not token[0][0].isalpha()
        elif token["negation"] or token["negated_field"]:
            is_dropped = True
        elif token["field"]:
            is_dropped |= token[0][:-1].lower() in _FILTERS
        elif is_dropped:
            depth, is_dropped = int(bool(token["open"])), False
        elif token["word"] not in _CONNECTIVES:
            text = token["phrase"] or token["quoted"] or token["word"] or ""
            words += text.lstrip("+").replace("*", "").split()
    return " ".join(words) or query


_cached_sought = lru_cache(4096)(_sought)  # A scan asks several times for each search.


def _unquoted(text: str) -> str:
    spaced = text if " " in text or "%20" in text else _PLUS_AS_SPACE.sub(" ", text)
    try:
        return unquote(spaced, errors="strict")
    except UnicodeDecodeError:  # An old page's encoding, or else no encoding, as in LIKE '%de%'.
        return text if " " in text else unquote(spaced, "cp1252")
