"""Fits the head and the screen to examples."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn import functional

from askance.watch.profiles.private import BUCKETS, LABELS, PrivacyModel, grams_of, meaning_of

UNITS, EPOCHS, BATCH = 192, 6, 256
RATE, GRAM_RATE, DROPOUT, GRAM_DROPOUT = 0.002, 0.5, 0.2, 0.25
# The log-odds at which each label is given, chosen on the searches for development.
THRESHOLDS = (-0.6, 1.6, -2.0)


class Example(NamedTuple):
    search: str
    private: float | None  # A chance. With None, nothing is learned of it.
    added: float | None = None
    weight: float = 1.0


def fit(examples, more_work):
    """`more_work` is for the screen, which learns cheaply."""
    hidden, output, grams, bias = _head(examples)
    screen = _screen([*examples, *(Example(search, 0, weight=0.3) for search in more_work)])
    grams = np.round(np.column_stack([grams, screen.coef_[0]]) * 8) / 8  # So that it packs well.
    bias = (np.append(bias, screen.intercept_) - THRESHOLDS).astype(np.float32)
    output = np.pad(output, [(0, 0), (0, 1)])
    return PrivacyModel(LABELS, hidden, output, (grams + 0.0).astype(np.float16), bias)


def _head(examples):
    torch.manual_seed(0)
    meanings = torch.tensor(np.array([meaning_of(each.search.split()) for each in examples]))
    mean, spread = meanings.mean(0), meanings.std(0)
    meanings, spellings = meanings.sub_(mean).div_(spread), _spellings(examples)
    targets = torch.tensor(np.array([[each.private, each.added] for each in examples], np.float32))
    weights = torch.tensor([[each.weight] for each in examples]) * targets.isfinite()

    hidden, output = nn.Linear(len(mean), UNITS), nn.Linear(UNITS, 2)
    network = nn.Sequential(nn.Dropout(DROPOUT), hidden, nn.ReLU(), nn.Dropout(DROPOUT), output)
    grams = nn.EmbeddingBag.from_pretrained(torch.zeros(BUCKETS, 2), False, mode="sum", sparse=True)
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.1)
    for_grams = torch.optim.Adagrad(grams.parameters(), GRAM_RATE, initial_accumulator_value=1e-3)
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(examples)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for rows in batches:
        present = spellings[rows.numpy()]
        shares = functional.dropout(torch.tensor(present.data), GRAM_DROPOUT)
        by_spelling = grams(
            torch.tensor(present.indices), torch.tensor(present.indptr[:-1]), shares
        )
        log_odds, wanted = network(meanings[rows]) + by_spelling, targets[rows].nan_to_num()
        functional.binary_cross_entropy_with_logits(
            log_odds, wanted, weights[rows], reduction="sum"
        ).backward()
        for each in (optimiser, for_grams):
            each.step()
            each.zero_grad()
        schedule.step()

    with torch.no_grad():
        scaled = hidden.weight.T / spread[:, None]
        first = torch.vstack([scaled, hidden.bias - mean @ scaled])
        return [
            each.detach().numpy() for each in (first, output.weight.T, grams.weight, output.bias)
        ]


def _screen(examples):
    examples = [each for each in examples if each.private is not None]
    sides = [each.private > 0.4 for each in examples]
    model = LogisticRegression(C=3, solver="liblinear", dual=True, random_state=0)
    return model.fit(_spellings(examples), sides, [each.weight for each in examples])


def _spellings(examples):
    grams = [grams_of(each.search.split()) for each in examples]
    sizes = np.array([*map(len, grams)])
    shares, ends = np.repeat(sizes**-0.5, sizes), np.cumsum([0, *sizes], dtype=np.int32)
    cells = shares.astype(np.float32), np.concatenate(grams).astype(np.int32), ends
    return csr_array(cells, (len(examples), BUCKETS))
