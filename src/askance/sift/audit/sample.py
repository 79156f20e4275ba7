"""A sample stratified by forum and verdict, drawn in one pass and bounded memory.

Every post gets a random key, and every stratum gives the posts with its lowest keys.
However many those are, they are a simple random sample of that stratum.
"""

import hashlib
import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from askance.errors import AskanceError
from askance.files.answers import answer_in
from askance.files.posts import Post
from askance.files.values import is_missing
from askance.sift.sampling import forum_key
from askance.sift.truth import NO_FORUM, Truth

SMALLEST, LARGEST = 16, 20_000
OTHER_FORUMS = "(other forums)"
_TRACKED_FORUMS = 1000  # A dump's large forums show up early.
_LONGEST_TEXT = 15_000  # A spreadsheet's cell holds 32,767 UTF-16 units.
_LETTERS = "bcdfghjkmnpqrstvwxz"  # No spreadsheet takes these for a number or a date.


class Item(NamedTuple):
    """A row of the key: all that the sheet must not tell."""

    item: str
    forum: str
    match: bool
    stratum_posts: int
    """How many posts of this forum got this verdict."""
    side: str = ""
    id: object = None
    source: str = ""
    line: int | str = 0


class _Candidate(NamedTuple):
    rank: float  # A random key, negated, so that a heap gives up its highest first.
    position: int
    forum: str
    mark: str
    post: Post


def recorded_verdicts(posts: Iterable[Post]) -> Iterator[tuple[Post, bool]]:
    """The posts of `sift run`'s results, each with its `match`."""
    for post in posts:
        cell = post.cells.get("match")
        if post.error or (is_missing(cell) and post.cells.get("error")):
            continue
        if (match := answer_in(cell)) is None:
            raise AskanceError(
                f"{post.source}, line {post.line} has no yes or no under `match`. "
                "With --scored, give the results of `sift run --all`."
            )
        if post.has_text:
            yield post, match


def draw_sample(
    verdicts: Iterable[tuple[Post, bool]],
    size: int = 400,
    seed: int = 0,
    truth: Truth | None = None,
) -> list[tuple[Item, Post]]:
    """`size` posts in random order: half of them matches, and some of each verdict and forum."""
    if not SMALLEST <= size <= LARGEST:
        raise AskanceError(f"A sample holds from {SMALLEST} to {LARGEST:,} posts, not {size:,}.")
    reservoir, truth = _Reservoir(size, seed), truth or Truth()
    for post, match in verdicts:
        reservoir.add(post, match, truth.mark(post))
    if not reservoir.counts:
        raise AskanceError("There are no posts to draw from.")
    groups, drawn = reservoir.groups(), reservoir.draw()
    sizes: Counter[tuple[str, bool]] = Counter()
    for (forum, match), count in reservoir.counts.items():
        sizes[groups[forum], match] += count
    sides, _ = truth.settle({(candidate.post.forum, candidate.mark) for candidate, _ in drawn})
    # Codes depend on the whole sample, so that the key of another draw fits no row.
    content = [(candidate.position, candidate.post.document, match) for candidate, match in drawn]
    shuffler = random.Random(hashlib.sha256(ascii((seed, content)).encode()).digest())
    shuffler.shuffle(drawn)
    sample = []
    for (candidate, match), number in zip(
        drawn, shuffler.sample(range(19**7), len(drawn)), strict=True
    ):
        post, group = candidate.post, groups[candidate.forum]
        code = "".join(_LETTERS[number // 19**place % 19] for place in range(7))
        side = sides[post.forum, candidate.mark]
        item = Item(code, group, match, sizes[group, match], side, post.id, post.source, post.line)
        sample.append((item, post))
    return sample


class _Reservoir:
    def __init__(self, size: int, seed: int) -> None:
        self.size, self.random = size, random.Random(seed)
        self.counts: Counter[tuple[str, bool]] = Counter()
        self.forums: dict[str, str] = {}
        self.by_verdict: dict[bool, list[_Candidate]] = {True: [], False: []}
        self.by_stratum: dict[tuple[str, bool], list[_Candidate]] = defaultdict(list)
        self.position = 0

    def add(self, post: Post, match: bool, mark: str) -> None:
        key = forum_key(post.forum)
        if key not in self.forums and len(self.forums) < _TRACKED_FORUMS:
            self.forums[key] = post.forum or NO_FORUM
            for heap in self.by_stratum.values():
                while len(heap) > self._floor(len(self.forums)):
                    heapq.heappop(heap)
        forum, rank = self.forums.get(key, OTHER_FORUMS), -self.random.random()
        self.counts[forum, match] += 1
        self.position += 1
        for heap, room in (
            (self.by_verdict[match], self.size),
            (self.by_stratum[forum, match], self._floor(len(self.forums))),
        ):
            if len(heap) < room or rank > heap[0].rank:
                post = post._replace(title=_cut(post.title), text=_cut(post.text), cells={})
                keep = heapq.heappush if len(heap) < room else heapq.heapreplace
                keep(heap, _Candidate(rank, self.position, forum, mark, post))

    def groups(self) -> dict[str, str]:
        """The largest forums stand alone, as many as the sample can cover. The rest are pooled."""
        posts: Counter[str] = Counter()
        for (forum, _), count in self.counts.items():
            posts[forum] += count
        largest = {forum for forum, _ in posts.most_common(self.size // 8 - 1)}
        if len(posts) <= self.size // 8:
            largest = set(posts)
        return {forum: forum if forum in largest else OTHER_FORUMS for forum in posts}

    def draw(self) -> list[tuple[_Candidate, bool]]:
        groups = self.groups()
        floor = self._floor(len(set(groups.values())))
        matches = min(
            len(self.by_verdict[True]), max(self.size // 2, self.size - len(self.by_verdict[False]))
        )
        drawn = []
        for match, quota in (True, matches), (False, self.size - matches):
            pools: dict[str, list[_Candidate]] = defaultdict(list)
            for forum, group in groups.items():
                pools[group] += self.by_stratum[forum, match]
            chosen = {c.position: c for pool in pools.values() for c in heapq.nlargest(floor, pool)}
            # The rest go in proportion to size, which keeps the weights even.
            for candidate in sorted(self.by_verdict[match], reverse=True):
                if len(chosen) < quota:
                    chosen[candidate.position] = candidate
            drawn += [(candidate, match) for candidate in chosen.values()]
        return drawn

    def _floor(self, forums: int) -> int:
        """What each stratum is sure of: half the sample is shared out equally."""
        return self.size // 4 // min(forums, self.size // 8)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
