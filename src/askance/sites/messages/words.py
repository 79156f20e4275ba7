"""What a message's words say: how like a scam's they are, what they ask, and how they press.

Each sentence is read alone, and each detector keeps its highest value over all runs of sentences.
So further sentences, such as a famous firm's footer, can never lower the result.
"""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askance.encoder import Encoded, default_encoder
from askance.encoder.head import Trained
from askance.encoder.network import on_threads
from askance.sites.address.ownership import Ownership
from askance.sites.messages.links import without_links
from askance.sites.page.words import fold, undisguised

DEFAULT = Path(__file__).parents[1] / "data" / "messages.model"
PASSAGE, MOST_SENTENCES = 900, 20  # Characters and sentences that are weighed together.
BUCKETS, DETECTORS = 2**16, 2
_LEAST = -3.5  # Log-odds.
_LIKELY = 0.6  # Training favours even the commonest label by about this much, in log-odds.
_GAP = "\ue000"  # Where a link stood.
_BREAK = re.compile(
    rf"(?<=[.!?])(?<!\b\w\.)(?<!\b[A-Z][a-z]\.)\s+(?![a-z\d])|(?<=[。！？])|\n\s*\n|\n(?![a-zß-ÿа-я])"
    rf"|{_GAP}(?![\s{_GAP}]*[a-zß-ÿа-я])"
)
_PIECE = re.compile(r"\S.{0,240}(?= |$)|\S{1,240}")
_NOISE = re.compile(
    rf"[{_GAP}\u034f\u200b-\u200f\ufffd]|(?<!\S)\S{{1,64}}@\S+|[A-Za-z0-9+/=]{{30,}}"
)
_TOKEN = re.compile(r"[\u3040-\u9fff]|\w+|[$€£₹%!?]")
Floats = NDArray[np.float32]


class Reading(NamedTuple):
    log_odds: float
    quote: str  # The sentence that weighs most.
    labels: dict[str, str]  # Such as "asks:pay", with the sentence that says so.


def passages(text: str, ownership: Ownership) -> list[list[str]]:
    """Its distinct sentences, without links, in runs that are short enough to weigh together."""
    plain = unicodedata.normalize("NFKC", without_links(text, ownership, _GAP))
    lines = (" ".join(_NOISE.sub("", line).split()) for line in _BREAK.split(plain))
    found: list[list[str]] = []
    room = 0
    for sentence in dict.fromkeys(piece for line in lines for piece in _PIECE.findall(line)):
        if sum(map(str.isalpha, sentence)) > 1:
            if room <= 0 or len(found[-1]) == MOST_SENTENCES:
                found.append([])
                room = PASSAGE
            found[-1].append(sentence)
            room -= len(sentence)
    return found


def meaning_of(encoded: Encoded) -> Floats:
    """A sentence's subject, and the strongest of what its single words say."""
    return np.concatenate([encoded.vector, encoded.states.max(axis=0)])


def grams_of(sentence: str) -> list[int]:
    """Its words, their pairs and its runs of four letters, hashed. All digits are alike."""
    words = _TOKEN.findall(re.sub(r"\d", "0", undisguised(fold(sentence))))
    line = f" {' '.join(words)} "
    grams = {
        *words,
        *map("_".join, pairwise(words)),
        *(line[n : n + 4] for n in range(len(line) - 3)),
    }
    return sorted({zlib.crc32(gram.encode(errors="replace")) % BUCKETS for gram in grams})


@lru_cache(maxsize=2000)  # Within a batch, a campaign repeats its sentences and a firm its footer.
def features_of(sentence: str) -> tuple[Floats, list[int]]:
    return meaning_of(default_encoder().encode(sentence)), grams_of(sentence)


@cache
def runs(count: int) -> Floats:
    """A row for each run of that many sentences, with the share of each sentence in it."""
    (first, last), places = np.triu_indices(count), np.arange(count)
    within = (first[:, None] <= places) & (places <= last[:, None])
    return np.asarray(within / np.sqrt(within.sum(axis=1, keepdims=True)), np.float32)


def combined(detectors: Floats) -> Floats:
    """The log-odds of a scam. A detector can only add to it."""
    return np.asarray(np.logaddexp(0, detectors).sum(axis=-1) + _LEAST)


@dataclass(frozen=True)
class WordModel(Trained):
    """Its first outputs are the detectors of scams. The others are its labels' log-odds."""

    kind = "messages"
    hidden: Floats  # By dimension and unit, with a last row of offsets.
    output: Floats  # By unit and output.
    grams: NDArray[np.float16]  # By bucket and output.
    bias: Floats

    def read(self, sentences: Sequence[str]) -> Reading:
        outputs = np.array([self.outputs(*each) for each in on_threads(features_of, sentences)])
        highest = (runs(len(sentences)) @ outputs).max(axis=0) + self.bias
        quotes = [sentences[place] for place in outputs.argmax(axis=0)]
        said = zip(self.labels, quotes[DETECTORS:], highest[DETECTORS:], strict=True)
        return Reading(
            float(combined(highest[:DETECTORS])),
            quotes[highest[:DETECTORS].argmax()],
            {label: quote for label, quote, value in said if value > _LIKELY},
        )

    def outputs(self, meaning: Floats, grams: list[int]) -> Floats:
        """Of one sentence."""
        units = np.maximum(meaning @ self.hidden[:-1] + self.hidden[-1], 0)
        spelling = self.grams[grams].sum(axis=0, dtype=np.float32) / len(grams) ** 0.5
        return np.asarray(units @ self.output + spelling)


@cache
def default_word_model() -> WordModel:
    return WordModel.load(DEFAULT, default_encoder())
