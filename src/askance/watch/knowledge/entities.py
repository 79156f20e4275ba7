"""Names that no dictionary holds, told by their capitals."""

from collections.abc import Container, Iterator

from askance.watch.knowledge.wording import FUNCTION_WORDS, Wording, ordinary_words

_JOINING = frozenset("of de del van von der al bin &".split())
_NO_NAMES = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may
    june july august september october november december jan feb mar apr jun jul aug sep sept oct
    nov dec mr mrs ms dr""".split()
)


def find_names(wording: Wording, taken: Container[int] = ()) -> Iterator[tuple[int, int]]:
    """Runs of capitalised words, outside the `taken` positions."""
    is_part = [at not in taken and _is_part(wording, at) for at in range(len(wording.keys))]
    is_part += [False, False]
    at = 0
    while at < len(wording.keys):
        first = at
        while is_part[at] or (at > first and wording.key(at) in _JOINING and is_part[at + 1]):
            at += 1
        if at > first and (at - first > 1 or len(wording.keys[first]) > 1):
            yield first, at
        at += at == first


def _is_part(wording: Wording, at: int) -> bool:
    key, word = wording.keys[at], wording.words[at]
    if key in _NO_NAMES or key in FUNCTION_WORDS or not key.isalnum() or not key[0].isalpha():
        return False
    if wording.cased[at]:
        # "General Motors" may open a sentence, and "iPhone" has its capital inside.
        begins_run = wording.has_capital(at) and wording.key(at + 1) in ordinary_words()
        is_mixed = word[0].islower() and not word.islower()
        return wording.is_name(at) or (begins_run and wording.is_name(at + 1)) or is_mixed
    # Where capitals say nothing, a name is a word that ordinary text lacks.
    return len(key) > 2 and key not in ordinary_words()
