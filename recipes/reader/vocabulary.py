"""Prunes the base model's 250,000 tokens to those that everyday words need, in 42 languages."""

import json
from pathlib import Path

import numpy as np
import torch
import wordfreq
from huggingface_hub import hf_hub_download

from askance.encoder.tokenizer import Tokenizer
from recipes.reader.network import BASE, base_weights

SIZE = 72_000
LANGUAGES = ("de", "fr", "es", "pt", "nl", "it")  # Beside English.
FAVOUR = 40  # How much more a word of those seven counts.
LEVELS = 31  # Of a word embedding, either side of zero. Six bits lose nothing that we can measure.
_SPECIAL = 4


def pruned(texts):
    """A tokenizer's description, and its embeddings as whole numbers with a scale for each."""
    description = json.loads(Path(hf_hub_download(BASE, "tokenizer.json")).read_text("utf-8"))
    description |= {"padding": None, "truncation": None}
    tokenizer, pieces = Tokenizer(json.dumps(description)), description["model"]["vocab"]
    use = np.zeros(len(pieces))
    for language in sorted(wordfreq.available_languages("small")):
        favour = FAVOUR if language in ("en", *LANGUAGES) else 1
        for word, frequency in wordfreq.get_frequency_dict(language, "small").items():
            use[tokenizer(word).ids] += favour * frequency
    seen = np.bincount([token for text in texts for token in tokenizer(text).ids], None, len(use))
    use += FAVOUR * (seen > 2) * seen / seen.sum()
    # Single signs spell whatever else is pruned. The base model lists the commonest first.
    signs = [token for token, (piece, _) in enumerate(pieces) if len(piece) == 1]
    use[signs[:7_000]] = use[:_SPECIAL] = np.inf
    kept = np.sort(np.argsort(-use, kind="stable")[:SIZE])
    description["model"]["vocab"] = [
        [pieces[token][0], round(pieces[token][1], 3)] for token in kept
    ]
    description["added_tokens"] = description["added_tokens"][:_SPECIAL]
    words = base_weights()["embeddings.word_embeddings.weight"][kept]
    scales = words.abs().amax(1, keepdim=True) / LEVELS
    text = json.dumps(description, ensure_ascii=False, separators=(",", ":"))
    return text, (words / scales).round().to(torch.int8), scales
