"""Whether the writer stands behind a phrase, judged by the words around it."""

import re
from enum import StrEnum

from askance.concepts.phrases.matcher import CLAUSE_ENDS, Match, Span


class Stance(StrEnum):
    ASSERTED = "asserted"
    DENIED = "denied"
    DOUBTED = "doubted"
    """Hedged, supposed, feared or asked."""


# These limits keep reading linear when there is no punctuation.
_CLAUSE_REACH = 24
_CUE_REACH = 10
NEGATIONS = frozenset(
    ["no", "not", "never", "without", "nothing", "none", "neither", "nor", "hardly", "non", "zero"]
)
# A negation carries only across these, so that "do not buy scam" and "no doubt a scam" accuse.
_CARRIES_NEGATION = frozenset(
    """a an the any one single some such that this it they them he she i we my me their is are was
    were be been being am have has had having get got gotten getting ever once yet at all so too as
    much many more most of with in from about like to kind sort sign signs evidence trace problem
    problems issue issues trouble difficulty hassle think believe say call consider feel felt seem
    seems look looks appear see seen saw find found notice noticed detect detected encounter
    encountered experience experienced contain contains receive received send sends sent sell sells
    use try trying tried ask asked there annoying nasty sneaky exactly particularly overly
    just include includes way means will would do does did could can remotely""".split()
)
# The patterns below see plain words, with a space between and around them.
# "I cannot believe I got scammed" and "never seen such a scam" are accusations.
_NOT_A_DENIAL = re.compile(
    r"(?:can|could) not (?:be|have been|believe|think of)\b|not just|no more than|not (?:be )?more"
    r"|never (?:\w+ ){1,3}(?:such|so)\b|no (?:they|it|this|i|we)\b"
)
_DENYING_IDIOMS = tuple(
    f" {idiom} {article}"
    for idiom in ("far from", "far from being", "anything but", "free of", "free from")
    for article in ("", "a ")
)
_FREE = re.compile(r" free (?:[.,]|and|site|download) ")
# A hedge or a fear covers the next few words, unless the sentence moves on.
_SUPPOSED = re.compile(
    r" (?:if(?! you (?:value|want|like|care))|whether|unless|in case|maybe|perhaps"
    r"|possibly|possible|potential(?:ly)?|might|may"
    r"|could be|could have|would be|would have|should be|hope|hoping|hoped|hopefully|praying"
    r"|wonder(?:ing|ed)?|not sure|unsure|(?<!no )(?<!without a )(?<!without )doubt"
    r"|worried|worry|worrying|afraid|scared|fear(?:ed|ful|ing|s)?|nervous|wary|leery|weary"
    r"|s[ck]eptical|hesitant|concerned|thought|assumed|expected|expecting|believing|believed"
    r"|thinking (?:it|this|they) (?:was|were)"
    r"|(?:was|were|started|began|kept) (?:to )?(?:think(?:ing)?|sure|convinced)|suspected"
    r"|(?:make|makes|making) sure|ensures?|risk of|chance of|almost|nearly"
    r"|(?:feels?|felt|seems?|seemed|sounds?|sounded|looked|smells) (?:like|to be|a bit|too good)"
    r") (?:(?!and |so |because |then |until |when |now |avoid |stay )\S+ ){0,6}$"
)
_CONFIRMED = re.compile(r" (?:and (?:i was right|it (?:is|was) [.,])|\? yes )")
_HEARSAY = re.compile(
    r" (?:(?:people|others|reviews|reviewers|some|friends?|everyone) (?:\w+ ){0,2}"
    r"(?:say|says|said|saying|call|calling|called|claim|claiming|warned)|heard|read|rumou?rs?) "
)
_DISOWNED = re.compile(
    r" (?:ignore (?:\w+ ){1,4}(?:say|call|claim)"
    r"|(?:know|understand|see|idea) why (?:\w+ ){1,3}(?:say|call))"
)
_LOOKED = re.compile(r" (?:look|seem|sound|appear)(?:s|ed)? (?:\S+ ){0,2}$")
# A question with no question mark, up to where a story seems to take over.
_QUESTION = re.compile(
    r" (?:(?:and|so|or|hi|hello) )?"
    r"(?:(?:is|are) (?!not |a |an )\S+|(?:was|were) (?:this|it|they|i|you)|any(?:one|body)"
    r"|(?:has|have|did|does|do|can|could|will|would|should|am) (?:any\w+|some\w+|i|they|this|it))"
    r" (?!not )(?:(?!i |and |because )\S+ ){0,7}$"
)
# "Why is this scam still online?" takes the scam for granted.
_PRESUMING_QUESTION = re.compile(r" (?:why|where|when|what|how) (?!do i know|to tell|can i tell)")
_OTHERS_BEFORE = re.compile(
    r" (?:unlike|compared (?:to|with)|instead of|(?:other|previous|former|old) (?:\w+ )?"
    r"(?:sites?|websites?|shops?|stores?|compan(?:y|ies)|sellers?|exchanges?|brokers?|providers?"
    r"|platforms?|insurers?|insurances?|banks?|places?|apps?)|competitors?|elsewhere)"
    r" (?:(?!this |these |they |it |here )\S+ ){0,6}$| other $"
    r"| protect(?:s|ed|ion)? (?:\w+ )?(?:from|against) (?:(?!this |these |they |it )\S+ ){0,4}$"
)
_OTHERS_AFTER = re.compile(
    r" (?:(?!and |but |go |shop |buy |try |look |use |order )\w+ ){0,3}"
    r"(?:elsewhere|somewhere else|out there"
    r"|(?:by|on|from|at|with) (?:another|other|a different|my previous|my old) )"
)


