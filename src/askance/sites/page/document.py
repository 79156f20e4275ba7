"""What a visitor would see on a page, folded to one spelling."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from askance.sites.page.markup import tamed
from askance.sites.page.words import fold

MOST_TEXT = 200_000  # Characters.
_LONGEST_VALUE = 2048
_INLINE = set("abbr bdi img label mark span sub sup svg time wbr".split())
_UNSEEN = {"noscript", "template", "textarea", "iframe", "title"}
_HIDING = re.compile(r"display: ?none|visibility: ?hidden")
_FOOTER = re.compile(r"footer|contact|kontakt")
_Attributes = dict[str, str]


@dataclass
class Line:
    """A run of text between block tags."""

    within: frozenset[str]  # Of h1, h2, address, footer and button.
    text: str = ""
    is_link: bool = True  # Nothing but links, as in a menu.
    images: list[str] = field(default_factory=list)  # Descriptions and file names, as words.


class Document:
    def __init__(self, markup: str) -> None:
        markup, self.is_whole = tamed(markup)
        tree = LexborHTMLParser(markup)
        title = tree.css_first("title")
        is_titled = title and title.parent and title.parent.tag != "svg"
        self.title = _tidy(title.text()[:_LONGEST_VALUE]) if title and is_titled else ""
        self.lines: list[Line] = []
        self.links: list[str] = []
        self.refresh = ""
        self.has_password = False
        self._room = MOST_TEXT
        if tree.root:
            self._walk(tree.root)
        for line in self.lines:
            line.text = _tidy(line.text)
        self.lines = [line for line in self.lines if line.text or line.images]
        self.text = "\n".join(line.text for line in self.lines)

    def _walk(self, root: LexborNode) -> None:
        """Without recursion, as a tree may be thousands deep. None ends a line."""
        pending: list[tuple[LexborNode | None, frozenset[str]]] = [(root, frozenset())]
        while pending and self._room > 0:
            node, within = pending.pop()
            tag = node.tag or "" if node else ""
            if node and tag == "-text":
                self._add_text(node.text_content or "", within)
                continue
            if node:
                attributes = {k: (v or "")[:_LONGEST_VALUE] for k, v in node.attributes.items()}
                self._note(tag, attributes)
                if tag in _UNSEEN or _is_hidden(attributes):
                    continue
                if tag not in _INLINE:
                    pending.append((None, within))
                within |= _roles(tag, attributes)
                children = list(node.iter(include_text=True))
                pending.extend((child, within) for child in reversed(children))
            if tag not in _INLINE:
                self.lines.append(Line(within))
            if node and (names := _image_names(node, attributes)):
                self.lines[-1].images += names
                self._room -= sum(map(len, names))
        self.is_whole &= not pending

    def _add_text(self, text: str, within: frozenset[str]) -> None:
        text = re.sub(r"\s+", " ", text)[: self._room]
        self.lines[-1].text += text
        self.lines[-1].is_link &= "link" in within or not text.strip()
        self._room -= len(text)

    def _note(self, tag: str, attributes: _Attributes) -> None:
        if tag == "input" and attributes.get("type", "").lower() == "password":
            self.has_password |= not _is_hidden(attributes)
        elif tag == "meta" and attributes.get("http-equiv", "").lower() == "refresh":
            self.refresh = self.refresh or attributes.get("content", "")
        elif tag == "span" and "href" in attributes:  # Links have been made spans.
            self.links.append(fold(unquote(attributes["href"][:300])).strip())


def _tidy(text: str) -> str:
    return " ".join(fold(text).split())


def _is_hidden(attributes: _Attributes) -> bool:
    return "hidden" in attributes or bool(_HIDING.search(attributes.get("style", "")))


def _roles(tag: str, attributes: _Attributes) -> set[str]:
    roles = {tag} & {"h1", "h2", "address", "footer", "button"}
    if "href" in attributes:
        roles.add("link")
    if _FOOTER.search(f"{attributes.get('class', '')} {attributes.get('id', '')}".lower()):
        roles.add("footer")
    return roles


def _image_names(node: LexborNode, attributes: _Attributes) -> list[str]:
    names = []
    if node.tag == "img":
        source = attributes.get("data-src") or attributes.get("src", "")
        file = "" if source.startswith("data:") else source.partition("?")[0].rpartition("/")[2]
        names = [attributes.get("alt", ""), unquote(file).rsplit(".", 1)[0]]
    elif node.tag == "svg":
        names = [attributes.get("aria-label", "")]
        names += [child.text(deep=False) for child in node.iter() if child.tag == "title"][:1]
    elif node.tag == "span":  # Icon fonts.
        names = re.findall(r"\b(?:fa-cc|payment-icon)-+([a-z-]+)", attributes.get("class", ""))
    return [words for name in names if (words := _tidy(re.sub(r"[\W_]+", " ", name[:200])))]
