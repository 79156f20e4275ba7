"""A post as sentences, each with the addresses that it names."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from askance.sites.address import Address, Kind
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import refang_with_places
from askance.sites.messages.links import locate_links

_QUOTED_OR_CODE = re.compile(r"(?ms)^[ \t]*(?:>|&gt;)[^\n]*|^```.*?(?:^```|\Z)")
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")
_WRAPPED = re.compile(r"(?<=[\w,]) ?\n(?=[a-z]++[ ,])|(?<=\bnot)\n|(?<=\b(?:to|by|on|at))\n(?!\n)")
_RUN_ON = re.compile(r"(\.(?:com|net|org)\.)(?=[A-Z][a-z]|I\b)")  # Not a site under com.it.
_BREAK = re.compile(
    r"\n\s*|[。！？]++|(?<![.!?…])[.!?…]++[\"”’')]*+(?: +|(?<=[a-z]{2}[.!?])(?=[A-Z][a-z]|I ))"
)
_ABBREVIATION = re.compile(r"(?i)\b(?:e\.g|i\.e|a\.k\.a|vs|mrs?|ms|dr|co|ltd|inc|www|approx)\Z")
_MARKED = re.compile(r"(?i)(?:https?|ftp):|www\.")
_SOFTWARE = re.compile(
    r"(?i)(?:asp|ado|vb|ml|json|paint)\.net|(?:command|socket)\.(?:com|io)"
    r"|(?:java|javax|system|com|org|self|this|os|sys|window|document)\.[\w.]+"
)
_FOLDER = re.compile(r"(?:/[\w.-]+|[~.])/\Z")
_LOST_SPACE = re.compile(r".*\.(?!Com|Net|Org)[A-Z][a-z]+")


class Name(NamedTuple):
    start: int
    end: int
    address: Address
    is_marked: bool  # Surely an address: it has a scheme or "www", or it was defanged.


class Sentence(NamedTuple):
    text: str  # As written, so that what was defanged stays so.
    names: list[Name]


def sentences_of(text: str, ownership: Ownership) -> Iterator[Sentence]:
    """Quoted lines are somebody else's words: each leaves only an empty sentence."""
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", text).splitlines())
    for index, part in enumerate(_QUOTED_OR_CODE.split("\n".join(lines))):
        if index:
            yield Sentence("", [])
        yield from _split(_RUN_ON.sub(r"\1 ", _WRAPPED.sub(" ", part)), ownership)


def _split(text: str, ownership: Ownership) -> Iterator[Sentence]:
    names = list(_names(text, ownership))
    starts = [name.start for name in names]
    start = first = 0
    for mark in _BREAK.finditer(text + "\n"):
        at = mark.start()
        last = bisect_right(starts, at)
        if last and at < names[last - 1].end:
            continue
        ends_in_name = bool(last) and at == names[last - 1].end
        if mark[0] == ". " and not ends_in_name and _ABBREVIATION.search(text, max(at - 7, 0), at):
            continue
        if sentence := text[start : mark.end()].rstrip():
            own = [n._replace(start=n.start - start, end=n.end - start) for n in names[first:last]]
            yield Sentence(sentence, own)
        start, first = mark.end(), last


def _names(text: str, ownership: Ownership) -> Iterator[Name]:
    plain, places = refang_with_places(text)
    for start, end, address in locate_links(plain, ownership):
        link = plain[start:end]
        is_marked = bool(_MARKED.match(link)) or text[places[start] : places[end]] != link
        is_code = (
            address.kind is Kind.IP  # As likely a version number.
            or plain[start - 1 : start] in ("\\", "$", "=", "@")
            or plain[end : end + 2] == "()"
            or plain[end : end + 1] == "="
            or (
                plain[start - 1 : start] == "/" and _FOLDER.search(plain, max(start - 60, 0), start)
            )
            or _SOFTWARE.fullmatch(link)
            or _LOST_SPACE.fullmatch(link)
        )
        if is_marked or not is_code:
            yield Name(places[start], places[end], address, is_marked)
