"""Casual English as plain words, with the way back to what was written.

Not `tokens.split`, which is for subjects and so drops the "n't" that reverses a review.
"""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate, chain

SENTENCE_ENDS = frozenset(".?")
PUNCTUATION = SENTENCE_ENDS | {","}

_TOKEN = re.compile(
    r"""(
        https?://\S*[^\s.,!?)]
      | [a-z]{3,}+(?=[A-Z])                       # a lost line break: "never cameAvoid"
      | [\u3040-\u30ff\u3400-\u9fff\u0e00-\u0eff]   # scripts without spaces, sign by sign
      | [\u0900-\u0dff]+                          # Indic scripts, whose vowels are no letters
      | [^\W\d_]++(?:['’‘`´][^\W\d_]{1,2}\b)?
        (?:\.(?:com|net|org|co|io|shop|store|xyz|vip|top|info|biz|cc|uk|de|example)\b)*
      | \d+(?:[.,]\d+)*
      | [.!?…]+ | [,;:()–—•$£€%&] | (?<=\s)-
      | \n(?![a-z])                               # a line ends a sentence, unless it only wraps
      | \n(?<!\ba\n)(?<!\bthe\n)(?<!not\n)(?<!never\n)(?<!\bto\n)(?<!\bof\n)(?<!\bmy\n)
      | \[[A-Za-z ]{2,20}\]                       # a placeholder, such as [NAME]
    )""",
    re.VERBOSE,
)
_APOSTROPHES = str.maketrans("", "", "'’‘`´")
_STRETCHED = re.compile(r"([^x])\1\1+")
_AUXILIARIES = "do does did is are was were has have had could would should"
# Words that only add force, and would otherwise need a place in every phrase.
_EMPHASIS = """absolutely actually also basically clearly completely definitely entirely even
    extremely incredibly literally obviously quite really simply totally truly utterly very"""
_SHORT_FORMS = {
    "%": "percent", "&": "and", "u": "you", "ur": "your", "nvr": "never", "cant": "can not",
    "cannot": "can not", "wont": "will not", "aint": "is not", "im": "i am", "ive": "i have",
    "weve": "we have", "youre": "you are", "youll": "you will", "its": "it is", "thats": "that is",
    "theres": "there is", "theyre": "they are", "theyve": "they have", "theyll": "they will",
    "dosent": "does not", "dint": "did not", "didint": "did not", "havnt": "have not",
}  # fmt: skip
_SPELLINGS = {
    **_SHORT_FORMS,
    **{verb + "nt": verb + " not" for verb in _AUXILIARIES.split()},
    **dict.fromkeys(_EMPHASIS.split(), ""),
    **dict.fromkeys("\n•", "."),
    **dict.fromkeys(";:()–—-", ","),
    **dict.fromkeys("£€", "$"),
}
_TYPOS = {
    "reciev": "receiv", "receve": "receive", "recive": "receive", "scame": "scamme",
    "scaming": "scamming", "skam": "scam", "froud": "fraud", "fruad": "fraud",
    "theif": "thief", "theiv": "thiev", "thiefs": "thieves",
    "widthdraw": "withdraw", "withdrow": "withdraw", "witdraw": "withdraw",
    "counterfit": "counterfeit", "conterfeit": "counterfeit", "responce": "response",
    "arived": "arrived", "deliverd": "delivered", "dissap": "disap", "disapo": "disappo",
    "disapea": "disappea", "phising": "phishing", "authoriz": "authoris", "refound": "refund",
    "canceled": "cancelled", "canceling": "cancelling", "thier": "their",
    "definately": "definitely",
}  # fmt: skip
_TYPO = re.compile("|".join(_TYPOS))


@lru_cache(maxsize=50_000)
def _plain(token: str) -> tuple[str, ...]:
    """The words that one token stands for: none, one, or two for a contraction."""
    if token[0] in ".!?…":
        return ("?" if "?" in token else ".",)
    if token[0].isdigit():
        return ("0",)
    if token[0] == "[" or "." in token or "/" in token:
        return ("_",)
    word = _STRETCHED.sub(r"\1", token.casefold().translate(_APOSTROPHES))
    word = _TYPO.sub(lambda typo: _TYPOS[typo[0]], word)
    return tuple(_SPELLINGS.get(word, word).split())


def plain_words(text: str) -> list[str]:
    """The words of `Words`, for when the way back is not needed."""
    return list(chain.from_iterable(map(_plain, _TOKEN.findall(text))))


class Words:
    """A text's words in lower case, with contractions opened and common typos mended.

    Punctuation becomes ".", "?" or ",", any number "0", and an address or placeholder "_".
    A "." stands at each end, so that every sentence lies between two marks.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        # Tokens are at the odd places, and what lay between them at the even ones.
        self._pieces = _TOKEN.split(text)
        self._meanings = list(map(_plain, self._pieces[1::2]))
        self.plain = [".", *chain.from_iterable(self._meanings), "."]

    def written(self, start: int, end: int) -> str:
        """What the writer typed for `plain[start:end]`, which leaves out the two added stops."""
        first = bisect_right(self._token_starts, start) - 1
        last = bisect_right(self._token_starts, end - 1) - 1
        while first and not self._meanings[first - 1]:
            first -= 1
        after = self._pieces[2 * last + 2]
        signs = after.removesuffix(after.lstrip("+#"))  # As of C++.
        return "".join(self._pieces[2 * first + 1 : 2 * last + 2]) + signs

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The part of `plain` that `text[start:end]` became."""
        first = bisect_right(self._piece_ends, start) // 2
        after = (bisect_left(self._piece_ends, end) + 1) // 2
        return self._token_starts[first], self._token_starts[after]

    @cached_property
    def _piece_ends(self) -> list[int]:
        return list(accumulate(map(len, self._pieces)))

    @cached_property
    def _token_starts(self) -> list[int]:
        return list(accumulate(map(len, self._meanings), initial=1))
