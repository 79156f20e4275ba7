"""Where a page sends its visitor at once, by a refresh or by a script. No script is run."""

import re
from base64 import b64decode
from contextlib import suppress
from urllib.parse import unquote

from ada_url import URL

from askance.sites.address.parsing import resolve
from askance.sites.page.document import Document

_REFRESH = re.compile(r"""(?i)\s*+(\d{1,9})[\d.]*+[\s;,]++(?:url\s*=\s*)?["']?([^"']*)""")
_LONGEST_WAIT = 10  # Seconds. A later refresh ends a session or renews the news.
# A page with more to show, or a longer script, moves on only after a click or in some browsers.
_MOST_TEXT, _LONGEST_SCRIPT, _MOST_SCRIPTS = 300, 3000, 20
_MOVE = re.compile(
    r"""\blocation(?:["']\])?(?:(?:\.href|\[["']href["']\])?\s*=(?!=)|\.(?:replace|assign)\s*\()"""
    r"|\bwindow\.navigate\s*\("
)
_TERM = re.compile(
    r"""\s*+(?:(?:window\.)?(atob|unescape|decodeURI(?:Component)?)\(\s*+)?"""
    r"""(?:"([^"]*+)"|'([^']*+)'|`([^`$]*+)[^`]*+`|([\w$]++))\s*+\)?\s*+(\+)?"""
)
_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{2})|\\u(00[0-9a-fA-F]{2})|\\(.)")


def onward_link(page: Document, url: URL) -> str | None:
    refresh = _REFRESH.match(page.refresh)
    links = [refresh[2]] if refresh and int(refresh[1]) <= _LONGEST_WAIT else []
    if len(page.text) <= _MOST_TEXT and not page.fields:
        short = [code for code in page.scripts if len(code) <= _LONGEST_SCRIPT][:_MOST_SCRIPTS]
        scripts = [re.sub(r"(?m)^\s*+//.*", "", code) for code in short]
        links += [_value(code, move.end()) for code in scripts for move in _MOVE.finditer(code)]
    targets = [
        end for link in links if link and (end := resolve(link, url)) and end.href != url.href
    ]
    # Of a script's several ways out, the one to another host is the one to judge.
    return max(targets, key=lambda end: end.hostname != url.hostname).href if targets else None


def _value(code: str, start: int, may_look_up: bool = True) -> str:
    """As much of a sum of strings, and of variables that hold them, as can be read."""
    text = ""
    for _ in range(20):
        if not (term := _TERM.match(code, start)):
            break
        piece = _ESCAPE.sub(_unescaped, term[2] or term[3] or term[4] or "")
        if term[5]:
            given = may_look_up and re.search(rf"{re.escape(term[5])}\s*=(?!=)", code)
            if not (given and (piece := _value(code, given.end(), may_look_up=False))):
                break
        if term[1] == "atob":
            with suppress(ValueError):
                piece = b64decode(piece + "==").decode()
        text, start = text + (unquote(piece) if term[1] else piece), term.end()
        if not term[6]:
            break
    return text


def _unescaped(escape: re.Match[str]) -> str:
    return escape[3] or chr(int(escape[1] or escape[2], 16))
