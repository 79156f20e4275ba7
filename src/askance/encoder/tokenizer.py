"""Text as the encoder's tokens, with the way back to what was written."""

import re
from functools import lru_cache
from typing import NamedTuple

MOST_TOKENS = 8_192
_WORD = re.compile(r"\S{1,64}|(?<=\w)\r?\n(?![a-z])")  # A line ends a sentence, unless it wraps.
_STRETCHED = re.compile(r"([^\dwx])\1\1+")
_APOSTROPHES = str.maketrans("’‘`´", "''''")


class Tokens(NamedTuple):
    ids: list[int]
    starts: list[int]  # Where each begins in the text; within a word, roughly.


class Tokenizer:
    """`description` is the JSON of a Hugging Face tokenizer. Case does not matter to this one."""

    def __init__(self, description: str) -> None:
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_str(description).compile()
        self._pieces = lru_cache(maxsize=50_000)(self._split)

    def __call__(self, text: str) -> Tokens:
        """The text's first `MOST_TOKENS`."""
        ids, starts = [], []
        for word in _WORD.finditer(text):
            for token, offset in self._pieces(word[0]):
                ids.append(token)
                starts.append(word.start() + offset)
            if len(ids) >= MOST_TOKENS:
                break
        return Tokens(ids[:MOST_TOKENS], starts[:MOST_TOKENS])

    def _split(self, word: str) -> list[tuple[int, int]]:
        plain = _STRETCHED.sub(r"\1\1", word.lower().translate(_APOSTROPHES)).strip() or "."
        encoding = self._tokenizer.encode(
            plain.encode(errors="replace").decode(),
            add_special_tokens=False,
            encode_special_tokens=True,
        )
        pieces, offset = [], 0
        for token in encoding.ids:
            pieces.append((token, min(offset, len(word) - 1)))
            offset += len((self._tokenizer.id_to_token(token) or "").lstrip("▁"))
        return pieces
