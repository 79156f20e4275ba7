"""Rebuilds the encoder and the comment reader's head, from the data in ASKANCE_DATA.

Give a folder for work in progress. Each stage is kept there, so a stopped run goes on.
Name a stage after the folder to stop there.
"""

import sys
from functools import cache, partial, wraps
from pathlib import Path

import numpy as np
import torch
import wordfreq

from askance import encoder
from askance.concepts.encoded import HEAD
from askance.encoder.network import DEFAULT as ENCODER
from askance.encoder.tokenizer import Tokenizer
from askance.text.language import is_english
from benchmarks.comment_data import cleaned, real_splits
from recipes.reader import texts, vocabulary
from recipes.reader.examples import (
    LABELS,
    STANCES,
    UNSURE,
    example_of,
    glossed,
    pairs,
    sentences,
    varied,
)
from recipes.reader.export import save_encoder
from recipes.reader.network import Head, pretrained
from recipes.reader.training import (
    LONGEST,
    Lesson,
    answers,
    fitted_pooling,
    lesson_of,
    micro_f1,
    train,
)
from recipes.reader.words import chances_by_words

WORK = Path(sys.argv[1])
DEPTH = 6
FOREIGN = 0.3  # The share of English comments that the student sees in other languages' words.
WORDS_SHARE = 0.4  # Of the model of words, beside the teacher.


def stage(make):
    """Each has its own seeds, so it comes out the same whether or not the run was stopped."""

    @cache
    @wraps(make)
    def kept():
        if not (path := WORK / f"{make.__name__}.pt").exists():
            torch.save(make(np.random.default_rng(0)), draft := path.with_suffix(".part"))
            draft.rename(path)
        return torch.load(path, weights_only=False)

    return kept


@stage
def corpus(_):
    return texts.comments(), texts.general()


@stage
def pieces(_):
    comments, general = corpus()
    return vocabulary.pruned([row["text"] for row in comments] + general)


@cache
def tokenizer():
    return Tokenizer(pieces()[0])


def ids_of(text):
    return tokenizer()(text).ids[:LONGEST]


def fresh(depth):
    _, words, scales = pieces()
    network = pretrained(words * scales, depth)
    torch.manual_seed(0)
    return network, Head(len(LABELS), len(STANCES))


@stage
def general_lessons(rng):
    """What the base model makes of everyday texts, and of the words of other languages."""
    sequences = [ids_of(text)[:48] for text in corpus()[1]]
    sequences += [ids[: rng.integers(2, 7)] for ids in sequences[:6_000:2]]  # As short as searches.
    for language in vocabulary.LANGUAGES:
        words = wordfreq.top_n_list(language, 12_000)
        sequences += [ids_of(" ".join(rng.choice(words, rng.integers(1, 5)))) for _ in range(700)]
    base, head = fresh(12)
    states = answers(base, head, sequences)[1]
    return [
        Lesson(ids, states=each, vector=torch.nn.functional.normalize(each.float().mean(0), dim=0))
        for ids, each in zip(sequences, states, strict=True)
    ]


@stage
def shrunk(rng):
    """The base model's first layers, taught to do the work of all twelve."""
    lessons = general_lessons()
    network, head = fresh(DEPTH)
    train(network, head, [lessons], 3e-4, rng)
    return network.state_dict()


@stage
def real_examples(_):
    """For training, and for development."""
    held = [row | {"text": cleaned(row["text"])} for row in real_splits()["development"]]
    return [[example_of(row) for row in part] for part in (texts.labelled(corpus()[0]), held)]


@stage
def made_up_examples(_):
    return [[example_of(row) for row in part] for part in texts.invented()]


@stage
def real_sentences(_):
    return [part for example in real_examples()[0] for part in sentences(example)]


def epoch(rng, real, made_up):
    """Lessons on those examples, varied anew, and some general ones."""
    shown = [varied(example, rng, FOREIGN) for example in real]
    shown += [varied(example, rng, foreign=0) for example in made_up]
    lessons = [lesson_of(each, tokenizer()) for each in shown + pairs(made_up, 600, rng)]
    kept = rng.choice(len(general_lessons()), 2_500, replace=False)
    return lessons + [general_lessons()[index]._replace(states=None) for index in kept]


def progress(network, head, *kinds):
    scores = []
    for _, part in (kind() for kind in kinds):
        chances = answers(network, head, [ids_of(example.text) for example in part])[0]
        scores.append(f"{micro_f1(chances, part):.3f}")
    return f"micro-F1 in development: {', '.join(scores)}"


def restored(depth, states):
    parts = fresh(depth)
    for part, state in zip(parts, states, strict=False):
        part.load_state_dict(state)
    return parts


