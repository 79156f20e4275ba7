"""Sentence embeddings, from a model in ONNX form."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError, missing_extra

DEFAULT = "Xenova/all-MiniLM-L6-v2"
_LONGEST, _BATCH = 256, 16  # Tokens; texts.


class Embedder:
    """`source` is `DEFAULT`, which is downloaded once, or a folder with `tokenizer.json` and
    `model.onnx` or `onnx/model.onnx`."""

    def __init__(self, source: str = DEFAULT, *, offline: bool = False) -> None:
        from onnxruntime import InferenceSession, disable_telemetry_events
        from tokenizers import Padding, Tokenizer, Truncation

        disable_telemetry_events()
        self.source = source if source == DEFAULT else str(Path(source).resolve())
        tokenizer, network = _downloaded(offline) if source == DEFAULT else _files_in(Path(source))
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._session = InferenceSession(network, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower kind.
            raise AskanceError(f"Cannot load the embedding model {source}: {error}") from error
        self._padding, self._truncation = Padding(), Truncation(_LONGEST)

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A vector of length 1 for each text's opening."""
        texts = [text[: 20 * _LONGEST].encode(errors="replace").decode() for text in texts]
        order = np.argsort([len(text) for text in texts])  # Like lengths need little padding.
        batches = (order[first : first + _BATCH] for first in range(0, len(order), _BATCH))
        vectors = np.vstack([self._embed([texts[row] for row in batch]) for batch in batches])
        return vectors[np.argsort(order)]

    def _embed(self, texts: list[str]) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode_batch(
            texts, padding=self._padding, truncation=self._truncation
        )
        mask = np.array([each.attention_mask for each in encoded], np.int64)
        ids = np.array([each.ids for each in encoded], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {node.name: inputs[node.name] for node in self._session.get_inputs()}
        sums = (self._session.run(None, wanted)[0] * mask[:, :, None]).sum(axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9), np.float32)


def _downloaded(offline: bool) -> tuple[str, str]:
    try:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
    except ImportError:
        raise missing_extra("The embedding model", "embeddings") from None

    def fetch(name: str) -> str:
        if isinstance(cached := try_to_load_from_cache(DEFAULT, name), str):
            return cached
        if offline:
            raise AskanceError(f"{DEFAULT} has not been downloaded. Run once without --offline.")
        try:
            return str(hf_hub_download(DEFAULT, name))
        except OSError as error:
            raise AskanceError(f"Cannot download {DEFAULT}: {error}") from error

    return fetch("tokenizer.json"), fetch("onnx/model.onnx")


def _files_in(folder: Path) -> tuple[str, str]:
    network = [
        path for path in (folder / "model.onnx", folder / "onnx/model.onnx") if path.exists()
    ]
    if not (network and (folder / "tokenizer.json").exists()):
        raise AskanceError(f"{folder} is not a folder with tokenizer.json and model.onnx.")
    return str(folder / "tokenizer.json"), str(network[0])
