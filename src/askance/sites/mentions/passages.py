"""Shares out a post's sentences among the sites that it is about."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Self

from askance.concepts import ConceptReader
from askance.concepts.phrases.matcher import CLAUSE_ENDS
from askance.concepts.phrases.stance import Stance, judge
from askance.sites.address import NAMED, Address
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.ownership import Ownership
from askance.sites.address.popularity import ESTABLISHED, tier_of
from askance.sites.mentions import cues
from askance.sites.mentions.roles import Group, Role, groups_of, spaced
from askance.sites.mentions.sentences import Sentence, sentences_of
from askance.text.language import is_english
from askance.text.words import plain_words

# These limits also keep the output linear in the input, however many sites share a sentence.
LONGEST_PASSAGE = 2_000
_MOST_FOLLOWED = 10  # Sites that one "they" can stand for.
_MOST_SKIPPED = 2  # Sentences after which a pronoun may mean anything.
_LONGEST_REMARK = 3  # Words in a remark such as "Total scam.", which needs no pronoun.
_SURE = 0.8  # The score at which a concept ties a sentence in another language to the site.
_WINDOW = 300  # Characters kept on each side of a site in a sentence too long to keep whole.
_MAY_NAME_A_SITE = re.compile(r"\w[.。]\w|[\[({] ?(?:\.|(?i:dot))|://")
_CLAUSE_MARK = re.compile(r"[,;–—]| - |\b[A-Za-z]+\b")
_JOINING = frozenset(["and", "while", "so", "then", "because", "after", "before", "until"])
_TITLE_SOURCE = re.compile(r"(?:[(\[|]|\s[-–—])\s?$")
_ONE_LINK = re.compile(r"https?://\S+")
# A sentence with a subject of its own: "My landlord is ...", "Acme sent ...".
_NEW_SUBJECT = re.compile(r" (?:my|a|an|our|some) (?:\w+ ){1,2}(?:is|are|was|were|has|said|told)\b")


@dataclass
class Passage:
    """What one post says of one site."""

    address: Address  # As first named.
    sentences: list[str] = field(default_factory=list)
    _length: int = 0

    @property
    def site(self) -> str:
        return self.address.subject

    @property
    def text(self) -> str:
        """A sentence with no final mark keeps its line, so that it does not run into the next."""
        return "".join(s + (" " if s[-1] in ".!?" else "\n") for s in self.sentences).rstrip()

    def add(self, sentence: str) -> None:
        if sentence and self.sentences[-1:] != [sentence]:
            self._length += len(sentence) + 1
            if self._length <= LONGEST_PASSAGE + 1:
                self.sentences.append(sentence)


class MentionReader:
    """With `knowledge`, a well-known site is a subject only where the words plainly say so."""

    def __init__(self, ownership: Ownership, knowledge: Knowledge | None = None) -> None:
        self._ownership, self._knowledge = ownership, knowledge
        self._is_well_known = lru_cache(maxsize=10_000)(self._look_up)

    @classmethod
    def load(cls) -> Self:
        knowledge = Knowledge()
        return cls(knowledge.ownership, knowledge)

    def read(self, text: str, title: str = "") -> list[Passage]:
        """A passage for each site that the post is about, in the order of their naming."""
        if not (_MAY_NAME_A_SITE.search(text) or _MAY_NAME_A_SITE.search(title)):
            return []
        referents = _Referents(self._is_foreign_remark)
        for sentence in sentences_of(title, self._ownership):
            groups = groups_of(sentence, self._is_well_known)
            referents.read(sentence, groups[:-1] if _ends_in_source(sentence, groups) else groups)
        if not (title and _ONE_LINK.fullmatch(text.strip())):  # A link post's source.
            for sentence in sentences_of(text, self._ownership):
                referents.read(sentence, groups_of(sentence, self._is_well_known))
        return [passage for passage in referents.passages.values() if passage.sentences]

    @cached_property
    def _concepts(self) -> ConceptReader:
        return ConceptReader.load()

    def _is_foreign_remark(self, sentence: str) -> bool:
        """The cues are English. In other languages, a sentence counts if it has a sure concept."""
        mentions = [] if is_english(sentence) else self._concepts.read(sentence)
        return any(mention.score >= _SURE for mention in mentions)

    def _look_up(self, address: Address) -> bool:
        if self._knowledge is None or address.kind not in NAMED:
            return False
        return tier_of(self._knowledge.lists_holding([address.site])[0]) in ESTABLISHED


class _Referents:
    """Keeps track of whom "they" and "the site" stand for."""

    def __init__(self, is_foreign_remark: Callable[[str], bool]) -> None:
        self._is_foreign_remark = is_foreign_remark
        self.passages: dict[str, Passage] = {}
        self._current: list[Passage] = []
        self._skipped = 0
        self._interrupted: list[Passage] = []  # By the last sentence, as "Paid through ..." does.
        self._unnamed: list[str] = []  # What was said of "this site" before any was named.
        self._has_named = False

    def read(self, sentence: Sentence, groups: list[Group]) -> None:
        self._bridge_aside(sentence.text, groups)
        if any(group.role is Role.SUBJECT for group in groups):
            self._name(sentence.text, groups)
        elif groups:
            self._cite(sentence.text, groups)
        elif not sentence.text:
            self._current = []
        elif self._current:
            self._follow(sentence.text)
        elif not self._has_named:
            words = spaced(sentence.text)
            if cues.OTHER_PARTY.search(words):
                self._unnamed = []
            elif cues.THE_SITE.search(words):
                self._unnamed.append(sentence.text)
        self._has_named |= bool(groups)

    def _bridge_aside(self, text: str, groups: list[Group]) -> None:
        """After "Paid through ...", a "they" that never shipped is still the shop."""
        interrupted, self._interrupted = self._interrupted, []
        if not (interrupted or self._current):
            return
        words = spaced(text)
        if interrupted and not groups and cues.UNDELIVERED.search(words):
            self._current, self._skipped = interrupted, 0
        is_aside = all(group.role is Role.BYSTANDER for group in groups)
        if is_aside and self._skipped <= _MOST_SKIPPED and cues.PAID_OR_FOUND.search(words):
            self._interrupted = self._current

    def _name(self, text: str, groups: list[Group]) -> None:
        self._current = []
        for group, start, end in _shares(text, groups):
            self._current = [
                self.passages.setdefault(address.subject, Passage(address))
                for address in {a.subject: a for a in group.addresses}.values()
            ]
            if not self._has_named and group.is_identified and len(groups) == 1:
                for earlier in self._unnamed[-_MOST_FOLLOWED:]:
                    self._add(earlier)
            self._add(_piece(text, start, end, group))
        last = groups[-1]
        is_unclear = last.role in (Role.SOURCE, Role.OTHER) and last.start > groups[0].start
        if is_unclear or len(self._current) > _MOST_FOLLOWED:
            self._current = []
        turns_away = cues.OTHER_PARTY.search(spaced(text[last.end :]))
        self._skipped = _MOST_SKIPPED + 1 if turns_away else 0

    def _cite(self, text: str, groups: list[Group]) -> None:
        """The next site ends a passage, though "it pretends to be ..." still belongs there."""
        if all(group.role is Role.BYSTANDER for group in groups):
            opening = spaced(text[: groups[0].start])
            is_near = self._skipped <= _MOST_SKIPPED
            if cues.THE_SITE.match(opening) or (is_near and cues.PRONOUN.match(opening)):
                self._add(text)
                return
        self._current = []

    def _follow(self, text: str) -> None:
        words = spaced(text)
        other = cues.OTHER_PARTY.search(words)
        if not other and not cues.DEALINGS.match(words):
            other = _NEW_SUBJECT.match(words)
        own = words[: other.start()] if other else words
        goes_on = self._skipped <= _MOST_SKIPPED and (
            cues.PRONOUN.search(own)
            or (not other and cues.DEALINGS.search(own))
            or (not other and not self._skipped and len(text.split()) <= _LONGEST_REMARK)
        )
        # With somebody else in the sentence, it is the site's only if it opens with the site.
        if other:
            goes_on = bool(goes_on and cues.PRONOUN.match(own))
        elif not goes_on and self._skipped <= _MOST_SKIPPED:
            goes_on = self._is_foreign_remark(text)
        if goes_on or cues.THE_SITE.search(own):
            self._add(text)
            self._skipped = 0
        else:
            self._skipped += _MOST_SKIPPED + 1 if other else 1

    def _add(self, sentence: str) -> None:
        for passage in self._current:
            passage.add(sentence)


def _ends_in_source(title: Sentence, groups: Sequence[Group]) -> bool:
    """As in "Fake shops on the rise (news.example)"."""
    if not groups or title.text[groups[-1].end :].strip(")] "):
        return False
    opening = title.text[: groups[-1].start]
    is_label = groups[-1].is_identified or len(opening.split()) <= _LONGEST_REMARK
    return bool(_TITLE_SOURCE.search(opening)) and not is_label


def _shares(text: str, groups: list[Group]) -> Iterator[tuple[Group, int, int]]:
    """Each subject's clauses, where a sentence speaks of several sites."""
    rivals = [group for group in groups if group.role in (Role.SUBJECT, Role.OTHER)]
    cuts = [_cut(text, one, other) for one, other in pairwise(rivals)]
    for index, group in enumerate(rivals):
        left = cuts[index - 1] if index else (0, 0)
        right = cuts[index] if index < len(cuts) else (len(text), len(text))
        if group.role is not Role.SUBJECT:
            continue
        if left is None and rivals[index - 1].role is Role.SUBJECT:
            # One clause names both, and what it says is said of the first.
            yield group, group.start, right[0] if right else group.end
        elif index and left and _is_under_doubt(text, rivals[index - 1], left):
            yield group, group.start, group.end
        else:
            start = left[1] if left else rivals[index - 1].end
            yield group, start, right[0] if right else rivals[index + 1].end


