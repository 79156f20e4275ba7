"""Finding what a post says of one site, and leaving out what it says of anything else."""

from collections.abc import Iterable
from typing import NamedTuple

from askance.sites.address import Address
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import parse_address
from askance.sites.facts import Excerpt
from askance.sites.mentions import MentionReader
from askance.sites.messages.links import find_links
from askance.sites.online.values import plain_name

MOST_POSTS = 30
LONGEST_EXCERPT = 500
_MOST_READ = 5_000  # Characters of each post, since reading holds up the other look-ups.


class Post(NamedTuple):
    text: str  # Plain, with a line to each paragraph.
    date: str
    author: str


class Subject:
    """A site, as posts name it. Its tenants, and names that merely contain it, are other sites."""

    def __init__(self, address: Address, ownership: Ownership) -> None:
        self._site, self._ownership = address.site, ownership
        self._reader = MentionReader(ownership)

    def is_mentioned(self, text: str) -> bool:
        return any(link.subject == self._site for link in self._links(_opening(text)))

    def posts(self, posts: Iterable[Post], source: str) -> list[Excerpt]:
        """The fact `posts`: the newest that speak of the site."""
        found: list[Excerpt] = [
            {"text": text, "date": date, "author": plain_name(author) or "", "source": source}
            for whole, date, author in sorted(posts, key=lambda post: post.date, reverse=True)
            if (text := self.excerpt(whole))
        ]
        return found[:MOST_POSTS]

    def excerpt(self, text: str) -> str:
        """What is said of this site. A search finds posts on anything, so a new paragraph is
        taken for a new subject."""
        kept: list[str] = []
        for paragraph in _opening(text).splitlines():
            for passage in self._reader.read(_printable(paragraph)):
                for sentence in passage.sentences if passage.site == self._site else ():
                    # Half a sentence can say the opposite of the whole.
                    if len(" ".join([*kept, sentence])) > LONGEST_EXCERPT:
                        return " ".join(kept)
                    kept.append(sentence)
        return " ".join(kept)

    def _links(self, text: str) -> list[Address]:
        return [parse_address(link, self._ownership) for link in find_links(text, self._ownership)]


def _opening(text: str) -> str:
    """Cut between sentences, so that no name or denial loses its end."""
    if len(text) <= _MOST_READ:
        return text
    return text[: 1 + max(text.rfind(end, 0, _MOST_READ) for end in (". ", "! ", "? ", "\n"))]


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))
