"""Finding the links in a message, be it plain text or HTML."""

import html
import re
import unicodedata
from collections.abc import Iterator

from askance.errors import AskanceError
from askance.sites.address import Address, Kind
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import MAX_ADDRESS_LENGTH, RESERVED, parse_address, refang

MAX_MESSAGE_LENGTH = 32 * 2**20

# Brackets belong to a link only in pairs. "W64/Name.CA" is what a scanner calls a virus.
_REST = r"""(?: [^\s<>"“”\[\]，。]++ | (?<![.,;]) \[ [\w-]{0,100} \] )*+"""
_LINK = re.compile(
    r"""(?ix)
    (?P<url> (?:https?|ftp):[/\\]{1,2} (?:\[[0-9a-f:.]+\])? {_REST} )
    | (?<![\w.+%-]) (?P<mailbox> [\w.+%-]{1,64} @ [\w.-]++ ) (?!/)
    | (?<![\w-]) (?<!\w\.) (?-i:(?<![A-Z]\d\d/))
      (?:[\w.+%-]{1,64}@)? (?:[\w-]{1,63}\.){1,126} [\w-]{1,63} (?![\w@-])
      (?: (?::\d{1,5})? [/?] {_REST} )?
    """.replace("{_REST}", _REST)
)
# For a link that runs into the text around it, as in Chinese or after a stray mark.
_EMBEDDED_HOST = re.compile(r"(?ai)(?<![a-z0-9-])(?:[a-z0-9-]{1,63}\.){1,20}[a-z]{2,24}")
# Markup that holds addresses which a reader cannot follow: namespaces, styles and pictures.
_UNCLICKABLE = re.compile(
    r"(?i)<style\b[^<>]*>[^<]*|<(?:!doctype|html|head|meta|link|img|body|table|td|div|span)\b"
    r"(?![^<>]*(?:refresh|\son[a-z]{1,20}\s*=))[^<>]*>"
)
_HREF = re.compile(r"""(?i)\bhref\s*=\s*("[^"]*"|'[^']*')""")
_ENTITY = re.compile(r"(?i)&(?:#x[0-9a-f]{1,32};?|#\d{1,32};?|\w{1,32};)")  # Not "&copy=1".
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")  # Browsers skip these in a name.
# A missing space after a full stop, before a word that is also an ending: "late.It", "now.Click".
_TWO_SENTENCES = re.compile(
    r"[^.]+\.(?:[A-Z][a-z]|Best|Buy|Call|Click|Contact|Free|Help|Here|How|Love|New|Next|Now|One"
    r"|Open|Pay|Read|Save|Today|You)"
)
_FILE_NAME = re.compile(r"(?i)(?!www\.)[^/]+\.(?:md|mov|py|sh|zip)")  # These end domains too.
_ODD_DOT = re.compile(r"(?<=[A-Za-z0-9])[。．｡](?=[a-z0-9])")  # Browsers take these for dots.
_ESCAPED_NAME = re.compile(r"(?<![^\s(])[\w-]{1,63}+(?:\\\.[\w-]{1,63}+)++")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff"  # Thai, Japanese and Chinese.
_PROSE = re.compile(rf"\s|^[^/]*?(?:[，！？、]|[{_UNSPACED}]{{12}})")
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\W_]+")
FEWEST_WORDS = 5  # With no link, fewer are more likely a mistyped address than a message.
_SPACE = re.compile(r"\s")
_PUNCTUATION = re.compile(r"[\s,;|()\[\]]|:\w+://")


def find_links(message: str, ownership: Ownership) -> list[str]:
    """The distinct links in a piece of text or HTML, in order."""
    refuse_if_too_long(message)
    message = _HREF.sub(_as_a_browser_reads, _UNCLICKABLE.sub(" ", message))
    links: dict[Address, str] = {}
    for address, link in written_links(decoded(message), ownership):
        links.setdefault(address, link)
    return list(links.values())