def _cut(text: str, one: Group, other: Group) -> tuple[int, int] | None:
    """The clause break that parts two sites: a "but" if there is one, and else the last."""
    marks = [
        mark
        for mark in _CLAUSE_MARK.finditer(text, one.end, other.start)
        if (word := mark[0].lower()) in CLAUSE_ENDS or word in _JOINING or not word.isalpha()
    ]
    turns = [mark for mark in marks if mark[0].lower() in CLAUSE_ENDS and mark[0].isalpha()]
    return (turns or marks)[-1].span() if marks else None


def _is_under_doubt(text: str, first: Group, cut: tuple[int, int]) -> bool:
    """In "I wonder if A is a scam and B is a fraud", the second half alone would accuse."""
    words = [".", *plain_words(text[max(first.start - _WINDOW, 0) : first.start]), "_", "."]
    stance = judge(words, ((len(words) - 2, len(words) - 1),))
    return text[cut[0] : cut[1]].lower() == "and" and stance in (Stance.DOUBTED, Stance.DENIED)


def _piece(text: str, start: int, end: int, group: Group) -> str:
    if end - start > LONGEST_PASSAGE:
        if group.end - group.start > _WINDOW:  # A long list: keep what introduces it.
            return text[max(start, group.start - _WINDOW) : group.start].strip() + " …"
        start = max(start, text.find(" ", max(group.start - _WINDOW, 0), group.start))
        end = min(end, max(group.end, text.rfind(" ", group.end, group.end + _WINDOW)))
    piece = text[start:end].strip(" ,;")
    return piece + "?" if end < len(text) and text.endswith("?") else piece
