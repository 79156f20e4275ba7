"""Whether a sentence is about an address, or only cites it."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from askance.concepts.phrases.stance import judge
from askance.sites.address import ANONYMOUS, Address
from askance.sites.mentions import cues
from askance.sites.mentions.sentences import Name, Sentence
from askance.text.words import plain_words

_REACH = 160  # Characters read on each side of an address.
_JOINED = re.compile(r"(?i)(?:[\s,/&()\[\]\"“”'*]|\b(?:and|or|aka)\b){0,24}")
_JOINED_AT_LAST = re.compile(r"(?i)\b(?:and|or|aka)\b|&")
_OFFICIAL = re.compile(r"(?:^|\.)(?:gov|mil|edu|(?:gov|gouv|gc|police|ac|edu)\.[a-z]{2})$")
_FILE_ENDINGS = frozenset("py sh md rs pl pm so zip mov ps ml mk ac am cab java map pub tf".split())
# Most endings are as often the next word after a lost space, or an attribute in code.
_WORD_ENDINGS = frozenset("it is in to no me my at as be by do us im id so am al et".split())
_SURE_ENDINGS = frozenset(
    """com net org gov edu info biz xyz top vip shop store online site club app dev icu pro cyou sbs
    cfd buzz asia mobi tech website onion example test invalid""".split()
)
_NO_NAME = re.compile(r"(?:.|it|them|me|you|him|her|us|this|that|there|here|again|scam|\d+)\.\w+")


class Role(Enum):
    SUBJECT = auto()
    SOURCE = auto()  # It was told of the matter, or tells of it.
    BYSTANDER = auto()  # It carried the advert or the money, or it was imitated.
    OTHER = auto()  # It is named by contrast, or for no clear reason.


class Group(NamedTuple):
    """Addresses that share their place in a sentence: "a.com, b.com and c.com"."""

    start: int
    end: int
    role: Role
    addresses: list[Address]
    is_identified: bool  # As in "their website is ...", after a story that did not name it.


def groups_of(sentence: Sentence, is_well_known: Callable[[Address], bool]) -> list[Group]:
    text, groups = sentence.text, []
    runs = list(_runs(sentence))
    for index, run in enumerate(runs):
        start, end = run[0].start, run[-1].end
        left = runs[index - 1][-1].end if index else 0
        right = runs[index + 1][0].start if index + 1 < len(runs) else len(text)
        before = spaced(text[max(left, start - _REACH) : start])
        after = spaced(text[end : min(right, end + _REACH)])
        if index:  # The cue may lie beyond the last address: "reported a.com to b.gov".
            earlier = runs[index - 1][0].start
            before = spaced(text[max(earlier - 40, 0) : earlier]) + " _" + before
        names = [name for name in run if _is_site(name, before, after)]
        if not names:
            continue
        role = _cited_as(before, after)
        addresses = [name.address for name in names]
        if role is None:
            # In "avoid shop.example facebook.com", the second is where the shop advertises.
            is_mixed = not all(map(is_well_known, addresses))
            subjects = [
                address
                for address in addresses
                if not (is_mixed and is_well_known(address))
                and _is_subject(address, is_well_known(address), before, after)
            ]
            role, addresses = (Role.SUBJECT, subjects) if subjects else (Role.OTHER, addresses)
        is_identified = bool(cues.CALLED_BEFORE.search(before)) or not (before + after).strip(" .,")
        groups.append(Group(start, end, role, addresses, is_identified))
    return groups


def spaced(text: str) -> str:
    return "".join(f" {word}" for word in plain_words(text))


def _runs(sentence: Sentence) -> Iterator[list[Name]]:
    """A comma alone joins only a longer list, for in "unlike a.com, b.com is" it parts."""
    text, names = sentence
    joins = [text[one.end : other.start] for one, other in pairwise(names)]
    joined = [bool(_JOINED.fullmatch(join)) for join in joins]
    for at in reversed(range(len(joins))):
        if joined[at] and "," in joins[at]:
            goes_on = at + 1 < len(joins) and joined[at + 1]
            in_list = at > 0 and joined[at - 1]
            is_last = not text[names[at + 1].end : names[at + 1].end + 4].strip(" .!?)")
            joined[at] = goes_on or in_list or is_last
        elif joined[at] and _JOINED_AT_LAST.search(joins[at]) and not (at and joined[at - 1]):
            # In "I paid through a.com and b.com never shipped", the second starts a clause.
            before = spaced(text[max(names[at].start - _REACH, 0) : names[at].start])
            after = spaced(text[names[at + 1].end : names[at + 1].end + _REACH])
            has_verb = cues.ACCUSED_AFTER.match(after) or cues.JUDGED_AFTER.match(after)
            is_plural = after.startswith((" are ", " were ", " have "))
            joined[at] = not (before and has_verb and not is_plural)
    run = names[:1]
    for name, is_joined in zip(names[1:], joined, strict=True):
        if not is_joined:
            yield run
            run = []
        run.append(name)
    if run:
        yield run


def _is_site(name: Name, before: str, after: str) -> bool:
    """Only the words around it tell a Polish shop from a Perl script."""
    host = name.address.host
    ending = host.rpartition(".")[2]
    if name.is_marked or name.address.path != "/":
        return True
    if _NO_NAME.fullmatch(host) and ending not in ("com", "net", "org", "example"):
        return False
    is_file = ending in _FILE_ENDINGS
    is_country = len(ending) == 2 and ending not in _WORD_ENDINGS
    if not is_file and (ending in _SURE_ENDINGS or is_country or "-" in host or ".com." in host):
        return True
    if cues.DEALT_BEFORE.search(before) and not (is_file and cues.RUN_BEFORE.search(before)):
        return True
    # "Beware.it is a scam" has no address in it.
    is_accused = after.startswith((" is a scam", " is a fraud", " scammed "))
    return bool(cues.CALLED_BEFORE.search(before)) or (is_accused and ending not in _WORD_ENDINGS)


def _cited_as(before: str, after: str) -> Role | None:
    if cues.CONTRAST_BEFORE.search(before) or cues.CONTRAST_AFTER.match(after):
        return Role.OTHER
    if cues.VICTIM_BEFORE.search(before) or cues.VICTIM_AFTER.match(after):
        return Role.BYSTANDER
    if cues.SOURCE_BEFORE.search(before) or cues.SOURCE_AFTER.match(after):
        return Role.SOURCE
    is_origin = cues.MOVED_FROM.search(before) and cues.MOVED_TO.match(after)
    if is_origin or cues.CHANNEL_AFTER.match(after):
        return Role.BYSTANDER
    # "Paid through the website ..." is how one pays a shop.
    if cues.CHANNEL_BEFORE.search(before) and not cues.CALLED_BEFORE.search(before):
        return Role.BYSTANDER
    words = [".", *before.split(), "_", "."]
    place = len(words) - 2
    return Role.OTHER if judge(words, ((place, place + 1),)) is None else None


def _is_subject(address: Address, is_well_known: bool, before: str, after: str) -> bool:
    """An obscure site is named because it is the subject. Any other needs words that say so."""
    if _OFFICIAL.search(address.host):
        return False
    is_judged = bool(cues.DEALT_BEFORE.search(before) or cues.ACCUSED_AFTER.match(after))
    is_inner_page = address.path.strip("/").lower() != address.site.partition("/")[2]
    if is_well_known:
        # "A fake bank.com" is not bank.com, and one page is not the whole of a big site.
        if is_inner_page or cues.FAKE_BEFORE.search(before):
            return False
        is_praised = cues.PRAISED_BEFORE.search(before)
        return is_judged or bool(is_praised or cues.JUDGED_AFTER.match(after))
    if address.kind in ANONYMOUS and address.path == "/":
        return False
    if is_inner_page or address.kind in ANONYMOUS:
        return is_judged or bool(
            cues.LURED_BEFORE.search(before) or cues.CALLED_BEFORE.search(before)
        )
    return True
