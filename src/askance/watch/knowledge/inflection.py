"""English endings. A stemmer would go too far: it makes one word of "animal" and "animation"."""

from functools import lru_cache

from askance.watch.knowledge.wording import ordinary_words

_IRREGULAR = {
    "children": "child",
    "mice": "mouse",
    "geese": "goose",
    "teeth": "tooth",
    "feet": "foot",
    "men": "man",
    "crises": "crisis",
    "analyses": "analysis",
    "bacteria": "bacterium",
    "fungi": "fungus",
    "indices": "index",
}
_NO_PLURALS = frozenset("news arms goods aids means series species customs futures".split())
_PLURALS = (("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man"))


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    is_subject = word.endswith("ics") and word[:-1] + "al" in ordinary_words()  # Economics.
    if len(word) < 4 or word in _NO_PLURALS or word.endswith(("ss", "us", "is")) or is_subject:
        return word
    forms = [word[: -len(old)] + new for old, new in _PLURALS if word.endswith(old)]
    if word.endswith(("sses", "xes", "ches", "shes", "uses")):
        guess = word[:-2]
    else:
        guess = forms[0] if word.endswith("s") else word
    return next((form for form in forms if form in ordinary_words()), guess)


def verb_bases(word: str) -> list[str]:
    """What a word in -ed or -ing may come from."""
    stem = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    if stem == word or len(stem) < 3:
        return []
    if stem[-1] == stem[-2]:
        return [stem, stem[:-1]]
    if stem[-1] == "i":
        return [stem[:-1] + "y"]
    # "Caring" is not of "car", which would double its last letter.
    return [stem + "e"] if len(stem) == 3 and stem[-1] not in "wxy" else [stem + "e", stem]
