"""What a link says of who was sent it, which is no part of the page that it leads to."""

import re
from functools import cache
from urllib.parse import unquote

from askance.sites.address.wrappers import from_base64, table

_CUT = "\0"  # Marks where a recipient stood. A parsed address has no such character.
# An "@" as it is, escaped, or at each of its three places in base64.
_AT_SIGN = re.compile(r"@|%(?:25)?40|Q[A-P]|[EUk0][A-D]|[BFJNRVZdhlptx159]A")
_LETTERS = r"(?:[\w.+-]|%(?:25)?(?:2[bde]|5f))"
_ANY_SCRIPT = rf"(?:{_LETTERS}|[^\0-\x7f]|%(?:25)?[89a-f][0-9a-f])"
_MAY_NEED_ANY_SCRIPT = re.compile(r"(?ai)[^\0-\x7f]|'|%(?:25)?(?:27|[89a-f])")
# What follows "//" is a user name, and "/@" a handle. An escape is no part of the next word.
_ANY_WORD, _ASCII_WORD = (
    re.compile(
        rf"(?ai)(?::|%(?:25)?3a)(?:/|%(?:25)?2f){{2}}{word}|/@{word}"
        rf"|({word}(?:(?:@|%(?:25)?40){word}|(?:=|%(?:25)?3d)*))|%(?:25)?[0-9a-f]{{2}}"
    )
    for word in (f"{_ANY_SCRIPT}+(?:(?:'|%(?:25)?27){_ANY_SCRIPT}+)*", f"{_LETTERS}+")
)
# Neither a package's version, as in kit@1.2.0-rc.one, nor a picture, as in logo@2x.png.
_MAILBOX = re.compile(
    r"(?ai)(?:[\w.+'-]|[^\0-\x7f]){1,64}@(?!\d+\.\d)(?:(?:[a-z0-9-]|[^\0-\x7f]){1,63}\.){1,8}"
    r"(?!(?:png|jpe?g|gif|svg|webp|avif|ico|m?js|json|css|html?|php|pdf)$)"
    r"(?:[a-z]{2,24}|[^\0-\x7f]{2,24}|xn--[a-z0-9-]{1,59})"
)
_BASE64 = re.compile(r"[A-Za-z0-9_+-]{8,400}")
_ONLY_RECIPIENT = re.compile(rf"(?:[^=]*=)?[$*]?{_CUT}")


def without_tracking(host: str, path: str) -> str:
    page, mark, query = path.partition("?")
    if not mark:
        return path
    is_tracking = _tracking(_site_among(host, "tracking_on")).match
    query = "&".join([pair for pair in query.split("&") if pair and not is_tracking(pair)])
    return f"{page}?{query}" if query else page


def without_recipient(host: str, text: str) -> str:
    """A path and query, or a fragment, less any e-mail address, plain or in base64."""
    if not _AT_SIGN.search(text) or _site_among(host, "mailbox_pages"):
        return text
    # The second pass finds an address that runs on into other words, with no space between.
    marked = _ANY_WORD.sub(_mark, text) if _MAY_NEED_ANY_SCRIPT.search(text) else text
    if _CUT not in (marked := _ASCII_WORD.sub(_mark, marked)):
        return text
    path, _, query = marked.partition("?")
    path = "/".join(step for step in path.split("/") if not _ONLY_RECIPIENT.fullmatch(step))
    query = "&".join(pair for pair in query.split("&") if not _ONLY_RECIPIENT.fullmatch(pair))
    return ((path or "/" * text.startswith("/")) + (query and f"?{query}")).replace(_CUT, "")


def _mark(word: re.Match[str]) -> str:
    text = unquote(unquote(word[1] or "")).rstrip("=")
    readings = [text]
    if _BASE64.fullmatch(text):  # Some kits put a letter before it.
        decoded = (from_base64(text[at:]).decode(errors="replace") for at in (0, 1))
        readings = [each.strip(" \r\n") for each in decoded if "\ufffd" not in each]
    return _CUT if any(map(_MAILBOX.fullmatch, readings)) else word[0]


def _site_among(host: str, key: str) -> str:
    sites, host = _dotted(key), f".{host}"
    return next(site[1:] for site in sites if host.endswith(site)) if host.endswith(sites) else ""


@cache
def _dotted(key: str) -> tuple[str, ...]:
    sites = table()[key]
    return tuple(f".{site}" for site in (sites.split() if isinstance(sites, str) else sites))


@cache
def _tracking(site: str) -> re.Pattern[str]:
    names = table()["tracking"].split() + table()["tracking_on"].get(site, "").split()
    return re.compile(f"(?ai)(?:{'|'.join(names)})=")
