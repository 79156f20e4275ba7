"""What visitors say of a site: their comments, read as concepts and tallied by voice."""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from askance.files.values import parse_date
from askance.sites.address import Address
from askance.sites.comments.voices import ReadComments, Voice, tally, voice_of
from askance.sites.facts import Facts
from askance.sites.sources import Answer, Reach, Status
from askance.text.copies import copy_groups

if TYPE_CHECKING:
    from askance.concepts import ConceptReader, Mention

_Read = dict[str, list["Mention"]]
FEW_WORDS = 12
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")  # Chinese has no spaces.
_NO_AUTHOR = {"", "anonymous", "anon", "guest", "customer", "unknown", "[deleted]"}
_NOT_FOUND = Answer(Status.NOT_FOUND)
_NONE_GIVEN = Answer(Status.NO_DATA, reason="none were given")


@dataclass(frozen=True, slots=True)
class Comment:
    site: str  # Any address of the site.
    text: str
    title: str = ""
    date: datetime.date | None = None  # An undated comment counts as current.
    rating: float | None = None  # From 1 to 5.
    category: str = ""  # The writer's own label, read like the text.
    author: str = ""

    @property
    def words(self) -> str:
        return "\n".join(filter(None, [self.title, self.text, self.category]))


class Comments:
    """Tallies the given comments, with other sources' `posts` and SmartNotes' `read_notes`."""

    name = "comments"
    reach = Reach.NOBODY
    needs = frozenset({"posts", "read_notes"})

    def __init__(
        self,
        comments: Iterable[tuple[Address, Comment]] | None,
        concepts: Sequence[Path],
        is_offline: bool,
        today: Callable[[], datetime.date],  # A server runs for many days.
        fast_comments: bool = False,
    ) -> None:
        self._today, self._absent = today, _NONE_GIVEN if comments is None else _NOT_FOUND
        self._concepts, self._settings = concepts, {"offline": is_offline, "fast": fast_comments}
        if concepts:  # A bad file is told even if there is nothing to read.
            _ = self.reader
        self._about: dict[str, list[Comment]] = defaultdict(list)
        self._answers: dict[str, Answer] = {}
        day = today()
        for address, comment in comments or ():
            if comment.words and (comment.date or day) <= day:
                self._about[address.subject].append(comment)

    def ask(self, addresses: Sequence[Address]) -> list[Answer]:
        if not self._about:
            return [self._absent] * len(addresses)
        subjects = [address.subject for address in addresses]
        new = {s: self._about[s] for s in subjects if s in self._about and s not in self._answers}
        read = self._read(comment for each in new.values() for comment in each)
        for subject, each in new.items():
            facts = tally([self._by_voice(each, read)], self.reader.concepts)
            self._answers[subject] = Answer(Status.FOUND, facts)
        return [self._answers.get(subject, _NOT_FOUND) for subject in subjects]

    def derive(self, address: Address, facts: Facts) -> Facts:
        found = [
            Comment(
                address.site,
                post["text"],
                date=parse_date(post.get("date")),
                author=f"{post.get('source', '')} {post['author']}" if post.get("author") else "",
            )
            for post in facts.get("posts", ())
        ]
        today = self._today()
        comments = [*self.about(address), *(c for c in found if (c.date or today) <= today)]
        parts = [facts["read_notes"]] if "read_notes" in facts else []
        if comments:
            parts.append(self._by_voice(comments, self._read(comments)))
        return tally(parts, self.reader.concepts) if parts else {}

    def about(self, address: Address) -> Sequence[Comment]:
        return self._about.get(address.subject, ())

    @cached_property
    def reader(self) -> "ConceptReader":
        from askance.concepts import ConceptReader  # Most checks have no comments.

        return ConceptReader.load(*self._concepts, **self._settings)

    def _read(self, comments: Iterable[Comment]) -> _Read:
        texts = list({c.words for c in comments if self.reader.can_read(f"{c.title} {c.text}")})
        return dict(zip(texts, self.reader.read_all(texts), strict=True)) if texts else {}

    def _by_voice(self, comments: list[Comment], read: _Read) -> ReadComments:
        readable = [comment for comment in comments if comment.words in read]
        voices = [self._voice(group, read) for group in group_by_voice(readable)]
        return ReadComments(voices, len(comments), len(comments) - len(readable))

    def _voice(self, comments: list[Comment], read: _Read) -> Voice:
        """One voice says whatever its comments assert, and is as recent as the last of them."""
        quotes: dict[str, str] = {}
        for comment in comments:
            for mention in read[comment.words]:
                if mention.stance == "asserted":
                    quotes.setdefault(mention.concept, mention.quote)
        # Someone who gives four or five stars is seldom accusing the site, whatever the words.
        pleased = all(4 <= (comment.rating or 0) <= 5 for comment in comments)
        today = self._today()
        age = (today - max(comment.date or today for comment in comments)).days
        return voice_of(quotes, self.reader.concepts, age, pleased)


def group_by_voice(comments: list[Comment], *, known_authors: bool = False) -> list[list[Comment]]:
    """Comments that share an author or nearly the same text, directly or through others.

    `known_authors` are known to be different people, who may well choose the same few words.
    """
    texts = [comment.text or comment.title for comment in comments]
    leaders = list(range(len(texts)))
    compared = [at for at in leaders if not (known_authors and _is_brief(texts[at]))]
    for at, first in zip(compared, copy_groups([texts[at] for at in compared]), strict=True):
        leaders[at] = compared[first]

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    first_by_author: dict[str, int] = {}
    for index, comment in enumerate(comments):
        if (author := comment.author.strip().casefold()) not in _NO_AUTHOR:
            leaders[leader(index)] = leader(first_by_author.setdefault(author, index))
    groups = defaultdict(list)
    for index, comment in enumerate(comments):
        groups[leader(index)].append(comment)
    return list(groups.values())


def _is_brief(text: str) -> bool:
    return len(_WORD.findall(text)) <= FEW_WORDS
