"""An assignment that is declared as topics and areas, and needs no examples."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import prod

from askance.watch.documents.areas import ELSEWHERE, AreaScore, standing
from askance.watch.documents.counts import (
    NO_WORDS,
    Reading,
    commonest,
    listed,
    read_all,
    spellings,
    stems,
    text_of,
)
from askance.watch.events import Event, Profile
from askance.watch.judgement import Judgement
from askance.watch.knowledge import FrameReader

# Chances of being within the assignment: stated priors, checked on newswire.
_BY_MENTIONS = (0.15, 0.75, 0.88, 0.96)
_PART_OF_A_TOPIC = 0.5
_BY_STANDING = (0.6, 0.08, 0.8, 0.97)
Finding = tuple[float, str, str]  # The chance, the reason and the foreign subject.


class Declared:
    """A document needs one of the profile's topics, if it has any, and one of its areas.

    A topic is met by what an ontology puts under it, or by its own words. An area that the
    gazetteer lacks is met by its words too.
    """

    def __init__(self, frame_reader: FrameReader | None = None) -> None:
        self.reader = frame_reader or FrameReader()
        self._topic = lru_cache(4096)(self.reader.topic)
        self._area = lru_cache(4096)(self.reader.area)
        self._around = lru_cache(4096)(self.reader.areas_around)

    def judge(self, events: Sequence[Event], profiles: Sequence[Profile]) -> list[Judgement]:
        texts = [text_of(event) for event in events]
        cases = zip(texts, read_all(self.reader, texts), profiles, strict=True)
        return [self._judgement(*case) for case in cases]

    def _judgement(self, text: str, reading: Reading, profile: Profile) -> Judgement:
        if not (profile.topics or profile.areas):
            return Judgement.undetermined("The profile declares no topics and no areas.")
        if not (reading.words or reading.areas):
            return Judgement.undetermined(NO_WORDS)
        if not profile.topics and not self._named(reading, profile.areas):
            return Judgement.undetermined("It names no area, and the profile has only areas.")
        findings = [self._by_topic(text, reading, profile.topics)] if profile.topics else []
        findings += [self._by_area(reading, profile.areas)] if profile.areas else []
        chances, reasons, subjects = zip(*sorted(findings), strict=True)
        return Judgement.of(1 - prod(chances), list(reasons), subjects[0])

    def _by_topic(self, text: str, reading: Reading, topics: Sequence[str]) -> Finding:
        mentions = +Counter(
            {
                name: max(reading.topics[self._topic(name) or ""], _by_words(name, reading))
                for name in topics
            }
        )
        if mentions:
            chance = _BY_MENTIONS[min(mentions.total(), len(_BY_MENTIONS) - 1)]
            return chance, f"It is on {listed(commonest(mentions))}, in the assignment.", ""
        spelled = spellings([text])
        for name in topics:
            found = [spelled[stem] for stem in stems(name) if reading.words[stem]]
            if found and 2 * len(found) >= len(stems(name)):
                return _PART_OF_A_TOPIC, f"Of the topic {name}, it has only {listed(found)}.", ""
        words = commonest(reading.words - reading.place_words)
        subjects = commonest(reading.topics) or [spelled[stem] for stem in words] or ["places"]
        reason = f"It is about {listed(subjects)}, and not the assignment's {listed(topics)}."
        return _BY_MENTIONS[0], reason, subjects[0]

    def _by_area(self, reading: Reading, names: Sequence[str]) -> Finding:
        named = self._named(reading, names)
        score = AreaScore([self._area(name) or name for name in names], _BY_STANDING)
        subject = commonest(named)[0] if standing(named, score.areas) == ELSEWHERE else ""
        return score.chance(named), score.reason(named), subject

    def _named(self, reading: Reading, names: Sequence[str]) -> Counter[str]:
        """The document's areas. France counts as Europe, if that is what was declared."""
        declared = {self._area(name) for name in names}
        named = +Counter({n: _by_words(n, reading) for n in names if not self._area(n)})
        for area, count in reading.areas.items():
            named[next((wider for wider in self._around(area) if wider in declared), area)] += count
        return named


def _by_words(name: str, reading: Reading) -> int:
    return min((reading.words[stem] for stem in stems(name)), default=0)
