"""The encoder and its head in PyTorch, written out so that they train quickly on a processor."""

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH, HEADS, EPSILON = 384, 12, 1e-12
POOLED = (0, 2, 4, 6)  # The levels from whose mean states the shipped encoder makes its vector.
START, PAD, END = 0, 1, 2


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        self.attend, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = (nn.LayerNorm(WIDTH, EPSILON) for _ in range(2))

    def forward(self, states, barred):
        query, key, value = self.attend(states).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # On a processor, this runs backward much faster than `scaled_dot_product_attention`.
        scores = query * (WIDTH // HEADS) ** -0.5 @ key.transpose(-1, -2) + barred
        mixed = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self.merge(mixed))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Network(nn.Module):
    """BERT with frozen word embeddings, so that words unseen in training keep their place."""

    def __init__(self, words, depth):
        super().__init__()
        self.register_buffer("words", words, persistent=False)
        self.register_buffer("positions", torch.zeros(512, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, EPSILON).requires_grad_(False)
        self.layers = nn.ModuleList(Layer() for _ in range(depth))
        self.meaning = nn.Linear(WIDTH, WIDTH)  # From the mean state to the base model's vector.
        nn.init.eye_(self.meaning.weight)
        nn.init.zeros_(self.meaning.bias)

    def forward(self, ids):
        """Token states, and a vector of length 1 for each text."""
        states, means = self.by_level(ids)
        return states, functional.normalize(self.meaning(means[-1]))

    def by_level(self, ids):
        """The last token states, and the mean state before each layer and after the last."""
        present = ids != PAD
        barred = torch.where(present, 0, -1e4)[:, None, None].bfloat16()
        levels = [self.norm(self.words[ids] + self.positions[: ids.shape[1]])]
        with torch.autocast("cpu"):
            for layer in self.layers:
                levels.append(layer(levels[-1], barred))
        shares = (present / present.sum(1, keepdim=True))[:, None]
        return levels[-1], [(shares @ states)[:, 0] for states in levels]


class Head(nn.Module):
    """`askance.encoder.Head`: each label attends to the tokens, and scores what it finds there."""

    def __init__(self, labels, outputs):
        super().__init__()
        self.queries = nn.Parameter(torch.randn(labels, WIDTH) * 0.02)
        self.weights = nn.Parameter(torch.randn(labels, outputs, WIDTH) * 0.02)
        self.bias = nn.Parameter(torch.full((labels, outputs), -3.0))

    def forward(self, states, ids):
        """Log-odds by text, label and output; and the log of attention by text, label and token."""
        scores = (states @ self.queries.T).masked_fill((ids <= END)[..., None], -1e4)
        attention = scores.transpose(1, 2).log_softmax(-1)
        found = attention.exp() @ states
        return torch.einsum("tlw,low->tlo", found, self.weights) + self.bias, attention


def base_weights():
    return load_file(hf_hub_download(BASE, "model.safetensors"))


def pretrained(words, depth=12):
    weights, network = base_weights(), Network(words, depth)
    state = network.state_dict()
    state["positions"] = (
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    sources = {
        "attend": [f"attention.self.{part}" for part in ("query", "key", "value")],
        "merge": ["attention.output.dense"],
        "first_norm": ["attention.output.LayerNorm"],
        "widen": ["intermediate.dense"],
        "narrow": ["output.dense"],
        "second_norm": ["output.LayerNorm"],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for layer in range(depth):
            for name, parts in sources.items():
                state[f"layers.{layer}.{name}.{kind}"] = torch.cat(
                    [weights[f"encoder.layer.{layer}.{part}.{kind}"] for part in parts]
                )
    network.load_state_dict(state)
    return network


def padded(sequences):
    ids = np.full((len(sequences), max(map(len, sequences)) + 2), PAD)
    for row, sequence in zip(ids, sequences, strict=True):
        row[: len(sequence) + 2] = [START, *sequence, END]
    return torch.from_numpy(ids)


def batches(sequences, tokens, rng=None, padding=8):
    """Indices of sequences of like length, about `tokens` at a time; shuffled if given `rng`."""
    lengths = np.array([len(sequence) + 2 for sequence in sequences])
    blur = rng.uniform(0.95, 1.05, len(lengths)) if rng else 1
    order = np.argsort(lengths * blur, kind="stable")
    # Each counts as `padding` longer. In a batch of many short texts, each would teach little.
    filled = np.cumsum(lengths[order] + padding) // tokens
    groups = np.split(order, np.flatnonzero(np.diff(filled)) + 1)
    return [groups[index] for index in rng.permutation(len(groups))] if rng else groups
