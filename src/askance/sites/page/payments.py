"""The ways to pay that a page offers, as against those that it only mentions."""

import re
from collections.abc import Iterator

from askance.sites.facts import Facts
from askance.sites.page.document import Document, Line, image_names
from askance.sites.page.words import WORDS, any_of, any_part

_WORDS = WORDS["payment"]
_REVERSIBLE = {name: any_of(phrases) for name, phrases in _WORDS["reversible"].items()}
_METHODS = _REVERSIBLE | {name: any_of(words) for name, words in _WORDS["irreversible"].items()}
_OFFER, _INSTRUCTION, _HEADING, _DENIAL, _CONTRAST, _WARNING = (
    any_of(_WORDS[kind])
    for kind in ("offer", "instruction", "heading", "denial", "contrast", "warning")
)
_REMARK, _PERMISSION = any_of(_WORDS["remark"]), any_of(_WORDS["permission"])
_STEMS, _ANY = any_part(_WORDS["stems"]), any_part(_WORDS["logos"])
_SENTENCE_END = re.compile(r"[.!?;](?: |$)|。")
_CLAUSE_END = re.compile(rf"[,(]| [-–] |{_CONTRAST.pattern}")
_QUOTATION = re.compile(r'["“„«][^"“”„«»]{1,200}["”“»]')
_LONGEST_ITEM = 80  # Characters in one entry of a list of methods.
_LONGEST_LOGO = 4  # Words. A longer name describes a picture.
_MOST_MISSES = 2  # Lines without a method that a list may hold.


def payment_facts(page: Document) -> Facts:
    if _WARNING.search(page.title):
        return {}
    offered = set(_offered(page.lines))
    if not offered:
        return {}
    facts: Facts = {"payment_methods": sorted(offered)}
    if not offered.isdisjoint(_REVERSIBLE):
        facts["irreversible_payment_only"] = False
    elif page.is_whole and not _hints_at_reversible(page):
        facts["irreversible_payment_only"] = True
    return facts


def _offered(lines: list[Line]) -> Iterator[str]:
    lines_left = 0  # Above zero while in the list that follows "Payment methods".
    for line in lines:
        has_logo = line.images and _ANY.search(
            " ".join([n for n in line.images if len(n) <= _LONGEST_ITEM / 2]).lower()
        )
        if not (lines_left or has_logo or (not line.is_link and _STEMS.search(line.text))):
            continue
        # A menu's "Payment" and "Gift cards" lead to other pages.
        text = "" if line.is_link else _QUOTATION.sub("", line.text)
        logos = _methods(", ".join(n for n in image_names(line) if len(n.split()) <= _LONGEST_LOGO))
        is_item = lines_left > 0 and len(text) <= _LONGEST_ITEM
        found: set[str] = set()
        has_cue = False
        for sentence in _SENTENCE_END.split(text):
            is_offer = _is_offer(sentence)
            has_cue |= is_offer
            if is_offer or is_item:
                found |= _asserted(sentence)
        # Card logos speak for themselves, but a coin or a gift card may be the subject or the ware.
        found |= logos if has_cue or is_item else logos & _REVERSIBLE.keys()
        yield from found
        if has_cue or (is_item and found):
            lines_left = 1 + _MOST_MISSES
        else:
            lines_left = lines_left - 1 if is_item and not line.within & {"h1", "h2"} else 0


def _is_offer(sentence: str) -> bool:
    label = sentence.partition(":")[0].strip()
    return bool(
        sentence
        and (_OFFER.search(sentence) or _is_instruction(sentence) or _HEADING.fullmatch(label))
        and not _WARNING.search(sentence)
    )


def _is_instruction(sentence: str) -> bool:
    start = _INSTRUCTION.match(sentence)
    return bool(
        start and (not _REMARK.search(sentence, start.end()) or _PERMISSION.search(sentence))
    )


def _asserted(sentence: str) -> set[str]:
    """A denial holds for the rest of its sentence, or until the next offer."""
    found: set[str] = set()
    is_denied = False
    for clause in _CLAUSE_END.split(sentence):
        is_denied = bool(_DENIAL.search(clause)) or (is_denied and not _is_offer(clause.strip()))
        if not is_denied:
            found |= _methods(clause)
    return set() if _WARNING.search(sentence) else found


def _methods(text: str) -> set[str]:
    return {name for name, pattern in _METHODS.items() if text and pattern.search(text)}


def _hints_at_reversible(page: Document) -> bool:
    """Any mention leaves the matter open: our phrases miss many an honest offer."""
    sentences = {part for line in page.lines for part in _SENTENCE_END.split(line.text)}
    return any(_asserted(sentence) & _REVERSIBLE.keys() for sentence in sentences)
