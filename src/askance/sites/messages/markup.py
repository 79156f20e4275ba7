"""A mail's HTML: the words that show, and where each link leads. No script is run."""

import re
from base64 import b64decode
from contextlib import suppress
from urllib.parse import unquote

import ada_url

from askance.sites.messages.links import decoded
from askance.sites.messages.message import Hazard, Link, Message, Passage

MOST_TAGS = 50_000
# Whatever starts to match goes on to match, so nothing is scanned twice.
_REST = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+"""
_TOKEN = re.compile(
    rf"""(?isx) <(script|style|title)(?=[\s/>]) {_REST} >? (.*?) (?:</\1[^>]*+>?|\Z)
    | <(/?)([a-z][^\s/>]*+) ({_REST}) >?
    | <!--(?:-?>|\[if[^>]*+>|.*?(?:--!?>|\Z)) | <[!?/][^>]*+>?"""
)
_ATTRIBUTE = re.compile(r"""([^\s/=]++)(?:\s*+=\s*+(?:"([^"]*+)|'([^']*+)|(\S*+))["']?)?""")
_HIDDEN = re.compile(
    r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])opacity\s*:\s*0(?![.\d])"
)
_TINY = re.compile(r"(?i)font-size\s*:\s*[01](?:px|pt)?\s*(?:[;!]|$)")
_BLOCKS = frozenset("p div br hr li tr td th pre blockquote table h1 h2 h3 h4 h5 h6".split())
_EMPTY = frozenset("br hr img input meta link base area col source wbr".split())
_TARGETS = {"a": "href", "area": "href", "form": "action", "iframe": "src", "v:roundrect": "href"}
_URL = re.compile(r"""(?i)https?://(?!www\.w3\.org/)[^\s"'`<>\\]++""")
_BASE64_URL = re.compile(r"aHR0c[A-Za-z0-9+/]{8,4000}")  # "http", encoded.
_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{2})|\\u00([0-9a-fA-F]{2})")


def read_markup(markup: str, message: Message, place: str = "") -> Hazard | None:
    """Add it to `message`, and say what it would do if it were opened as a page."""
    page = _Page()
    if not page.read(markup):
        message.unread[place or "text"] = f"only its first {MOST_TAGS:,} tags were read"
    lines = (" ".join(line.split()) for line in "".join(page.seen).split("\n"))
    message.show("\n\n".join(filter(None, lines)))
    message.passages.append(Passage("".join(page.unlinked), place))
    links = [(target, " ".join("".join(words).split())) for target, words in page.anchors]
    links += [(target, "") for code in page.code for target in _addresses_in(code)]
    for written, shown in links:
        if target := _resolved(written, page.base):
            message.links.append(Link(target, shown, place))
    return Hazard.SIGN_IN if page.has_password else Hazard.SCRIPT if page.code else None


class _Page:
    def __init__(self) -> None:
        self.seen: list[str] = []
        self.unlinked: list[str] = []  # A link's own words are no link, even if they look like one.
        self.anchors: list[tuple[str, list[str]]] = []
        self.code: list[str] = []
        self.base, self.has_password = "", False
        self._words: list[str] | None = None  # Of the open link.
        self._hidden, self._depth = "", 0  # The tag that hides, and how many such are open.
        self._is_tiny = False  # Only until the next tag: layouts set this, and their cells undo it.

    def read(self, markup: str) -> bool:
        """Whether it was read to the end."""
        start = 0
        for count, token in enumerate(_TOKEN.finditer(markup)):
            if count == MOST_TAGS:
                return False
            self._text(markup[start : token.start()])
            start = token.end()
            if (token[1] or "").lower() == "script":
                self.code.append(token[2])
            elif token[4]:
                self._tag(token[4].lower(), bool(token[3]), token[5])
        self._text(markup[start:])
        return True

    def _text(self, written: str) -> None:
        if written and not self._is_tiny:
            text = decoded(written).replace("\n", " ")
            if not self._hidden:
                self.seen.append(text)
                (self.unlinked if self._words is None else self._words).append(text)

    def _tag(self, name: str, is_end: bool, source: str) -> None:
        self._is_tiny = False
        if name in _BLOCKS:
            self.seen.append("\n")
        if name in _BLOCKS or name == "a":
            self.unlinked.append("\n")
        if name == "a":
            self._words = None
        if name == self._hidden:
            self._depth += -1 if is_end else 1
            self._hidden = name if self._depth else ""
        if not is_end and source:
            found = reversed(_ATTRIBUTE.findall(source))  # The first of a name holds.
            self._start(name, {key.lower(): decoded(a or b or c) for key, a, b, c in found})

    def _start(self, name: str, given: dict[str, str]) -> None:
        style = given.get("style", "")
        self._is_tiny = name not in _EMPTY and bool(_TINY.search(style))
        if not self._hidden and name not in _EMPTY and ("hidden" in given or _HIDDEN.search(style)):
            self._hidden, self._depth = name, 1
        if name in _TARGETS and (target := given.get(_TARGETS[name]) or given.get("xlink:href")):
            words: list[str] = []
            self.anchors.append((target, words))
            self._words = words if name == "a" else self._words
            if target.lower().startswith("javascript:"):
                self.code.append(target)
        elif name == "base":
            self.base = self.base or given.get("href", "")
        elif name == "meta" and given.get("http-equiv", "").lower() == "refresh":
            self.code.append(given.get("content", ""))
        self.has_password |= given.get("type", "").lower() == "password"
        self.code += [value for key, value in given.items() if key.startswith("on")]


def _addresses_in(code: str) -> list[str]:
    """Those that a script spells out, in pieces, in escapes or in base64."""
    code = re.sub(r"""["']\s*+\+\s*+["']""", "", code).replace("\\/", "/")
    code = _ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), code)
    texts = [code if "://" in code else unquote(code)]
    for encoded in _BASE64_URL.findall(code):
        with suppress(ValueError):
            texts.append(b64decode(encoded + "==").decode())
    return [url for text in texts for url in _URL.findall(text)]


def _resolved(target: str, base: str) -> str | None:
    """As a mail program would follow it. With no base, it takes a bare name for a site."""
    target = re.sub(r"[\t\n\r]", "", target).strip().encode(errors="replace").decode()
    if not base and re.match(r"(?i)//|www\.|[\w.-]+\.[a-z]{2,24}/", target):
        target = f"http://{target.lstrip('/')}"
    for against in (None, base):
        with suppress(ValueError):
            url = ada_url.URL(target, against or None)
            return url.href if url.protocol in ("http:", "https:", "ftp:") else None
    return None
