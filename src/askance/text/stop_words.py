"""Stop words for each language that has a stemmer.

Published lists also hold words such as "account" and "buy". So a word must be in both stop-words
and stopwordsiso, where both have the language, and not among the content words of stop_words.toml.
"""

import tomllib
import unicodedata
from functools import cache, reduce
from importlib.resources import files

from askance.text import tokens


@cache
def stop_words_of(language: str | None) -> frozenset[str]:
    """By the stemmer's name. Texts that are not stemmed are taken to be English."""
    if language is None or language in ("english", "porter"):
        return tokens.ENGLISH_STOP_WORDS
    import stop_words
    import stopwordsiso

    language = language.removesuffix("_porter")
    languages = tomllib.loads(files(__package__).joinpath("stop_words.toml").read_text("utf-8"))
    notes = languages.get(language, {})
    listed = set(stopwordsiso.stopwords(notes.get("code", ())))
    if language in stop_words.AVAILABLE_LANGUAGES and not notes.get("alone"):
        listed &= set(stop_words.get_stop_words(language))
    listed |= set(notes.get("more", "").split())
    changes = [pair.split(":") for pair in notes.get("respell", "").split()]

    def spellings(entry: str) -> set[str]:
        forms = {entry, reduce(lambda word, change: word.replace(*change), changes, entry)}
        return forms | {each for form in forms for each in _with_greek_stress(form)}

    content = {form for entry in notes.get("content", "").split() for form in spellings(entry)}
    kept = (forms for forms in map(spellings, listed) if not forms & content)
    words = (word for forms in kept for form in forms for word in tokens.split(form))
    return frozenset(words) - content


def _with_greek_stress(word: str) -> list[str]:
    """The list leaves out the accent that texts have, so it is tried on each vowel."""
    ends = (at for at, letter in enumerate(word, 1) if letter in "αεηιουω")
    return [unicodedata.normalize("NFC", f"{word[:at]}\u0301{word[at:]}") for at in ends]
