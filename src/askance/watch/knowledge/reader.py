"""From a text to its frames."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from askance.errors import AskanceError
from askance.watch.knowledge.entities import find_names
from askance.watch.knowledge.frames import Features, Frame
from askance.watch.knowledge.gazetteer import LEVELS, Gazetteer, Place, read_names
from askance.watch.knowledge.ontology import CUES, Entry, Match, Ontology, is_everyday
from askance.watch.knowledge.places import find_places
from askance.watch.knowledge.wording import Wording, ordinary_words

MOST_GLOSS_ENTITIES = 12
# A gloss tells where its subject is from before it tells of its victims.
_ORIGIN_ENDS = re.compile(
    r"(?<=[a-z0-9)]{2})\.\s|\b(?:target|victim|against|attack|focus|compromis)"
)


class FrameReader:
    """Finds entities, and infers their topics and areas.

    `ontologies` are files or entries. `level` is that of the areas. `names` is a table or a mapping
    from further names to places. `spacy` is a spaCy model's name or folder.
    """

    def __init__(
        self,
        ontologies: Iterable[str | Path | Entry] = (),
        *,
        level: str = "country",
        names: str | Path | Mapping[str, str] | None = None,
        spacy: str | Path | None = None,
    ) -> None:
        if level not in LEVELS:
            raise AskanceError(f"There is no level {level!r}. Choose from {', '.join(LEVELS)}.")
        self.level = level
        self.names = read_names(names) if isinstance(names, str | Path) else dict(names or {})
        self.spacy = str(spacy) if spacy else None
        self.ontology = Ontology(_entries(ontologies))
        self.gazetteer = Gazetteer(self.names)
        self._glosses: dict[str, tuple[list[str], Place | None]] = {}
        self._parser = None
        if self.spacy:
            from askance.watch.knowledge.parsing import Parser

            self._parser = Parser(self.spacy)

    def read(self, text: str) -> list[Frame]:
        """The frames, in the text's order."""
        wording = Wording(text)
        matches = [m for m in self.ontology.find(wording) if not self._is_place(wording, m)]
        frames = [self._concept(wording, match) for match in matches]
        named = _positions(match for match in matches if match.entries[0].style != "term")
        # The Bavarian Liberation Army is where its entry says, and not in Bavaria.
        no_places = _positions(
            match
            for match, frame in zip(matches, frames, strict=True)
            if frame.country or match.entries[0].style == "codename"
        )
        parsed = self._parser.read(wording) if self._parser else None
        no_places |= parsed.no_places if parsed else set()
        places = find_places(wording, self.gazetteer, no_places)
        for first, after, place in places:
            frame = _frame(wording, first, after, "place")
            frames.append(self._located(frame._replace(name=place.name, type=place.kind), place))
        if parsed:
            others = parsed.names + parsed.events
        else:
            others = [_frame(wording, *run, "name") for run in find_names(wording, named)]
        known = {at for frame in frames for at in range(frame.start, frame.end)}
        frames += [
            each for each in others if each.kind in ("event", "relation") or _adds(each, known)
        ]
        return sorted(frames, key=lambda frame: (frame.start, -frame.end))

    def features(self, frames: Iterable[Frame]) -> Features:
        features = Features(Counter(), Counter(), Counter())
        for frame in frames:
            if frame.kind in ("concept", "place", "name", "noun"):
                features.entities[frame.name.casefold()] += 1
            if frame.kind == "concept":
                implied = (frame.name, *frame.superclasses, *frame.gloss_entities)
                features.topics.update(list(dict.fromkeys(implied)))
            if frame.area:
                features.areas[frame.area] += 1
        return features

    def area(self, name: str) -> str | None:
        """The area that a user means by this name, as frames give it."""
        place = self.gazetteer.place(name)
        return place.area(self.level) if place else None

    def areas_around(self, area: str) -> list[str]:
        """An area and those that hold it, such as France and Europe."""
        place = self.gazetteer.place(area)
        return list(dict.fromkeys([area, *(map(place.area, reversed(LEVELS)) if place else ())]))

    def topic(self, name: str) -> str | None:
        entry = self.ontology.entry(name)
        return entry.name if entry else None

    def stored(self) -> dict[str, Any]:
        entries = [entry._asdict() for entry in self.ontology.entries.values()]
        return {"entries": entries, "level": self.level, "names": self.names, "spacy": self.spacy}

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> Self:
        entries = [Entry(**entry) for entry in stored["entries"]]
        names = dict(stored["names"])
        return cls(entries, level=stored["level"], names=names, spacy=stored["spacy"])

    def _is_place(self, wording: Wording, match: Match) -> bool:
        """Cuba is an island, unless it is the Cuba ransomware."""
        key = tuple(wording.keys[match.first : match.after])
        is_doubtful = match.entries[0].style == "codename" and key in self.gazetteer.known.meanings
        return is_doubtful and is_everyday(key) and wording.key(match.after) not in CUES

    def _located(self, frame: Frame, place: Place | None) -> Frame:
        if place is None:
            return frame
        # "European" is no evidence for one country or against it.
        has_area = place.country or self.level == "continent"
        return frame._replace(
            country=place.country, area=place.area(self.level) if has_area else ""
        )

    def _concept(self, wording: Wording, match: Match) -> Frame:
        """Entries that share a name, as in two ontologies, pool what they know."""
        name = match.entries[0].name
        classes = [each for entry in match.entries for each in self.ontology.superclasses(entry)]
        glosses = [self._gloss(entry) for entry in match.entries]
        related = [entry.name for entry in match.entries] + [x for g in glosses for x in g[0]]
        stated = [self.gazetteer.place(entry.country) for entry in match.entries if entry.country]
        frame = _frame(wording, match.first, match.after, "concept")._replace(
            name=name,
            superclasses=tuple(each for each in dict.fromkeys(classes) if each != name),
            gloss_entities=tuple(each for each in dict.fromkeys(related) if each != name),
        )
        return self._located(frame, next(filter(None, stated or [g[1] for g in glosses]), None))

    def _gloss(self, entry: Entry) -> tuple[list[str], Place | None]:
        """The entities in an entry's gloss, and the place that it says the entry is from."""
        if entry.id not in self._glosses:
            wording = Wording(entry.gloss)
            matches = [
                match
                for match in self.ontology.find(wording)
                if match.entries[0].style == "name"
                or (
                    match.entries[0].style == "codename"
                    and not is_everyday(wording.keys[match.first : match.after])
                )
            ]
            named = _positions(matches)
            places = find_places(wording, self.gazetteer, named)
            located = _positions(places)
            found = [(match.first, match.entries[0].name) for match in matches]
            found += [(at, place.name) for at, _, place in places if place.city or place.state]
            found += [
                (first, _frame(wording, first, after, "name").name)
                for first, after in find_names(wording, named)
                if wording.cased[first]
                and not located.issuperset(range(first, after))
                and (
                    after - first > 1
                    or not (
                        wording.opens_sentence(first) or wording.keys[first] in ordinary_words()
                    )
                )
            ]
            names = dict.fromkeys(name for _, name in sorted(found) if name != entry.name)
            end = _ORIGIN_ENDS.search(entry.gloss)
            origins = [
                place
                for at, _, place in places
                if place.country and not (end and wording.spans[at][0] > end.start())
            ]
            is_clear = entry.style != "term" and len({place.country for place in origins}) == 1
            origin = origins[0] if is_clear else None
            self._glosses[entry.id] = list(names)[:MOST_GLOSS_ENTITIES], origin
        return self._glosses[entry.id]


def _entries(ontologies: Iterable[str | Path | Entry]) -> Iterable[Entry]:
    for each in [ontologies] if isinstance(ontologies, str | Path) else ontologies:
        if isinstance(each, Entry):
            yield each
        else:
            from askance.watch.knowledge.formats import read_ontology

            yield from read_ontology(each)


def _positions(found: Iterable[tuple[int, int, Any]]) -> set[int]:
    return {at for first, after, _ in found for at in range(first, after)}


def _frame(wording: Wording, first: int, after: int, kind: str) -> Frame:
    start, end = wording.span(first, after)
    text = wording.text[start:end]
    return Frame(text, start, end, kind, " ".join(text.split()))


def _adds(frame: Frame, known: set[int]) -> bool:
    """Whether a name has letters that no place or concept covers, as Bank of Japan has."""
    return any(c.isalnum() and at not in known for at, c in enumerate(frame.text, frame.start))
