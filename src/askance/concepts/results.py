"""What a concept model finds in each text, as records for the writer."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from askance.concepts.encoded import EncoderModel
from askance.concepts.mentions import Mention, asserted
from askance.concepts.model import ConceptModel
from askance.concepts.phrases.stance import Stance
from askance.concepts.storage import load_model
from askance.parallel import core_count, ordered_map

Records = list[dict[str, Any]]
Model = ConceptModel | EncoderModel
Loader = Callable[[], Model]
_MOST_PROCESSES = 8  # More would wait for the one that reads and writes.


def find_concepts(text: str, model: Model | str | Path | None = None) -> list[Mention]:
    """What the text asserts, the surest first. With no `model`, the built-in one reads."""
    if isinstance(model, str | Path):
        model = load_model(model)
    mentions = (model or EncoderModel.built_in()).read(text)
    said = {each.concept: each for each in mentions if each.stance is Stance.ASSERTED}
    return [said[concept] for concept in asserted(mentions)]


def describe(model: Model, texts: Sequence[str]) -> Records:
    return [
        {"concepts": asserted(mentions), "mentions": [vars(mention) for mention in mentions]}
        for mentions in model.read_all(texts)
    ]


def describe_all(
    load: Loader, batches: Iterator[Sequence[str]], processes: int | None = None
) -> Iterator[Records]:
    """Batches in order. A long job goes to processes that each `load` the model."""
    model, count = load(), processes or min(core_count(), _MOST_PROCESSES)
    if count == 1 or isinstance(model, EncoderModel) or model.embedder:  # Encoders use threads.
        return map(partial(describe, model), batches)
    return ordered_map(partial(_describer, load), batches, processes=count)


def _describer(load: Loader) -> Callable[[Sequence[str]], Records]:
    return partial(describe, load())
