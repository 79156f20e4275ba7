"""Reading a pasted address as a browser would."""

import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from urllib.parse import unquote

import ada_url

from askance.errors import AskanceError
from askance.sites.address import Address, Kind, Wrapping
from askance.sites.address.carried import carried_links
from askance.sites.address.ownership import Ownership
from askance.sites.address.tracking import without_recipient, without_tracking
from askance.sites.address.wrappers import wrapper_of, wrappers

MAX_ADDRESS_LENGTH = 32_768
MOST_WRAPPERS, MOST_CARRIED = 10, 20
_LONGEST_URL = 8192

# Most input is a plain host name, perhaps with a plain path and query, which a browser would keep.
_NAME = r"(?![^/]*xn--)(?:[a-z0-9-]{1,63}\.){1,3}[a-z]{2,24}"
_PATH = r"(?:/(?!\.|%2[eE])[\w.~%=&+-]*)++(?:\?[\w.~%=&+/-]+)?"
_PLAIN = re.compile(rf"(?:https?://)?({_NAME})({_PATH})?", re.ASCII)
_HOST = re.compile(r"(?:[a-z0-9_-]{1,63}\.)+[a-z0-9_-]{1,63}")
_SCHEME = re.compile(r"(?i)(https?|ftp|wss?):|[a-z][a-z0-9+-]*://|(?:mailto|tel|sms|data|file):")
_BARE_IPV6 = re.compile(r"(?i)[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*")
_BARE_NUMBER = re.compile(r"\d{1,7}(?:\.\d+){0,2}")  # A price or a date, though a valid IPv4 too.
_DEFANGED = [
    (re.compile(r"(?i) ?[\[({] ?(?:\.|dot) ?[\])}] ?"), "."),
    (re.compile(r"[\[({](://|[:/@])[\])}]"), r"\1"),
    (re.compile(r"(?i)\bh(?:xx|\*\*|\[tt\]|\[xx\])p(?=s?:)"), "http"),
]
_BARE_MAILBOX = re.compile(r"[^\s:/@]+@[^\s:/?]+")
_DEFANGING = re.compile(r"[\[({*]|[xX][xX]")
# Most paths have no query, escape, mailbox, base64 or second address.
_MAY_HOLD_MORE = re.compile(r"[?%@=A-Z]|//|http")
_RELATIVE = re.compile(r"/(?!/)|[\w-]+/")
_PROXIES = tuple(host for each in wrappers() if each.in_host for host in each.hosts)
RESERVED = (".example", ".test", ".invalid")
_WRAPPING = " \t\r\n<>\"'`“”‘’«»\u200b\u200e\u200f\ufeff"


def parse_address(text: str, ownership: Ownership) -> Address:
    """Where a browser would go. Raises `AskanceError` if that is nowhere."""
    plain = _PLAIN.fullmatch(text)
    if plain and not plain[2] and not text.endswith(_PROXIES):
        return ownership.of_page(plain[1], "/")
    if plain and len(text) <= MAX_ADDRESS_LENGTH:
        written = _unwrapped(ownership.of_page(plain[1], plain[2] or "/"), ownership)
    else:
        written = parse_as_written(text, ownership)
    if not written.fragment and not _MAY_HOLD_MORE.search(written.path):
        return written
    address = _untracked(written, ownership)
    carried = _carried(written, ownership)
    return address._replace(carried=carried) if carried else address


def parse_as_written(text: str, ownership: Ownership) -> Address:
    """Out of its wrappers, but with its tracking parameters and recipient."""
    if len(text) > MAX_ADDRESS_LENGTH:
        raise AskanceError(f"An address can have at most {MAX_ADDRESS_LENGTH:,} characters.")
    return _unwrapped(_parse(_trimmed(refang(text)), ownership), ownership)


def refang(text: str) -> str:
    for pattern, meaning in _DEFANGED if _DEFANGING.search(text) else ():
        text = pattern.sub(meaning, text)
    return text


def refang_with_places(text: str) -> tuple[str, Sequence[int]]:
    """Also where each character of the result, and its end, stood in `text`."""
    places: Sequence[int] = range(len(text) + 1)
    for pattern, meaning in _DEFANGED:
        kept, at = array("q"), 0
        for mark in pattern.finditer(text):
            kept.extend(places[at : mark.start() + len(mark.expand(meaning))])
            at = mark.end()
        if at:
            kept.extend(places[at:])
            text, places = pattern.sub(meaning, text), kept
    return text, places


def _trimmed(text: str) -> str:
    text = text.strip(_WRAPPING + ",;")
    return text[1:-1] if text[:1] + text[-1:] == "()" else text


