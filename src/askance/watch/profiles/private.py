"""Tells a search about a private matter by its meaning. docs/watch/private.md has the card."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askance.encoder import default_encoder
from askance.encoder.head import Trained

DEFAULT = Path(__file__).with_name("private.model")
BUCKETS = 2**19
LABELS = ("private", "added", "screen")
PRIVATE, ADDED, SCREEN = range(3)
_FEWEST_SOUGHT, _MOST_ADDED, _TRIES = 2, 8, 3
_LONGEST_END, _PLAINLY = 3, 3.0  # Words, and log-odds.
MOST_WORDS, _LONGEST_WORD = 32, 40
_WORD = re.compile(r"[^\s!-&(-/:-@\[-`{-~¿¡，。？！、]+")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")  # Thai, Japanese, Chinese.
Floats = NDArray[np.float32]
_Screens = Callable[[int, int], float]


@dataclass(frozen=True)
class PrivacyModel(Trained):
    """Its labels' log-odds are those of a network on the meaning, plus weights on the spelling.

    `private` says that a search touches a private matter, and `added` that this was only added to
    a search for work. `screen` reads the spelling alone, and spares most work the encoder.
    """

    kind = "privacy"
    hidden: Floats  # By dimension and unit. The last row is the bias.
    output: Floats  # By unit and label.
    grams: NDArray[np.float16]  # By bucket and label.
    bias: Floats

    def public_part(self, words: Sequence[str]) -> Sequence[str]:
        """All of a search for work, less any private words added to it; none of a private one."""
        if not words:
            return words
        screen_of = self._screens(words)
        if screen_of(0, len(words)) < 0:
            return self._less_private_end(words, screen_of) if words[_LONGEST_END:] else words
        log_odds = self.log_odds(words)
        if log_odds[PRIVATE] < 0:
            return self._less_private_end(words, screen_of)
        if log_odds[ADDED] < 0:
            return []
        rests = [
            [*words[:start], *words[start + size :]]
            for size in range(1, min(len(words) - _FEWEST_SOUGHT, _MOST_ADDED) + 1)
            for start in range(len(words) - size + 1)
        ]
        rests.sort(key=lambda rest: float(self._by_spelling(rest)[SCREEN]))
        return next((rest for rest in rests[:_TRIES] if self.log_odds(rest)[PRIVATE] < 0), [])

    def _less_private_end(self, words: Sequence[str], screen_of: _Screens) -> Sequence[str]:
        """Work can outweigh a plainly private phrase beside it, which still must not be stored."""
        sizes, last = range(1, min(len(words) - _FEWEST_SOUGHT, _LONGEST_END) + 1), len(words)
        scored = [(screen_of(0, n), words[:n], words[n:]) for n in sizes]
        scored += [(screen_of(last - n, last), words[-n:], words[:-n]) for n in sizes]
        screen, end, rest = max(scored, default=(0, words, words))
        return rest if screen > _PLAINLY and self.log_odds(end)[PRIVATE] > _PLAINLY else words

    def _screens(self, words: Sequence[str]) -> _Screens:
        """`_by_spelling`'s screen for any run of the words, from one look at their weights."""
        sums = [0.0, *accumulate(self.grams[:, SCREEN][grams_of(words)].tolist())]
        starts = list(accumulate(map(len, map(_grams_in, words)), initial=len(words) - 1))
        bias = float(self.bias[SCREEN])

        def screen_of(start: int, end: int) -> float:
            total = sums[end - 1] - sums[start] + sums[starts[end]] - sums[starts[start]]
            return float(total / (end - 1 - start + starts[end] - starts[start]) ** 0.5 + bias)

        return screen_of

    def log_odds(self, words: Sequence[str]) -> Floats:
        units = np.maximum(meaning_of(words) @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(units @ self.output + self._by_spelling(words))

    def _by_spelling(self, words: Sequence[str]) -> Floats:
        grams = grams_of(words)
        return np.asarray(
            self.grams.take(grams, 0).sum(0, np.float32) / len(grams) ** 0.5 + self.bias
        )


def public_part(search: str) -> str:
    """The search itself, if nothing in it is private."""
    words = " ".join(words_of(search))
    return search if (part := _public_part(words)) == words else part


@lru_cache(maxsize=20_000)
def _public_part(words: str) -> str:
    return " ".join(default_model().public_part(words.split()))


@cache
def default_model() -> PrivacyModel:
    return PrivacyModel.load(DEFAULT, default_encoder())


def words_of(search: str) -> list[str]:
    words = _WORD.findall(search.lower().replace("’", "'"))
    return [word[:_LONGEST_WORD] for word in words[:MOST_WORDS]]


def grams_of(words: Sequence[str]) -> list[int]:
    """The pairs of words, and then each word with its runs of four letters, hashed."""
    pairs = [_bucket(f"{first} {second}") for first, second in pairwise(words)]
    return [*pairs, *chain.from_iterable(map(_grams_in, words))]


def meaning_of(words: Sequence[str]) -> Floats:
    """The search's subject, and the strongest of what its single words say."""
    encoded = default_encoder().encode(" ".join(words))
    return np.concatenate([encoded.vector, encoded.states.max(axis=0)])


@lru_cache(maxsize=30_000)
def _grams_in(word: str) -> list[int]:
    line, size = f"<{word}>", 2 if _UNSPACED.search(word) else 4
    runs = (line[start : start + size] for start in range(len(line) - size + 1))
    return [_bucket(f"={word}"), *map(_bucket, runs)]


def _bucket(gram: str) -> int:
    return zlib.crc32(gram.encode(errors="replace")) % BUCKETS
