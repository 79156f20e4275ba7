"""A small transformer in ONNX form, which gives a state for each token and a vector for a text."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from askance.encoder.tokenizer import Tokenizer
from askance.files import models
from askance.files.batches import batched
from askance.parallel import core_count

DEFAULT = Path(__file__).with_name("default.model")
KIND = "encoder"
WIDTH = 384
START, END = 0, 2
WINDOW = 256  # Tokens. Attention's cost grows as the square, so a long text is read in parts.
_MOST_THREADS = 8  # More would wait for Python's share of the work.
_FEWEST_EACH = 4  # Texts. For fewer, starting a thread costs about as much as it saves.
_TURNS = 16  # For each thread: enough that all end together, and few enough to cost nothing.
Item = TypeVar("Item")
Result = TypeVar("Result")


class Encoded(NamedTuple):
    """A text with no tokens has no states, and a vector of zeros."""

    text: str
    starts: list[int]  # Where each token begins in the text.
    states: NDArray[np.float32]  # A row for each token.
    vector: NDArray[np.float32]  # Of length 1. Texts that mean alike lie close, in any language.


class Encoder:
    """`edition` names the weights, and so tells whether a head was trained on them."""

    def __init__(self, path: Path = DEFAULT) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        settings, arrays = models.load_model(path, KIND)
        self.edition: str = settings["edition"]
        self._tokenizer = Tokenizer(arrays["tokenizer"].tobytes().decode())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graph is fused already. The optimiser's own layer norm would add half to the time.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(
            arrays["network"].tobytes(), options, providers=["CPUExecutionProvider"]
        )

    def encode(self, text: str) -> Encoded:
        ids, starts = self._tokenizer(text)
        if not ids:
            return Encoded(text, [], np.zeros((0, WIDTH), np.float32), np.zeros(WIDTH, np.float32))
        parts = [
            self._session.run(None, {"ids": np.array([[START, *window, END]], np.int64)})
            for window in np.array_split(ids, -(-len(ids) // WINDOW))
        ]
        vector = sum(vector[0] for _, vector in parts)
        states = np.concatenate([states[0, 1:-1] for states, _ in parts])
        return Encoded(text, starts, states, vector / np.linalg.norm(vector))

    def map(
        self, use: Callable[[Encoded], Result], texts: Sequence[str], threads: int | None = None
    ) -> list[Result]:
        """What `use` makes of each text. Its states, which are large, are then let go.

        Texts are never batched: a batch is rounded as one, so each would sway the others.
        """
        return on_threads(lambda text: use(self.encode(text)), texts, threads)

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rows = self.map(lambda encoded: encoded.vector, texts)
        return np.array(rows, np.float32).reshape(len(texts), WIDTH)


def on_threads(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int | None = None
) -> list[Result]:
    """For work that is mostly the encoder's, which lets other threads run meanwhile."""
    count = min(threads or min(core_count(), _MOST_THREADS), len(items) // _FEWEST_EACH)
    if count < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(count) as pool:
        shares = batched(items, len(items) // (_TURNS * count) or 1)
        return list(chain.from_iterable(pool.map(lambda share: list(map(work, share)), shares)))


@cache
def default_encoder() -> Encoder:
    """One for the whole process. Call it only when there is text to read."""
    return Encoder()
