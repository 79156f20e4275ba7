"""What a link says of who was sent it, which is no part of the page that it leads to."""

import re
from functools import cache
from urllib.parse import unquote

from askance.sites.address.wrappers import from_base64, table

_CUT = "\0"  # Marks where a recipient stood. A parsed address has no such character.
# An "@" as it is, escaped, or at each of its three places in base64.
_AT_SIGN = re.compile(r"@|%(?:25)?40|Q[A-P]|[EUk0][A-D]|[BFJNRVZdhlptx159]A")
_LETTERS = r"(?:[\w.+-]|%(?:25)?(?:2[bde]|5f))+"
# What follows "//" is a user name, and "/@" a handle. An escape is no part of the next word.
_WORD = re.compile(
    rf"(?ai)(?::|%(?:25)?3a)(?:/|%(?:25)?2f){{2}}{_LETTERS}|/@{_LETTERS}"
    rf"|({_LETTERS}(?:(?:@|%(?:25)?40){_LETTERS}|(?:=|%(?:25)?3d)*))|%(?:25)?[0-9a-f]{{2}}"
)
# Neither a package's version, as in kit@1.2.0-rc.one, nor a picture, as in logo@2x.png.
_MAILBOX = re.compile(
    r"(?ai)[\w.+-]{1,64}@(?!\d+\.\d)(?:[a-z0-9-]{1,63}\.){1,8}"
    r"(?!(?:png|jpe?g|gif|svg|webp|avif|ico|m?js|json|css|html?|php|pdf)$)[a-z]{2,24}"
)
_BASE64 = re.compile(r"[A-Za-z0-9]{8,400}")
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
    if _CUT not in (marked := _WORD.sub(_mark, text)):
        return text
    path, _, query = marked.partition("?")
    path = "/".join(step for step in path.split("/") if not _ONLY_RECIPIENT.fullmatch(step))
    query = "&".join(pair for pair in query.split("&") if not _ONLY_RECIPIENT.fullmatch(pair))
    return ((path or "/" * text.startswith("/")) + (query and f"?{query}")).replace(_CUT, "")


def _mark(word: re.Match[str]) -> str:
    text = unquote(unquote(word[1] or "")).rstrip("=")
    readings = [text]
    if _BASE64.fullmatch(text):  # Some kits put a letter before it.
        readings = [from_base64(text[at:]).decode("latin-1").strip(" \r\n") for at in (0, 1)]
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