def written_links(text: str, ownership: Ownership) -> Iterator[tuple[Address, str]]:
    """The links in plain text, which may be defanged."""
    seen = set()
    for match in _LINK.finditer(_plain(text)):
        if not match["mailbox"] and match[0] not in seen:
            seen.add(match[0])
            yield from _readings(match[0], bool(match["url"]), ownership)


def without_links(text: str, ownership: Ownership, gap: str = "") -> str:
    """Plain text, with `gap` in place of each link."""
    text, kept, at = _plain(text), [], 0
    for start, end, _ in locate_links(text, ownership):
        kept.append(text[at:start])
        at = end
    return gap.join([*kept, text[at:]])


def is_prose(text: str, ownership: Ownership, fewest_words: int = FEWEST_WORDS) -> bool:
    """Whether it is a message, and neither an address nor a list of them."""
    if (text.isascii() and " " not in text and "\n" not in text) or not _PROSE.search(text):
        return False
    if len(text) > MAX_ADDRESS_LENGTH:
        return True
    if not _PROSE.search(refang(text).strip()):
        return False
    rest = without_links(text, ownership, " \0 ")
    return len(_WORD.findall(rest)) >= (1 if "\0" in rest else fewest_words)


def locate_links(text: str, ownership: Ownership) -> Iterator[tuple[int, int, Address]]:
    """Where each link starts and ends in plain text that is not defanged, repeats included."""
    for match in _LINK.finditer(text):
        end = match.start()
        if not match["mailbox"]:
            for address, link in _readings(match[0], bool(match["url"]), ownership):
                start = text.index(link, end)
                yield start, (end := start + len(link)), address


def links_or_address(text: str, ownership: Ownership) -> list[str]:
    """The links in `text` if it is a message, and otherwise `text` as the one address."""
    if not _PUNCTUATION.search(text):
        return [text]
    if not _SPACE.search(refang(text).strip()) and address_or_none(text, ownership):
        return [text]
    return find_links(text, ownership) or [text]


def refuse_if_too_long(message: str | bytes) -> None:
    if len(message) > MAX_MESSAGE_LENGTH:
        raise AskanceError(f"A message can have at most {MAX_MESSAGE_LENGTH >> 20} MiB.")


def _as_a_browser_reads(href: re.Match[str]) -> str:
    """A link's target does not end at a space or a line break, as one in plain text does."""
    target = re.sub(r"[\t\n\r]", "", html.escape(decoded(href[1][1:-1]), quote=False))
    return " " + target.strip().replace(" ", "%20") + " "


def decoded(markup: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), markup)


def _plain(text: str) -> str:
    text = _ODD_DOT.sub(".", unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))
    return refang(_ESCAPED_NAME.sub(lambda name: name[0].replace("\\", ""), text))


def _readings(text: str, has_scheme: bool, ownership: Ownership) -> Iterator[tuple[Address, str]]:
    """The text as one link, or failing that, each host name inside it."""
    whole = text.lstrip("_-")
    link = whole.rstrip(".,;:!?)}'’*_")
    if link.count("(") > link.count(")") and whole[len(link) :].startswith(")"):
        link += ")"
    address = address_or_none(link, ownership)
    if address and (has_scheme or _is_meant_as_link(link, address, ownership)):
        yield address, link
        return
    for host in _EMBEDDED_HOST.findall(link):
        if (address := address_or_none(host, ownership)) and _is_meant_as_link(
            host, address, ownership
        ):
            yield address, host


def address_or_none(text: str, ownership: Ownership) -> Address | None:
    try:
        return parse_address(text, ownership)
    except AskanceError:
        return None


def _is_meant_as_link(text: str, address: Address, ownership: Ownership) -> bool:
    """Whether dotted text without a scheme is an address, unlike "report.pdf" or "late.It"."""
    return not (_TWO_SENTENCES.fullmatch(text) or _FILE_NAME.fullmatch(text)) and (
        address.kind is Kind.IP
        or address.host.endswith(RESERVED)
        or ownership.has_real_ending(address.host)
    )
