"""Text without its markup.

A link keeps its address, in brackets after its words. A quoted line starts with ">", so that it is
not taken for the writer's own.
"""

import html
import re
from typing import Any

from selectolax.lexbor import LexborHTMLParser

_BLOCKS = "p,div,br,hr,li,dt,dd,tr,td,th,pre,blockquote,h1,h2,h3,h4,h5,h6,section,article,title"
_ADDRESS = re.compile(r"(?i)(https?:|ftp:)?//|www\.")
_BLANK_LINES = re.compile(r"\n\s+")
# The parser's time grows with the square of the depth, so a huge page is taken in slices.
_SLICE = re.compile(r"(?:<?[^<]*+){1,5000}+")
_PAGE = re.compile(
    r"(?is)\s*<(!doctype html|html|body|p|div|h[1-6]|ul|ol|pre|blockquote|table)[\s>].*>\s*\Z"
)
_FORMATTING = re.compile(
    r"(?i)<(a(?= href=)|b|i|u|p|em|strong)(?: [^<>]*+)?>[^<]*+</\1>|(?<! )<br ?/?>"
)

_LINK = (
    r"\[(?P<words>(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\] ?"
    r"\(<?(?P<address>(?:https?://|www\.|/|#|mailto:)(?:\\.|[^\s()<>]|\([^\s()]*+\)){0,2000}+)>?"
    r"""(?: +["'][^\n()]{0,300})?\)"""
)
_MARKDOWN_LINK = re.compile(_LINK)
_MARKED = re.compile(r"[*_`~\[\\^<>]")
_INLINE = re.compile(
    r"(?=[!\[`\\*_~^<>h])(?:"
    rf"!?{_LINK}"
    r"|<(?P<bare>https?://[^\s<>]++)>"
    r"|(?P<url>https?://[^\s*`<>]++)"
    r"|(?<!`)(?P<ticks>`{1,3})(?P<code>[^`]++)(?P=ticks)"
    r"|\\(?P<escaped>[\\`*_{}\[\]()#+.!>~^|-])"
    r"|(?<![\w*])(?P<mark>\*{1,3}|_{1,3}|~~)(?=[^\s*_])"
    r"(?P<stressed>[^\n]{1,300}?)(?<=\S)(?P=mark)(?![\w*])"
    r"|>!(?P<spoiler>[^\n<>]{1,500}?)!<"
    r"|(?<!\S)\^++(?=[\w(]))"
)
# A pattern that starts with a known character is sought many times sooner than one with ^.
_LINE_MARKS = re.compile(r"(?m)\n {0,3}(?:(?:```|~~~)\w*$|[-*_=]{3,}+ *$|#{1,6} +|[*+-] +)")


def html_text(markup: str, *, without: str = "", quote_mark: str = "> ") -> str:
    """`without` is a CSS selector for further elements to leave out."""
    slices = _SLICE.findall(markup) if markup.count("<") > 5000 else [markup]
    text = "".join(_slice_text(each, without, quote_mark) for each in slices)
    return _BLANK_LINES.sub("\n", text).strip()


def markdown_text(markup: str) -> str:
    text = _LINE_MARKS.sub("\n", f"\n{markup}")
    return (_INLINE.sub(_unmarked, text) if _MARKED.search(text) else text).strip()


def plain_text(text: str) -> str:
    """For text of unknown kind, where `a < b`, `*.exe` and `<script>` mean what they say."""
    if "<" in text:
        if _PAGE.match(text):
            return html_text(text)
        text = _FORMATTING.sub(lambda found: html_text(found[0]) or "\n", text)
    if "]" in text and "](" in text:  # One character is found many times sooner.
        return _MARKDOWN_LINK.sub(lambda link: _linked(link["words"], link["address"]), text)
    return text


def rich_text(value: Any) -> str:
    """Text that comes in pieces, as Telegram's entities and Jira's documents do."""
    if isinstance(value, list):
        return "".join(map(rich_text, value))
    if not isinstance(value, dict):
        return value if isinstance(value, str) else ""
    if "text" not in value:
        inner = rich_text(value.get("content")).strip()
        return f"{inner or _attribute(value, 'url')}\n"
    marks = value["marks"] if isinstance(value.get("marks"), list) else []
    address = value.get("href") or "".join(_attribute(mark, "href") for mark in marks)
    return _linked(rich_text(value["text"]), str(address))


def unescaped(text: str) -> str:
    """Entities such as `&amp;`, but not the `&copy=1` of an address."""
    return re.sub(r"&#?\w{1,10};", lambda found: html.unescape(found[0]), text)


def _slice_text(markup: str, without: str, quote_mark: str) -> str:
    page = LexborHTMLParser(markup)
    page.strip_tags(["script", "style", "template"])
    if without:
        for node in reversed(page.css(without)):  # Inner ones first, while they still exist.
            node.decompose()
    for node in page.css(f"a[href],{_BLOCKS}"):
        if node.tag != "a":
            node.insert_before("\n")
            node.insert_after("\n")
        elif note := _address_note(node.text(), node.attributes["href"] or ""):
            node.insert_after(note)
    for quote in page.css("blockquote:not(blockquote blockquote)"):
        lines = filter(None, map(str.strip, quote.text().splitlines()))
        quote.replace_with("\n".join(quote_mark + line for line in lines))
    return page.root.text() if page.root else ""


def _attribute(node: Any, name: str) -> str:
    attributes = node.get("attrs") if isinstance(node, dict) else None
    return str(attributes.get(name, "")) if isinstance(attributes, dict) else ""


def _address_note(words: str, address: str) -> str:
    address = address.strip()
    return f" ({address})" if _ADDRESS.match(address) and address != words.strip() else ""


def _linked(words: str, address: str) -> str:
    return words + _address_note(words, address.replace("\\", ""))


def _unmarked(found: re.Match[str]) -> str:
    if found["address"]:
        return _linked(_INLINE.sub(_unmarked, found["words"]), found["address"])
    if found["url"]:
        return found["url"].replace("\\_", "_")
    if inner := found["stressed"] or found["spoiler"]:
        return _INLINE.sub(_unmarked, inner)
    return found["bare"] or found["code"] or found["escaped"] or ""
