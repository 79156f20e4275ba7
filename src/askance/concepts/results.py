"""What a concept model finds in each text, as records for the writer."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from askance.concepts.mentions import asserted
from askance.concepts.model import ConceptModel
from askance.parallel import core_count, ordered_map

Records = list[dict[str, Any]]
Loader = Callable[[], ConceptModel]
_MOST_PROCESSES = 8  # More would wait for the one that reads and writes.


def describe(model: ConceptModel, texts: Sequence[str]) -> Records:
    return [
        {"concepts": asserted(mentions), "mentions": [vars(mention) for mention in mentions]}
        for mentions in model.read_all(texts)
    ]


def describe_all(
    load: Loader, batches: Iterator[Sequence[str]], processes: int | None = None
) -> Iterator[Records]:
    """Batches in order. A long job goes to processes that each `load` the model."""
    model, count = load(), processes or min(core_count(), _MOST_PROCESSES)
    if count == 1 or model.embedder:  # Embeddings use every core as it is.
        return map(partial(describe, model), batches)
    return ordered_map(partial(_describer, load), batches, processes=count)


def _describer(load: Loader) -> Callable[[Sequence[str]], Records]:
    return partial(describe, load())
