"""Tunes a teacher of twelve layers on the labels, and distils it into a student of six."""

import time
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import Ridge
from torch.nn import functional

from recipes.reader.network import POOLED, WIDTH, batches, padded

LONGEST = 200  # Tokens.
BATCH = 1_100
POSITIVE = 1.5  # How much more a label that is present counts.


class Lesson(NamedTuple):
    """A text's tokens, and whatever is known of the right answer."""

    ids: list[int]
    targets: np.ndarray | None = None
    weights: np.ndarray | None = None
    spans: tuple = ()  # Each a label, its first token and the one after its last.
    states: torch.Tensor | None = None  # The teacher's.
    vector: torch.Tensor | None = None  # The base model's.


def lesson_of(example, tokenizer):
    ids, starts = (part[:LONGEST] for part in tokenizer(example.text))
    spans = [(label, *np.searchsorted(starts, span)) for label, span in example.spans.items()]
    spans = tuple(span for span in spans if span[1] < span[2])
    return Lesson(ids, example.targets, example.weights, spans)


def train(network, head, epochs, rate, rng, report=lambda: "", padding=8):
    """`epochs` holds a list of lessons for each. Lower layers learn more slowly."""
    groups = [
        {"params": layer.parameters(), "lr": rate * 0.9**height}
        for height, layer in enumerate(reversed(network.layers))
    ]
    groups += [{"params": head.parameters(), "lr": 1.5e-3}]
    groups += [{"params": network.meaning.parameters(), "lr": 3e-4}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    plan = [batches([lesson.ids for lesson in lessons], BATCH, rng, padding) for lessons in epochs]
    steps = sum(map(len, plan))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * steps), 1, (1 - step / steps) / 0.7)
    )
    for lessons, rows in zip(epochs, plan, strict=True):
        for batch in rows:
            _loss(network, head, [lessons[row] for row in batch]).backward()
            torch.nn.utils.clip_grad_norm_([p for group in groups for p in group["params"]], 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        print(f"{time.process_time():.0f} s: {report()}", flush=True)


def _loss(network, head, lessons):
    ids = padded([lesson.ids for lesson in lessons])
    states, vectors = network(ids)
    logits, attention = head(functional.dropout(states, 0.1), ids)
    loss = torch.zeros(())
    if rows := [row for row, lesson in enumerate(lessons) if lesson.targets is not None]:
        targets = torch.from_numpy(np.stack([lessons[row].targets for row in rows]))
        weights = torch.from_numpy(np.stack([lessons[row].weights for row in rows]))
        weights = weights * torch.where(targets == 1, POSITIVE, 1)
        loss += functional.binary_cross_entropy_with_logits(
            logits[rows], targets, weights, reduction="sum"
        )
    if spans := [(row, *span) for row, lesson in enumerate(lessons) for span in lesson.spans]:
        rows, labels, first, after = torch.tensor(spans).T
        places = torch.arange(ids.shape[1]) - 1
        outside = (places < first[:, None]) | (places >= after[:, None])
        loss -= 0.15 * attention[rows, labels].masked_fill(outside, -1e4).logsumexp(1).sum()
    if rows := [row for row, lesson in enumerate(lessons) if lesson.states is not None]:
        wanted = torch.nn.utils.rnn.pad_sequence(
            [lessons[row].states for row in rows], True
        ).float()
        present = wanted.any(-1)
        likeness = functional.cosine_similarity(states[rows, : wanted.shape[1]], wanted, dim=-1)
        loss += 4 * (((1 - likeness) * present).sum(1) / present.sum(1)).sum()
    if rows := [row for row, lesson in enumerate(lessons) if lesson.vector is not None]:
        wanted = torch.stack([lessons[row].vector for row in rows])
        loss += 4 * (1 - (vectors[rows] * wanted).sum(1)).sum()
    return loss / 20


@torch.no_grad()
def answers(network, head, sequences):
    """For each sequence, the chances by label and stance, and the token states."""
    chances, kept = np.zeros((len(sequences), *head.bias.shape), np.float32), {}
    for rows in batches(sequences, 2_000):
        states, _ = network(ids := padded([sequences[row] for row in rows]))
        chances[rows] = head(states, ids)[0].sigmoid().numpy()
        for row, each in zip(rows, states, strict=True):
            kept[row] = each[: len(sequences[row]) + 2].bfloat16()
    return chances, [kept[row] for row in range(len(sequences))]


def micro_f1(chances, examples):
    truth = np.array([example.targets[:-1, 0] for example in examples]) > 0
    found = chances[:, :-1, 0] > 0.5
    return 2 * (truth & found).sum() / (truth.sum() + found.sum())


@torch.no_grad()
def fitted_pooling(network, lessons):
    """Ridge regression from the mean states of some levels to the base model's vector.

    Tuning bends the upper layers toward comments. The lower ones keep the rest of the meaning.
    """
    means = torch.zeros(len(lessons), len(POOLED) * WIDTH)
    for rows in batches([lesson.ids for lesson in lessons], 2_000):
        levels = network.by_level(padded([lessons[row].ids for row in rows]))[1]
        means[rows] = torch.cat([levels[level] for level in POOLED], 1)
    wanted, spare = torch.stack([lesson.vector for lesson in lessons]), slice(None, None, 20)
    weights = np.ones(len(lessons))
    weights[spare] = 0
    ridge = Ridge(alpha=30).fit(means, wanted, weights)
    pooling = torch.nn.Linear(means.shape[1], WIDTH).requires_grad_(False)
    pooling.weight[:], pooling.bias[:] = map(torch.from_numpy, (ridge.coef_, ridge.intercept_))
    likeness = functional.cosine_similarity(pooling(means[spare]), wanted[spare]).mean()
    print(f"Cosine to the base model's vector, on texts left out of this step: {likeness:.3f}")
    return pooling
