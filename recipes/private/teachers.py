"""Two large sentence encoders, which know the drugs, unions and feasts that ours does not."""

from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

from askance.files.batches import batched

WIDTH, HEADS, LAYERS = 768, 12, 12
_FIRST_POSITION, _BATCH = 2, 256
# What each calls its layers' query, key, value, merging and first norm.
TEACHERS = {
    "all-mpnet-base-v2": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
    "paraphrase-multilingual-mpnet-base-v2": (
        *("self.query", "self.key", "self.value"),
        *("output.dense", "output.LayerNorm"),
    ),
}


def vectors(texts, folder: Path):
    """Both teachers' side by side, of length 1. `folder` keeps them for the next run."""
    path, known = folder / "teachers.npz", {}
    if path.exists():
        with np.load(path) as stored:
            known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
    if new := sorted(set(texts) - known.keys()):
        found = np.hstack([_Teacher(name)(new) for name in TEACHERS]) / len(TEACHERS) ** 0.5
        known |= zip(new, found.astype(np.float16), strict=True)
        np.savez(path, texts=list(known), vectors=list(known.values()))
    return np.array([known[text] for text in texts], np.float32)


class _Teacher:
    def __init__(self, name):
        source, self._parts = f"sentence-transformers/{name}", TEACHERS[name]
        self._tokenizer = Tokenizer.from_file(hf_hub_download(source, "tokenizer.json")).compile()
        weights = load_file(hf_hub_download(source, "model.safetensors"))
        self._weights = {key: value.bfloat16() for key, value in weights.items()}

    def __call__(self, texts):
        """Texts of one length go together, and so need no padding."""
        ids = [self._tokenizer.encode(text, padding=None).ids[:64] for text in texts]
        found = np.empty((len(texts), WIDTH), np.float32)
        order = sorted(range(len(texts)), key=lambda row: len(ids[row]))
        for _, alike in groupby(order, lambda row: len(ids[row])):
            for rows in batched(alike, _BATCH):
                found[rows] = self._forward(torch.tensor([ids[row] for row in rows]))
        return found

    def _forward(self, ids):
        weights, places = self._weights, torch.arange(ids.shape[1])
        states = weights["embeddings.word_embeddings.weight"][ids]
        states += weights["embeddings.position_embeddings.weight"][places + _FIRST_POSITION]
        if (types := weights.get("embeddings.token_type_embeddings.weight")) is not None:
            states += types[0]
        states, bias = self._norm(states, "embeddings.LayerNorm"), self._distance_bias(places)
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            *inputs, merge, norm = (f"{layer}.attention.{part}" for part in self._parts)
            heads = [self._linear(states, name).unflatten(-1, (HEADS, -1)) for name in inputs]
            mixed = functional.scaled_dot_product_attention(
                *(each.transpose(1, 2) for each in heads), bias
            )
            states = self._norm(
                states + self._linear(mixed.transpose(1, 2).flatten(2), merge), norm
            )
            wide = functional.gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states += self._linear(wide, f"{layer}.output.dense")
            states = self._norm(states, f"{layer}.output.LayerNorm")
        return functional.normalize(states.float().mean(1)).numpy()

    def _distance_bias(self, places):
        """MPNet's: 16 buckets each way, of which the first 8 are exact and the rest logarithmic."""
        if (table := self._weights.get("encoder.relative_attention_bias.weight")) is None:
            return None
        ahead = places - places[:, None]
        far = 8 + (2 * torch.log2(ahead.abs().clamp(min=8) / 8)).long()
        return table[16 * (ahead > 0) + torch.minimum(ahead.abs(), far)].permute(2, 0, 1)[None]

    def _linear(self, states, name):
        return functional.linear(states, *self._weight_and_bias(name))

    def _norm(self, states, name):
        return functional.layer_norm(states, [WIDTH], *self._weight_and_bias(name))

    def _weight_and_bias(self, name):
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