def _parse(text: str, ownership: Ownership) -> Address:
    scheme = _SCHEME.match(text)
    if (scheme and not scheme[1]) or _BARE_NUMBER.fullmatch(text):
        raise _not_an_address(text)
    full = (
        text if scheme else f"http://[{text}]" if _BARE_IPV6.fullmatch(text) else f"http://{text}"
    )
    try:
        url = ada_url.URL(full)
    except ValueError:
        raise _not_an_address(text) from None
    host, path = url.hostname.removesuffix("."), url.pathname
    if "?" in text:
        path += url.search
    if url.host_type != ada_url.HostType.DEFAULT:
        host = host.strip("[]")
        address = Address(host, host, Kind.IP, "", path)
    elif len(host) <= 253 and _HOST.fullmatch(host):
        address = ownership.of_page(host, path)
    else:
        raise _not_an_address(text)
    if "#" in text:
        address = address._replace(fragment=url.hash[1:])
    if "@" not in text or not url.username:  # Each part of a URL costs a call to its parser.
        return address
    is_mailbox = bool(_BARE_MAILBOX.fullmatch(text))
    return address._replace(user=unquote(url.username), is_mailbox=is_mailbox)


def _unwrapped(link: Address, ownership: Ownership) -> Address:
    """A wrapper that names no destination, or several, or lies too deep, is a short link."""
    wrappings: list[Wrapping] = []
    while found := wrapper_of(link.host, link.path):
        wrapper, texts = found
        named = {_destination(text, link, ownership) for text in texts[:MOST_CARRIED]} - {None}
        end = named.pop() if len(named) == 1 and len(texts) <= MOST_CARRIED else None
        if not end or len(wrappings) == MOST_WRAPPERS:
            link = link._replace(kind=Kind.SHORTENER)
            break
        wrappings.append(Wrapping(wrapper.name, _untracked(link, ownership), wrapper.may_differ))
        link = end._replace(fragment=end.fragment or link.fragment)  # As a browser does.
    return link._replace(wrappings=tuple(wrappings)) if wrappings else link


def _destination(text: str, link: Address, ownership: Ownership) -> Address | None:
    if _RELATIVE.match(text):  # As in google.com/url?q=amp/s/shop.example
        end = _embedded(f"http://{link.host}/{text.removeprefix('/')}", ownership)
        return end if end and wrapper_of(end.host, end.path) else None
    return _embedded(text, ownership)


def _embedded(text: str, ownership: Ownership) -> Address | None:
    """An address found within another. Without a scheme, it must be plainly a site's."""
    with suppress(AskanceError):
        address = _parse(text.strip(" "), ownership)
        is_name = address.host.endswith(RESERVED) or ownership.has_real_ending(address.host)
        if _SCHEME.match(text.strip(" ")) or (is_name and not address.user):
            return address
    return None


def _untracked(address: Address, ownership: Ownership) -> Address:
    host, fragment = address.host, address.fragment
    unnamed = without_recipient(host, address.path)
    path, kept = without_tracking(host, unnamed), fragment and without_recipient(host, fragment)
    if path == address.path and kept == fragment:
        return address
    if address.kind not in (Kind.IP, Kind.SHORTENER):  # It may now be a front page.
        owner = ownership.of_page(host, path)
        address = address._replace(site=owner.site, kind=owner.kind, name=owner.name)
    names_recipient = unnamed != address.path or kept != fragment
    if unnamed != address.path:
        address = address._replace(personal_path=address.path)
    return address._replace(path=path, fragment=kept, names_recipient=names_recipient)


def _carried(link: Address, ownership: Ownership) -> tuple[Address, ...]:
    """Other sites' addresses, among the first few that the link holds at any depth."""
    texts = list(islice(carried_links(link.path, link.fragment), MOST_CARRIED))
    if not texts:
        return ()
    found = {}
    for text in texts:  # It grows meanwhile.
        if address := _embedded(text, ownership):
            address = _unwrapped(address, ownership)
            more = carried_links(address.path, address.fragment)
            texts += islice(more, MOST_CARRIED - len(texts))
            if address.site != link.site:
                address = _untracked(address, ownership)
                found[address.host, address.path] = address
    return tuple(found.values())


def _not_an_address(text: str) -> AskanceError:
    shown = text if len(text) <= 80 else text[:77] + "..."
    return AskanceError(f"{shown!r} is not a web address. Give one like shop.example.com.")


def resolve(link: str, base: ada_url.URL | None = None) -> ada_url.URL | None:
    """The web address that a browser would make of a link, less credentials and fragment."""
    try:
        url = ada_url.URL(link, base.href if base else None)
    except ValueError:
        return None
    if url.protocol not in ("http:", "https:") or len(url.href) > _LONGEST_URL:
        return None
    return ada_url.URL(url.origin + url.pathname + url.search)
