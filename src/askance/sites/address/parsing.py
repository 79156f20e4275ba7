"""Reading a pasted address as a browser would."""

import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import unquote

import ada_url

from askance.errors import AskanceError
from askance.sites.address import Address, Kind
from askance.sites.address.ownership import Ownership
from askance.sites.address.tracking import without_recipient

MAX_ADDRESS_LENGTH = 32_768
_MAX_REDIRECTS = 5
_LONGEST_URL = 8192

# Most input is a plain host name, which a browser would leave as it is.
_PLAIN_HOST = re.compile(r"(?!.*xn--)(?:[a-z0-9-]{1,63}\.){1,3}[a-z]{2,24}")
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
# Referrers and campaign tags say where a visitor came from.
_CARRIED = re.compile(r"(?i)(?<!ref=)(?<!referrer=)(?<!utm_source=)https?:/+([^\s/?#&]{1,300})")
_WRAPPING = " \t\r\n<>\"'`“”‘’«»\u200b\u200e\u200f\ufeff"


def parse_address(text: str, ownership: Ownership) -> Address:
    """Where a browser would go. Raises `AskanceError` if that is nowhere."""
    if _PLAIN_HOST.fullmatch(text):
        return ownership.of_page(text, "/")
    if len(text) > MAX_ADDRESS_LENGTH:
        raise AskanceError(f"An address can have at most {MAX_ADDRESS_LENGTH:,} characters.")
    address = _parse(_unwrap(refang(text)), ownership)
    for _ in range(_MAX_REDIRECTS):
        destination = ownership.destination(address.host, address.path)
        if destination is None:
            return _with_onward(address, ownership) if "http" in address.path.lower() else address
        try:
            address = _parse(destination, ownership)
        except AskanceError:
            break
    return address._replace(kind=Kind.SHORTENER)


def refang(text: str) -> str:
    for pattern, meaning in _DEFANGED:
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


def _unwrap(text: str) -> str:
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
    host, path = url.hostname.removesuffix("."), url.pathname + url.search
    if url.host_type != ada_url.HostType.DEFAULT:
        host = host.strip("[]")
        address = Address(host, host, Kind.IP, "", path)
    elif len(host) <= 253 and _HOST.fullmatch(host):
        address = ownership.of_page(host, path)
    else:
        raise _not_an_address(text)
    fragment = url.hash[1:] if "#" in text else ""
    kept = fragment and without_recipient(fragment)
    names_recipient = kept != fragment or without_recipient(path) != path
    if kept or names_recipient:
        address = address._replace(fragment=kept, names_recipient=names_recipient)
    if not url.username:
        return address
    is_mailbox = bool(_BARE_MAILBOX.fullmatch(text))
    return address._replace(user=unquote(url.username), is_mailbox=is_mailbox)


def _with_onward(address: Address, ownership: Ownership) -> Address:
    """Note the first other site that the link carries: any site may have an open redirect."""
    for host in _CARRIED.findall(unquote(unquote(address.path))):
        with suppress(AskanceError):
            if (site := _parse(f"http://{host}", ownership).site) != address.site:
                return address._replace(onward=site)
    return address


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
