"""Text as lower-case tokens, in any script."""

import re
import unicodedata
from collections.abc import Container

import regex

BREAK = "."  # Stands for punctuation, which no phrase may cross.
ENGLISH_STOP_WORDS = frozenset(
    """about above across actually after again against ago all almost already also although always
    am among an and another any anybody anyone anything anyway are around as at away back be because
    been before being below between both but by can cannot could did do does doing done down during
    each eg either else enough etc even ever every everyone everything few for from further get gets
    getting go goes going gone got had has have having he her here hers herself him himself his how
    however ie if in indeed instead into is it its itself just least less let like made make makes
    making many may maybe me might mine more most much must my myself neither never no nobody none
    nor not nothing now of off often oh ok on once one ones only onto or other others our ours
    ourselves out over own per perhaps please quite rather re really said same say says shall she
    should since so some somebody someone something sometimes still such than that the their theirs
    them themselves then there therefore these they thing things this those though through thus to
    too toward towards under unless until up upon us use used uses using very via was way we well
    were what whatever when where whether which while who whom whose why will with within without
    would yes yet you your yours yourself""".split()
)

_ADDRESS = re.compile(r"https?://\S+")
_ENDING = re.compile(r"'(?:s|ll|re|ve|d|m)\b")
# As in "didn't". A pattern that begins with fixed letters is far quicker to find.
_NEGATION_BACKWARDS = re.compile(r"t'n(?<!\wt'n)[a-z]{2,6}\b")
_ASCII_WORDS_ONLY = re.sub(rb"\W", b" ", bytes(range(256)))  # For `translate`.
_ASCII_WORD_OR_BREAK = re.compile(r'\w+|[.,;:!?()"]', re.ASCII)
_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_SOUTH_EAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Unlike the standard library's, this \w takes in the marks that Hindi and Thai write vowels with.
_WORD = rf"[{_CJK}]+|[{_SOUTH_EAST_ASIAN}]+|[^\W{_CJK}{_SOUTH_EAST_ASIAN}]+"
_WORD_OR_BREAK = regex.compile(_WORD + r'|[.,;:!?()"。、]')
_ANY_WORD = regex.compile(_WORD)
_SPACELESS = regex.compile(rf"[{_CJK}]+|[{_SOUTH_EAST_ASIAN}]+")
_SPACED = regex.compile(rf"[{_CJK}{_SOUTH_EAST_ASIAN}] [{_CJK}{_SOUTH_EAST_ASIAN}]")
_USUAL_WORD = 5  # Characters, with their marks. Runs that average more are sentences.
_LONGEST_WORD = 40


def split(text: str, *, breaks: bool = False, known: Container[str] = ()) -> list[str]:
    """The tokens of a text, and with `breaks` its punctuation too. No `known` word is cut."""
    return spaced(text, breaks=breaks, known=known).decode().split()


def spaced(text: str, *, breaks: bool = False, known: Container[str] = ()) -> bytes:
    """The same tokens in UTF-8, with one or more spaces between them."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\xad", "").replace("’", "'")
    text = _ADDRESS.sub(BREAK, text.lower())
    if "n't" in text:
        text = _NEGATION_BACKWARDS.sub(BREAK, text[::-1])[::-1]
    text = _ENDING.sub("", text)
    if not text.isascii():
        found = (_WORD_OR_BREAK if breaks else _ANY_WORD).findall(_segmented(text, known))
    elif breaks:
        found = _ASCII_WORD_OR_BREAK.findall(text)
    else:
        return text.encode().translate(_ASCII_WORDS_ONLY)
    return " ".join(found).encode()


def is_word(token: str) -> bool:
    """Not a number, a stray letter of an alphabet, or a run of encoded data."""
    if len(token) == 1:
        return unicodedata.category(token) == "Lo"
    return len(token) <= _LONGEST_WORD and (token.isalpha() or any(map(str.isalpha, token)))


def _segmented(text: str, known: Container[str]) -> str:
    """Sentences written without spaces become overlapping pairs of characters."""
    runs = {run: regex.findall(r"\X", run) for run in _SPACELESS.findall(text)}
    if not runs or (
        sum(map(len, runs.values())) <= _USUAL_WORD * len(runs) and _SPACED.search(text)
    ):
        return text

    def in_pairs(run: "regex.Match[str]") -> str:
        pairs = list(map(str.__add__, runs[run[0]], runs[run[0]][1:]))
        return f" {' '.join(pairs)} " if pairs and run[0] not in known else run[0]

    return _SPACELESS.sub(in_pairs, text)