def clause_around(words: list[str], start: int, end: int) -> Span:
    """The clause that holds `words[start:end]`, or the nearest part of a long one."""
    first, last = start, end
    while start - first < _CLAUSE_REACH and words[first - 1] not in CLAUSE_ENDS:
        first -= 1
    while last - end < _CLAUSE_REACH and words[last] not in CLAUSE_ENDS:
        last += 1
    return first, last


def judge(words: list[str], match: Match) -> Stance | None:
    """The stance toward a phrase, or None if it is said of another business."""
    start, end = match[0][0], match[-1][1]
    first, last = clause_around(words, start, end)
    reach = max(start - _CUE_REACH, 0)
    before = _spaced(words[max(first, reach) : start])
    # The next clause's opening is included, for it may take back or confirm this one.
    after = _spaced(words[end : last + 5])
    if _OTHERS_BEFORE.search(before) or _OTHERS_AFTER.match(after):
        return None
    if _is_doubted(before, after, is_asked=words[last] == "?" and last - end < _CUE_REACH):
        return Stance.DOUBTED
    if _spaced(words[reach:start]).endswith(_DENYING_IDIOMS) or _FREE.match(after):
        return Stance.DENIED
    # A negation may stand before the phrase or in any of its gaps: "the claim was not denied".
    for slot_start, slot_end in match:
        if _is_negated(words, reach, slot_start):
            return Stance.DENIED
        reach = slot_end
    return Stance.ASSERTED


def _spaced(words: list[str]) -> str:
    return " ".join(["", *words, ""])


def _is_doubted(before: str, after: str, *, is_asked: bool) -> bool:
    if _DISOWNED.search(before) or after.startswith(" or not "):
        return True
    if " but " in after and (_LOOKED.search(before) or _HEARSAY.search(before)):
        return True
    is_question = (is_asked and not _PRESUMING_QUESTION.match(before)) or _QUESTION.match(before)
    return bool(is_question or _SUPPOSED.search(before)) and not _CONFIRMED.search(after)


def _is_negated(words: list[str], limit: int, start: int) -> bool:
    """Whether a negation between `limit` and `start` governs the word at `start`."""
    if words[start] in NEGATIONS:
        return False
    at = start - 1
    while at >= limit:
        word = words[at]
        if word in NEGATIONS:
            return not _NOT_A_DENIAL.search(" ".join(words[max(at - 1, 0) : start]))
        if word == "or" or (word == "," and "or" in words[start + 1 : start + 3]):
            # In "no viruses, spam or adverts" the negation covers the whole list.
            at -= 1
            while at - 2 >= limit and words[at - 1] == ",":
                at -= 2
        elif word == "_" and words[at - 1] in ("think", "believe", "say", "call", "consider"):
            pass  # "I do not think shop.com is a scam", unlike "do not use shop.com it is a scam".
        elif word not in _CARRIES_NEGATION:
            return False
        at -= 1
    return False
