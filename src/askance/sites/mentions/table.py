"""Posts as rows of the comments table that `check` reads."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from askance.files.posts import Post
from askance.sites.mentions.passages import MentionReader

COLUMNS = ("domain", "text", "date", "author", "url", "forum", "source", "line", "id")
_NO_MATCH = frozenset({"no", "false", "0", "0.0", "", "none"})
_WORD = re.compile(r"\w+")
_SHORTEST_STORY = 20  # Words. Two people may well write the same short sentence.


def is_match(post: Post) -> bool:
    """False only where a `match` column, as `sift run --all` writes, does not say yes."""
    return str(post.cells.get("match", True)).strip().lower() not in _NO_MATCH


class MentionTable:
    """A row for each site that a post is about. `counts` holds "rows" and "reposts"."""

    def __init__(self, reader: MentionReader) -> None:
        self._reader = reader
        self._stories: set[bytes] = set()
        self.counts: Counter[str] = Counter()

    def rows(self, post: Post) -> Iterator[dict[str, Any]]:
        passages = self._reader.read(post.text, post.title)
        words = _WORD.findall(post.text.casefold()) if passages else []
        story = blake2b(" ".join(words).encode(), digest_size=12).digest()
        for passage in passages:
            # Under a new title, a story's few kept sentences might not look like copies.
            if len(words) >= _SHORTEST_STORY:
                if (key := story + passage.site.encode()) in self._stories:
                    self.counts["reposts"] += 1
                    continue
                self._stories.add(key)
            self.counts["rows"] += 1
            row = {
                "domain": passage.site,
                "text": passage.text,
                "date": post.date,
                "author": post.author,
                # A list may name one host of a site. A link's path and query may identify a victim.
                "url": passage.site if "/" in passage.site else passage.address.host,
                "forum": post.forum,
            } | _origin(post)
            yield row if post.id is None else row | {"id": post.id}


def _origin(post: Post) -> dict[str, Any]:
    """The output of `sift run` says where each post first came from."""
    if post.cells.get("source") and post.cells.get("line"):
        return {"source": post.cells["source"], "line": post.cells["line"]}
    return {"source": post.source, "line": post.line}


def damage_of(post: Post) -> dict[str, Any]:
    record = {"error": post.error, "source": post.source, "line": post.line}
    return record if post.id is None else {"id": post.id} | record
