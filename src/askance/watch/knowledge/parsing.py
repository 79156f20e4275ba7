"""Entities and events from the spaCy model that a user names."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from askance.errors import AskanceError, missing_extra
from askance.watch.knowledge.frames import Frame
from askance.watch.knowledge.wording import Wording

try:
    import spacy
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token

    from askance.watch.knowledge.events import find_events
except ImportError:
    raise missing_extra("--spacy", "watch") from None

_PIECE = 20_000  # Characters. The parser needs about 10 KB of memory for each.
_AMOUNTS = frozenset("CARDINAL DATE MONEY ORDINAL PERCENT QUANTITY TIME".split())


class Parsed(NamedTuple):
    names: list[Frame]
    events: list[Frame]
    no_places: set[int]  # The positions of words that are verbs, or parts of people's names.


class Parser:
    def __init__(self, model: str) -> None:
        self._pipeline = _load(model)

    def read(self, wording: Wording) -> Parsed:
        parsed = Parsed([], [], set())
        starts = set()
        for offset, piece in _pieces(wording.text):
            # The models take a line break for a word.
            document = self._pipeline(piece.replace("\n", " ").replace("\r", " "))
            for frames, found in ((parsed.names, _names), (parsed.events, find_events)):
                frames += [
                    frame._replace(
                        text=piece[frame.start : frame.end],
                        start=offset + frame.start,
                        end=offset + frame.end,
                    )
                    for frame in found(document)
                ]
            people = (e for e in document.ents if e.label_ in ("PERSON", "PER") and len(e) > 1)
            starts |= {offset + token.idx for person in people for token in _own_words(person)}
            starts |= {offset + t.idx for t in document if t.pos_ == "VERB" and t.tag_ == "VBG"}
        # The models err often on headlines and searches, so those are left to the rules.
        parsed.no_places.update(
            at for at, span in enumerate(wording.spans) if span[0] in starts and wording.cased[at]
        )
        return parsed


@cache
def _load(model: str) -> Language:
    try:
        return spacy.load(model)
    except Exception as error:  # Any installed package, or any folder, may have been named.
        raise AskanceError(
            f"Cannot load the spaCy model {model!r}. Name its folder, or install one with: "
            "python -m spacy download en_core_web_sm"
        ) from error


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        end = start + _PIECE
        if end < len(text):
            cuts = (text.rfind(mark, end - _PIECE // 2, end) for mark in ("\n\n", ". ", " "))
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        yield start, text[start:end]
        start = end


def _own_words(span: Span) -> list[Token]:
    words = [token for token in span if token.pos_ != "DET" and token.tag_ != "POS"]
    return words if len(words) > 1 else []


def _names(document: Doc) -> Iterator[Frame]:
    """Named entities, and the runs of nouns outside them, which are Yilmazel's entities."""
    for entity in document.ents:
        words = [t for t in entity if t.pos_ != "DET" and t.tag_ != "POS" and not t.is_space]
        if words and entity.label_ not in _AMOUNTS:
            span = document[words[0].i : words[-1].i + 1]
            name = " ".join(span.text.split())
            yield Frame(span.text, span.start_char, span.end_char, "name", name, entity.label_)
    run: list[Token] = []
    for token in [*document, None]:
        if token and token.pos_ in ("NOUN", "PROPN") and not token.ent_type_ and token.is_alpha:
            run.append(token)
        elif run:
            span = document[run[0].i : run[-1].i + 1]
            name = " ".join([*(each.text for each in run[:-1]), run[-1].lemma_ or run[-1].text])
            kind = "name" if run[-1].pos_ == "PROPN" else "noun"
            yield Frame(span.text, span.start_char, span.end_char, kind, name)
            run = []
