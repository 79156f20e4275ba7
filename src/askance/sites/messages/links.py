"""Finding the links in a message, be it plain text or HTML."""

import html
import re
import unicodedata
from collections.abc import Iterator

from askance.errors import AskanceError
from askance.sites.address import Address, Kind
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import parse_address, refang

MAX_MESSAGE_LENGTH = 32 * 2**20

_LINK = re.compile(
    r"""(?ix)
    (?P<url> (?:https?|ftp):[/\\]{1,2} (?:\[[0-9a-f:.]+\])? [^\s<>"“”\[\]，。]* )
    | (?<![\w.+%-]) (?P<mailbox> [\w.+%-]{1,64} @ [\w.-]++ ) (?!/)
    | (?<![\w-]) (?<!\w\.) (?:[\w.+%-]{1,64}@)? (?:[\w-]{1,63}\.){1,126} [\w-]{1,63} (?![\w@-])
      (?: (?::\d{1,5})? [/?] [^\s<>"“”\[\]，。]* )?
    """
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
_SPACE = re.compile(r"\s")
_PUNCTUATION = re.compile(r"[\s,;|()\[\]]|:\w+://")


def find_links(message: str, ownership: Ownership) -> list[str]:
    """The distinct links in a piece of text or HTML, in order."""
    refuse_if_too_long(message)
    message = _HREF.sub(_as_a_browser_reads, _UNCLICKABLE.sub(" ", message))
    message = unicodedata.normalize("NFC", _INVISIBLE.sub("", _decoded(message)))
    links: dict[Address, str] = {}
    for match in _LINK.finditer(refang(message)):
        if not match["mailbox"]:
            for address, link in _readings(match[0], bool(match["url"]), ownership):
                links.setdefault(address, link)
    return list(links.values())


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
    if not _SPACE.search(refang(text).strip()) and _address(text, ownership):
        return [text]
    return find_links(text, ownership) or [text]


def refuse_if_too_long(message: str | bytes) -> None:
    if len(message) > MAX_MESSAGE_LENGTH:
        raise AskanceError(f"A message can have at most {MAX_MESSAGE_LENGTH >> 20} MiB.")


def _as_a_browser_reads(href: re.Match[str]) -> str:
    """A link's target does not end at a space or a line break, as one in plain text does."""
    target = re.sub(r"[\t\n\r]", "", html.escape(_decoded(href[1][1:-1]), quote=False))
    return " " + target.strip().replace(" ", "%20") + " "


def _decoded(markup: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), markup)


def _readings(text: str, has_scheme: bool, ownership: Ownership) -> Iterator[tuple[Address, str]]:
    """The text as one link, or failing that, each host name inside it."""
    link = text.lstrip("_-").rstrip(".,;:!?)}'’*_")
    address = _address(link, ownership)
    if address and (has_scheme or _is_meant_as_link(link, address, ownership)):
        yield address, link
        return
    for host in _EMBEDDED_HOST.findall(link):
        if (address := _address(host, ownership)) and _is_meant_as_link(host, address, ownership):
            yield address, host


def _address(text: str, ownership: Ownership) -> Address | None:
    try:
        return parse_address(text, ownership)
    except AskanceError:
        return None


def _is_meant_as_link(text: str, address: Address, ownership: Ownership) -> bool:
    """Whether dotted text without a scheme is an address, unlike "report.pdf" or "late.It"."""
    return not _TWO_SENTENCES.fullmatch(text) and (
        address.kind is Kind.IP
        or address.host.endswith((".example", ".test", ".invalid"))
        or ownership.has_real_ending(address.host)
    )
