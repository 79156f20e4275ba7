"""The addresses that a link holds in its path, query or fragment. Any site may redirect."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from askance.sites.address.wrappers import MOST_ESCAPINGS, from_base64

# Whatever lacks all of these holds no address. The last two are "http" in base64, once and twice.
_SIGN = re.compile(r"//|%|=[\w-]+\.|[hH][tT][tT][pP]|aHR0c|YUhSMG")
_PAIR = re.compile(r"(?as)(?:([\w.\[\]-]*)=)?(.*)")
_URL = re.compile(r"(?ai)(?:https?:[/\\]+|^[/\\]{2,}(?=[\w-]+\.))[^\x00- \"<>|\ufffd]+")
_BASE64 = re.compile(r"(?a)(?:aHR0c|YUhSMG)[\w+/-]+")
_BARE_HOST = re.compile(r"(?ai)(?:[a-z0-9-]+\.)+[a-z]{2,24}(?::\d+)?(?:[/?#]|$)")
_DESTINATION = re.compile(r"(?i)u|to|go|goto|next|link|domain|target|dest.*|redir.*|.*ur[il]")
_ORIGIN = re.compile(r"(?i)ref|ref_?url|referr?er|utm_.*")  # Where a visitor came from.
# A search or a share button speaks of an address, and does not lead there.
MENTIONS = re.compile(
    r"(?i)/\?[qs]=|[^?]*/(?:search|results|site|lookup|submit|intent/\w+|share[\w.-]*)/?\?"
)


def carried_links(path: str, fragment: str) -> Iterator[str]:
    """Texts that may be addresses. One may hold others."""
    for text in path, fragment:
        if _SIGN.search(text):
            page, _, query = text.partition("?")
            if _URL.search(page):  # The query is then that address's, too.
                yield from _links_in(text)
            elif text is path:
                for step in page.split("/"):
                    yield from _links_in(unquote(step))
            else:
                yield from _in_pairs(page)
            yield from _in_pairs(query)


def _in_pairs(query: str) -> Iterator[str]:
    for pair in filter(None, map(_PAIR.match, query.split("&"))):
        name, value = pair[1] or "", unquote(pair[2])
        if not _ORIGIN.fullmatch(name):
            is_bare = _DESTINATION.fullmatch(name) and _BARE_HOST.match(value)
            yield from [value] if is_bare else _links_in(value)


def _links_in(text: str) -> list[str]:
    for _ in range(MOST_ESCAPINGS):
        if links := _URL.findall(text):
            return links
        decoded = [from_base64(each).decode(errors="replace") for each in _BASE64.findall(text)]
        if not (text := unquote(text) if "%" in text else " ".join(decoded)):
            break
    return []
