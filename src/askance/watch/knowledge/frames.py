"""What is found in a text, and the features that it gives."""

from collections import Counter
from typing import Any, NamedTuple


class Frame(NamedTuple):
    """An entity or an event, and what is inferred from it, as in Yilmazel's Figure 1."""

    text: str
    start: int  # In characters.
    end: int
    kind: str  # concept (an ontology's), place, name, noun, event or relation.
    name: str  # The same for all aliases. Of an event, its verb.
    type: str = ""  # Such as city, or spaCy's PERSON.
    country: str = ""
    area: str = ""  # At the reader's level.
    superclasses: tuple[str, ...] = ()  # The nearest first.
    gloss_entities: tuple[str, ...] = ()
    agent: str = ""
    target: str = ""
    links: tuple[str, ...] = ()  # Such as "in Graz".
    negated: bool = False

    def record(self) -> dict[str, Any]:
        """The slots that are filled."""
        return {slot: value for slot, value in self._asdict().items() if value or slot == "start"}


class Features(NamedTuple):
    entities: Counter[str]
    topics: Counter[str]
    areas: Counter[str]
