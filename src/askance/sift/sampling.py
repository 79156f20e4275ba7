"""A bounded sample of posts, in which a small forum is heard as well as a large one."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b
from itertools import accumulate
from typing import Self

from askance.errors import AskanceError
from askance.files.posts import Post

LONGEST = 6_000  # Characters kept of a post.
MOST_FORUMS = 2_000_000
NO_POSTS = "There are no posts with any text."
_FEWEST = 20  # Rather than keep fewer posts of each forum, drop the smallest forums.


def forum_key(name: str) -> str:
    """One spelling for `netsec`, `NetSec` and `/r/netsec/`."""
    return name.strip().casefold().strip("/").removeprefix("r/")


def clipped(text: str) -> str:
    """The part of a post that is trained on."""
    return text[:LONGEST].strip()


class Sample:
    """At most `size` distinct posts, shared as equally among forums as their sizes allow.

    A forum keeps the posts with the lowest hashes, so the order of reading does not matter
    unless there are too many forums to keep. The posts that name none count as one forum.
    """

    def __init__(self, size: int, seed: int = 0) -> None:
        self.size = size
        self.counts: Counter[str] = Counter()  # Posts offered, by each forum's key.
        self.names: dict[str, str] = {}  # As first spelled.
        self.is_whole = True  # So far, no post has had to go.
        self._salt = str(seed).encode()
        self._kept: dict[str, dict[bytes, str]] = {}
        self._cutoffs: dict[str, bytes] = {}
        self._held = 0

    def extend(self, posts: Iterable[Post]) -> Self:
        for post in posts:
            self.add(post.forum, post.document)
        return self

    def add(self, forum: str, text: str) -> None:
        if not (text := clipped(text)):
            return
        key = forum_key(forum)
        self.counts[key] += 1
        self.names.setdefault(key, forum.strip())
        if len(self.names) > MOST_FORUMS:
            raise AskanceError(f"There are over {MOST_FORUMS:,} forums. Is that the right column?")
        digest = blake2b(text.encode(errors="replace"), digest_size=8, salt=self._salt).digest()
        if digest <= self._cutoffs.get(key, digest):
            self._kept.setdefault(key, {})[digest] = text
            self._held += 1
            if self._held > 1.5 * self.size:
                self._trim()

    def texts(self) -> dict[str, list[str]]:
        """By each forum's key, in a fixed order."""
        self._trim()
        return {
            key: [text for _, text in sorted(kept.items())]
            for key, kept in sorted(self._kept.items())
        }

    @property
    def has_forums(self) -> bool:
        """Two or more, and not so many that each post has its own."""
        counts = [count for key, count in self.counts.items() if key]
        return len(counts) > 1 and (max(counts) > 1 or len(counts) <= _FEWEST // 2)

    def posts(self) -> list[Post]:
        kept = self.texts().items()
        return [Post(text=text, forum=self.names[key]) for key, texts in kept for text in texts]

    def _trim(self) -> None:
        sizes = [len(kept) for kept in self._kept.values()]
        self.is_whole &= sum(sizes) <= self.size
        fitting = bisect_right(
            range(1, self.size + 1), self.size, key=lambda cap: sum(min(n, cap) for n in sizes)
        )
        cap = max(fitting, min(_FEWEST, self.size))
        largest_first = sorted(self._kept, key=lambda key: (-self.counts[key], key))
        totals = list(accumulate(min(len(self._kept[key]), cap) for key in largest_first))
        staying = bisect_right(totals, self.size)
        for key in largest_first[staying:]:
            del self._kept[key]
            self._cutoffs.pop(key, None)
        for key, kept in self._kept.items():
            if len(kept) > cap:
                self._kept[key] = dict(sorted(kept.items())[:cap])
                self._cutoffs[key] = max(self._kept[key])
        self._held = totals[staying - 1] if staying else 0
