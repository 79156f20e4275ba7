"""What every format is read into, and the unit of work that a worker is handed."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from askance.files.rows import column_name

Cells = dict[str, Any]
CHUNK_BYTES = 1 << 20
# Shared, so never to be changed. A read-only view could not be pickled.
_NO_CELLS: Cells = {}


class Post(NamedTuple):
    id: Any = None
    title: str = ""
    text: str = ""
    forum: str = ""
    author: str = ""
    date: str = ""
    source: str = ""
    line: int | str = 0
    error: str | None = None
    cells: Cells = _NO_CELLS

    @property
    def document(self) -> str:
        return f"{self.title}\n{self.text}" if self.title and self.text else self.title or self.text

    @property
    def has_text(self) -> bool:
        """False for a damaged row, and for a table's row that is blank or was deleted."""
        return not self.error and bool(self.document.strip())


class Origin(NamedTuple):
    """A file's name, and the forum of those of its posts that name none."""

    source: str
    forum: str = ""

    def damaged(self, line: int | str, error: str) -> Post:
        return Post(forum=self.forum, source=self.source, line=line, error=error)


class Part(NamedTuple):
    """Input not yet parsed. `parse` counts what it repairs and what it leaves out."""

    parse: Callable[[Counter[str]], Iterable[Post]]
    size: int


@dataclass
class Chunk:
    """About a megabyte of input. It can be pickled, and needs no access to the files."""

    parts: Sequence[Part]
    counts: Counter[str] = field(default_factory=Counter)
    """Filled by `posts`."""

    def posts(self) -> list[Post]:
        self.counts = counts = Counter[str]()
        posts = [post for part in self.parts for post in part.parse(counts)]
        damaged = sum(post.error is not None for post in posts)
        counts.update(read=len(posts) - damaged, damaged=damaged)
        return posts


def cell_at(cells: Cells, name: str) -> Any:
    """A column's value, or None. `user.name` is also the `name` within the object `user`."""
    if name in cells or "." not in name:
        return cells.get(name)
    value: Any = cells
    for step in name.split("."):
        if not isinstance(value, dict):
            return None
        key = step if step in value else next((k for k in value if column_name(k) == step), None)
        value = value.get(key)
    return value


def first_value(cells: Cells, names: Iterable[str], default: Any = "") -> Any:
    """The first of these cells that holds a single value, as opposed to a list or an object."""
    for name in names:
        value = cell_at(cells, name) if "." in name else cells.get(name)
        if value is not None and type(value) not in (dict, list):
            return value
    return default