@stage
def teacher(rng):
    """All twelve layers. It will label only real comments, so it learns from only those."""
    network, head = fresh(12)
    epochs = [
        [
            lesson_of(varied(example, rng, foreign=0.15), tokenizer())
            for example in real_examples()[0]
        ]
        for _ in range(4)
    ]
    train(network, head, epochs, 2.2e-4, rng, lambda: progress(network, head, real_examples))
    return network.state_dict(), head.state_dict()


def taught(comments, rng):
    """Lessons on unlabelled comments, from the teacher and the model of words together."""
    said = [row["text"] for row in comments]
    chances, states = answers(*restored(12, teacher()), [ids_of(text) for text in said])
    by_words, lessons = chances_by_words(real_examples()[0], said), []
    weights = np.tile(np.float32([1, UNSURE, UNSURE]), (len(LABELS), 1))
    for text, targets, each, other in zip(said, chances, states, by_words, strict=True):
        english = is_english(text)
        targets[:-1, 0] += WORDS_SHARE * english * (other - targets[:-1, 0])
        if english and rng.random() < FOREIGN:
            lessons.append(Lesson(ids_of(glossed(text, rng.integers(6))), targets, weights))
        else:
            lessons.append(Lesson(ids_of(text), targets, weights, states=each))
    return lessons


@stage
def unlabelled(rng):
    """Shuffled. Most reviews are plain praise, which teaches little, so few of those are kept."""
    known = {example.text for example in real_examples()[0]}
    rows = [
        row
        for row in corpus()[0]
        if row["text"] not in known
        and len(row["text"].split()) <= 130
        and rng.random() < (0.07 if row["stars"] >= 4 else 0.3 if "crypto" in row["source"] else 1)
    ]
    return [rows[index] for index in rng.permutation(len(rows))]


def studied(parts, epochs, rate, rng, **batching):
    scores = partial(progress, *parts, real_examples, made_up_examples)
    train(*parts, epochs, rate, rng, scores, **batching)
    return [part.state_dict() for part in parts]


@stage
def student(rng):
    extra = taught(unlabelled()[:5_000], rng)
    known = real_examples()[0], made_up_examples()[0]
    epochs = [epoch(rng, *known) + extra[half::2] for half in (0, 1)]
    return studied(restored(DEPTH, [shrunk()]), epochs, 3e-4, rng)


@stage
def further_lessons(rng):
    return taught(unlabelled()[5_000:12_000], rng)


@stage
def graduate(rng):
    """A second round, with fresh comments and more practice on short ones."""
    real, short, epochs = real_examples()[0], real_sentences(), []
    for third in range(3):
        chosen = [each for index, each in enumerate(real) if index % 3 != third] + short[third::3]
        lessons = epoch(rng, chosen, made_up_examples()[0] * 2)
        epochs.append(lessons + further_lessons()[third::3])
    return studied(restored(DEPTH, student()), epochs, 2.5e-4, rng, padding=16)


@stage
def cautioned(rng):
    """A last round, in which texts on other matters, and harmless remarks, accuse nobody."""
    nothing = np.zeros((len(LABELS), len(STANCES)), np.float32)
    weights, end = nothing + np.float32([0.5, 0, 0]), len(corpus()[1])
    lessons = [
        lesson._replace(states=None)
        if end - texts.MESSAGES <= index < end
        else lesson._replace(states=None, targets=nothing, weights=weights)
        for index, lesson in enumerate(general_lessons())
    ]
    harmless = [example_of(row) for row in texts.harmless()]
    real = real_examples()[0][::2] + real_sentences()[::3] + harmless * 2
    lessons += epoch(rng, real, made_up_examples()[0] + harmless * 2)
    return studied(restored(DEPTH, graduate()), [lessons], 1.3e-4, rng)


def blended():
    """The last round makes it a little too shy, so the weights go back a quarter of the way."""
    return [
        {name: torch.lerp(before[name], after[name], 0.75) for name in before}
        for before, after in zip(graduate(), cautioned(), strict=True)
    ]


def ship(trained):
    network, head = restored(DEPTH, trained)
    save_encoder(ENCODER, network, fitted_pooling(network, general_lessons()), *pieces())
    arrays = [part.detach().numpy() for part in (head.queries, head.weights, head.bias)]
    encoder.Head(LABELS, *arrays).save(HEAD, encoder.Encoder())


if __name__ == "__main__":
    torch.set_num_threads(1)
    WORK.mkdir(parents=True, exist_ok=True)
    if sys.argv[2:]:
        globals()[sys.argv[2]]()
    else:
        ship(blended())
