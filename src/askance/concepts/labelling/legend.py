"""Telling which text a digest stands for."""

import hashlib
import re
from collections.abc import Iterable
from functools import cached_property


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


class Legend:
    """The documents at hand, and their words, by digest."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._texts = texts

    @cached_property
    def texts(self) -> dict[str, str]:
        return {digest(text): text for text in self._texts}

    @cached_property
    def words(self) -> dict[str, str]:
        used = {word for text in self.texts.values() for word in re.findall(r"\w+", text.lower())}
        return {digest(word): word for word in used}
