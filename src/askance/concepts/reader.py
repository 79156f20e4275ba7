"""Reads comments about a site with the built-in model, and with whatever the user adds to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Self
from zipfile import is_zipfile

from askance.concepts.encoded import EncoderModel
from askance.concepts.mentions import Mention
from askance.concepts.model import ConceptModel
from askance.concepts.phrases.lexicon import Concept, Lexicon, read_lexicon
from askance.concepts.phrases.stance import Stance
from askance.concepts.storage import load_model
from askance.errors import AskanceError
from askance.text.language import is_english


class ConceptReader:
    def __init__(self, first: EncoderModel | ConceptModel, *others: ConceptModel) -> None:
        """The others add concepts and mentions, and replace only what they state of a concept."""
        descriptions = [_described(lexicon) for other in others for lexicon in other.lexicons]
        self._first, self._others = first.extended(descriptions), [_cautious(m) for m in others]
        self.concepts: Mapping[str, Concept] = self._first.concepts

    @classmethod
    def load(cls, *extra_files: Path, offline: bool = False, fast: bool = False) -> Self:
        """Each file is TOML, or a model from `askance concepts fit`.

        `fast` does without the encoder: it hears less, and only in English.
        """
        lexicons = [read_lexicon(path) for path in extra_files if not is_zipfile(path)]
        models = [load_model(path, offline=offline) for path in extra_files if is_zipfile(path)]
        built_in = load_model() if fast else EncoderModel.built_in()
        known = set(built_in.concepts).union(*(model.concepts for model in models))
        for origin, _, tables in lexicons:
            for name in tables.keys() - known:
                stated = {"phrases" if key == "seeds" else key for key in tables[name]}
                if missing := [key for key in ("label", "weight", "phrases") if key not in stated]:
                    raise AskanceError(f"{origin}: the new {name!r} needs {' and '.join(missing)}")
            known |= tables.keys()
        return cls(built_in.extended(lexicons), *models)

    def can_read(self, text: str) -> bool:
        return isinstance(self._first, EncoderModel) or is_english(text)

    def read(self, text: str) -> list[Mention]:
        return self.read_all([text])[0]

    def quotes(self, text: str) -> dict[str, str]:
        """The concepts that a text asserts, each with its quote."""
        mentions = self.read(text)
        return {each.concept: each.quote for each in mentions if each.stance is Stance.ASSERTED}

    def read_all(self, texts: Sequence[str]) -> list[list[Mention]]:
        """For each text, each concept at most once in each stance."""
        found = [self._first.read_all(texts), *(model.read_all(texts) for model in self._others)]
        return [
            list({(mention.concept, mention.stance): mention for mention in chain(*each)}.values())
            for each in zip(*found, strict=True)
        ]


def _cautious(model: ConceptModel) -> ConceptModel:
    """What counts against a site must be asserted, and a comment need say nothing."""
    return replace(model, claims=True, exclusive=False)


def _described(lexicon: Lexicon) -> Lexicon:
    tables = {
        name: {key: table[key] for key in table.keys() & {"label", "weight"}}
        for name, table in lexicon.concepts.items()
    }
    return Lexicon(lexicon.origin, {}, tables)
