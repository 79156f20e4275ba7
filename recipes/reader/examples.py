"""Labelled comments as targets for the head, and the variations on them that training sees."""

import re
from dataclasses import dataclass, replace

import numpy as np

from askance.concepts import Stance
from askance.concepts.phrases.lexicon import BUILT_IN, read_lexicon
from askance.concepts.phrases.reader import PhraseReader
from askance.text.language import is_english
from askance.text.words import Words
from recipes.reader.texts import DATA

PHRASES = PhraseReader([read_lexicon(BUILT_IN)])
LABELS = [*PHRASES.concepts, "report"]
STANCES = list(Stance)
_MARKS = {"-": Stance.DENIED, "?": Stance.DOUBTED}
_WEIGHTS = np.array([concept.weight for concept in PHRASES.concepts.values()])
_GLOSSARY = {
    words: glosses
    for line in (DATA / "glossary.tsv").read_text("utf-8").splitlines()[1:]
    for english, *glosses in [line.split("\t")]
    for words in english.split("/")
}
_GLOSSED = re.compile(rf"(?<![\w'])(?:{'|'.join(sorted(_GLOSSARY, key=len)[::-1])})(?![\w'])")
_SENTENCE = re.compile(r"[^.!?]+[!?]*")
UNSURE = 0.15  # The weight of a stance that nobody labelled.


@dataclass(frozen=True)
class Example:
    text: str
    targets: np.ndarray  # By label and stance, as are the weights.
    weights: np.ndarray
    spans: dict[int, tuple[int, int]]  # The characters to which a label should attend.
    is_english: bool


def example_of(row):
    """A label is a concept's id, after "-" if it is denied and "?" if doubted."""
    text, spans = row["text"], {}
    targets, weights = np.zeros((2, len(LABELS), len(STANCES)), np.float32)
    weights[:, 0], weights[:, 1:] = 1, 1 if row["source"].startswith("stances") else UNSURE
    for label in row["concepts"]:
        column = LABELS.index(label.lstrip("-?"))
        targets[column, STANCES.index(_MARKS.get(label[0], Stance.ASSERTED))] = weights[column] = 1
    english, words = is_english(text), Words(text)
    # Most rows say only what is asserted. In English, the phrases tell the rest, and the place.
    for (concept, stance), span in PHRASES.read(words).items() if english else ():
        column = LABELS.index(concept)
        if stance in _MARKS.values() and weights[column, 1] == UNSURE:
            targets[column, STANCES.index(stance)], weights[column, 1:] = 1, 0.5
        written = words.written(*span)
        if stance and targets[column, STANCES.index(stance)] and text.count(written) == 1:
            spans.setdefault(column, (text.find(written), text.find(written) + len(written)))
    gravity = targets[:-1, 0] @ _WEIGHTS.clip(0)
    targets[-1, 0] = row.get("fraud", gravity >= 1.5)
    weights[-1] = [1 if "fraud" in row else 0 if 0.5 < gravity < 1.5 else 0.5, 0, 0]
    return Example(text, targets, weights, spans, english)


def sentences(example):
    """Those in which a phrase finds only what the whole asserts: real examples, but short."""
    said = example.targets[:, 0] > 0
    parts = _SENTENCE.findall(example.text) if example.is_english else []
    for text in dict.fromkeys(part.strip(" .…") for part in parts):
        found = [name for name, stance in PHRASES.read(Words(text)) if stance is Stance.ASSERTED]
        if found and len(text) < 110 and all(said[LABELS.index(name)] for name in found):
            part = example_of({"text": text, "concepts": found, "source": "sentences"})
            part.weights[said & (part.targets[:, 0] == 0)] = 0  # It may say those too.
            yield part


def joined(first, second):
    """Two comments as one, in which each label must find its own half."""
    opening = first.text + (" " if first.text[-1] in ".!?" else ". ")
    text, spans = opening + second.text, {}
    for column in np.flatnonzero(first.targets[:-1].any(1) != second.targets[:-1].any(1)):
        is_first = first.targets[column].any()
        spans[int(column)] = (0, len(opening)) if is_first else (len(opening), len(text))
    targets = np.maximum(first.targets, second.targets)
    weights = np.where(targets, 1, np.minimum(first.weights, second.weights))
    return Example(text, targets, weights, spans, first.is_english and second.is_english)


def pairs(examples, count, rng):
    """Like is joined to like: praise beside a charge would change what both mean."""
    sides = [
        [each for each in examples if each.targets[-1, 0] == side and len(each.text) < 140]
        for side in (0, 1)
    ]
    chosen = (sides[int(rng.random() < 0.7)] for _ in range(count))
    return [joined(*(side[index] for index in rng.integers(len(side), size=2))) for side in chosen]


def glossed(text, language):
    """Word for word in another language: no translation, but it teaches that language's words."""
    plain = text.lower().replace("’", "'")
    return _GLOSSED.sub(lambda words: _GLOSSARY[words[0]][language], plain)


def varied(example, rng, foreign):
    """As it is, misspelt, or with the chance `foreign` in another language's words."""
    if example.is_english and rng.random() < foreign:
        return replace(example, text=glossed(example.text, rng.integers(6)), spans={})
    if rng.random() < 0.25:
        return replace(
            example, text=re.sub(r"[^\W\d]{4,}", lambda w: _slip(w[0], rng), example.text)
        )
    return example


def _slip(word, rng):
    if rng.random() > 0.1:
        return word
    at = rng.integers(1, len(word) - 1)
    slips = word[at + 1], word[at] * 2 + word[at + 1], word[at + 1] + word[at]
    return word[:at] + slips[rng.integers(3)] + word[at + 2 :]
