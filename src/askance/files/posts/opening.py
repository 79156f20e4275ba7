"""The one reader of posts, from any number of files and folders."""

import os
import sys
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from askance.errors import AskanceError
from askance.files.posts.folders import files_in
from askance.files.posts.formats import Source
from askance.files.posts.layouts import LINKS, Columns
from askance.files.posts.post import CHUNK_BYTES, Chunk, Origin, Part, Post, cell_at
from askance.files.posts.streams import Unpacked
from askance.files.tables import explaining
from askance.files.values import DateOrder

_LOSSES_TOLD = 10
OF_ANY_POST = ("id", "forum", "author", "date", "title", "text")
_COUNTED = {
    "deleted": "deleted",
    "repaired": "repaired",
    "damaged": "damaged",
    "other": "skipped as not posts",
    "undated": "with an unclear date",
}


class Posts:
    """Posts to be read once, in order, either one by one or as chunks. `open_posts` makes one."""

    def __init__(self, paths: list[Path | None], columns: Columns) -> None:
        self.counts = Counter[str]()
        self.losses: list[str] = []
        """A sentence for each of a folder's files that could not be used."""
        self.columns, self._paths = columns, paths
        self._source: Source | None = None
        self._size = self._done = 0
        self._total = _total_size(paths)
        self._chunks = self._gather()
        self._posts = chain.from_iterable(map(self._parse, self._chunks))

    def __iter__(self) -> Iterator[Post]:
        return self._posts

    def chunks(self) -> Iterator[Chunk]:
        """The input, not yet parsed. The same input always gives the same chunks.

        Whoever calls a chunk's `posts` adds its `counts` to the `counts` here.
        """
        return self._chunks

    def progress(self) -> float | None:
        """The share read so far; None if there is a pipe, whose length is unknown."""
        if not self._total:
            return None
        read = 0.0
        if source := self._source:
            share = source.table.progress() if source.table else None
            read = source.stream.packed.bytes_read if share is None else share * self._size
        return min(1.0, (self._done + read) / self._total)

    def summary(self) -> str:
        read = self.counts["read"]
        notes = [
            f"{self.counts[key]:,} {what}" for key, what in _COUNTED.items() if self.counts[key]
        ]
        counted = f"Read {read:,} post{'s' * (read != 1)}{'; ' * bool(notes)}{', '.join(notes)}."
        untold = len(self.losses) - _LOSSES_TOLD
        more = [f"{untold:,} more could not be read."] * (untold > 0)
        return " ".join([counted, *self.losses[:_LOSSES_TOLD], *more])

    def check(self) -> None:
        """Refuse an unusable file now, and not after hours spent on those before it."""
        unseen = [name for name in self.columns.keep if name not in OF_ANY_POST]
        found: dict[str, None] = {}
        for path in self._paths:
            if path and path.is_dir() and next(files_in(path), path) == path:
                raise AskanceError(f"Cannot read {path}: it has no files that can be opened.")
            if not (path and path.is_file()):
                unseen = []
                continue
            with ExitStack() as stack:
                source = _open(stack, path, Origin(str(path)))
                first = next(parts := source.parts(self.columns), None)
                posts = list(first.parse(Counter())) if first and unseen else []
                if not posts or (source.header is None and next(parts, None)):
                    unseen = []  # Without a header, any later record may have a column.
            found |= dict.fromkeys(source.header or (n for post in posts for n in post.cells))
            unseen = [
                name
                for name in unseen
                if name not in found and all(kept_cell(post, name) is None for post in posts)
            ]
        if unseen:
            names = ", ".join(repr(name[:40]) for name in list(found)[:40])
            cure = f" The columns are {names}." * bool(found)
            raise AskanceError(f"There is no column named {unseen[0]!r} to keep.{cure}")

    def close(self) -> None:
        self._chunks.close()

    def _parse(self, chunk: Chunk) -> list[Post]:
        posts = chunk.posts()
        self.counts.update(chunk.counts)
        return posts

    def _gather(self) -> Generator[Chunk, None, None]:
        """If reading fails, the posts before the failure still come out."""
        parts, size, failure = [], 0, None
        try:
            for path, origin, member in _files(self._paths):
                for part in self._parts(path, origin, member):
                    parts.append(part)
                    if (size := size + part.size) >= CHUNK_BYTES:
                        yield Chunk(parts)
                        parts, size = [], 0
        except AskanceError as error:
            failure = error
        if parts:
            yield Chunk(parts)
        if failure:
            raise failure

    def _parts(self, path: Path | None, origin: Origin, member: str | None) -> Iterator[Part]:
        """A folder may hold files that are not posts. One that is cut off is an error anywhere."""
        source, started = None, False
        self._size = _size(path) if path else 0
        with ExitStack() as stack:
            try:
                self._source = source = _open(stack, path, origin, member)
                for part in source.parts(self.columns):
                    started = True
                    yield part
            except AskanceError as error:
                if started or not member or (source and source.stream.loss):
                    raise
                self.losses.append(str(error))
                yield Part(partial(_lost, origin.damaged(1, str(error).rstrip("."))), 1000)
        if source and source.stream.loss:
            raise AskanceError(
                f"Cannot read {origin.source}: it is cut off or damaged ({source.stream.loss}), "
                f"so whatever it held from line {source.stream.last_line or 1:,} on is lost."
            )
        self._source, self._done = None, self._done + self._size


@contextmanager
def open_posts(
    sources: str | Path | Iterable[str | Path],
    *,
    text: str = "text",
    forum: str = "forum",
    keep: Collection[str] = (),
    date_order: DateOrder | None = None,
) -> Iterator[Posts]:
    """Open files and folders, or standard input for `-`. `text` and `forum` name columns, and
    `keep` those that `kept_cell` will be asked for."""
    names = [sources] if isinstance(sources, str | Path) else sources
    paths = [None if str(name) == "-" else Path(name) for name in names]
    if paths.count(None) > 1:
        raise AskanceError("Standard input (-) can be read only once.")
    for path in filter(None, paths):
        with explaining(str(path)):
            path.stat()
    with closing(Posts(paths, Columns.named(text, forum, keep, date_order))) as posts:
        posts.check()
        yield posts


def kept_cell(post: Post, name: str) -> Any:
    """The value of a column. `link` also finds the post's address under its other names."""
    if name in OF_ANY_POST and getattr(post, name):
        return getattr(post, name)
    cells = (cell_at(post.cells, each) for each in (LINKS if name == "link" else [name]))
    return next((cell for cell in cells if cell is not None), None)


def _files(paths: list[Path | None]) -> Iterator[tuple[Path | None, Origin, str | None]]:
    for path in paths:
        if path is None or not path.is_dir():
            yield path, Origin(_printable(path or "standard input")), None
            continue
        own_name = _printable(path.resolve().name)
        for file in files_in(path):
            member = _printable(file.relative_to(path).as_posix())
            subfolder, nested, _ = member.partition("/")
            yield file, Origin(_printable(file), subfolder if nested else own_name), member


def _open(stack: ExitStack, path: Path | None, origin: Origin, member: str | None = None) -> Source:
    with explaining(origin.source):
        file = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
        return Source(path, Unpacked(file, stack), origin, member)


def _printable(name: str | Path) -> str:
    """A file's name may hold bytes that are not text, which no output could take."""
    return os.fsencode(name).decode(errors="replace")


def _total_size(paths: list[Path | None]) -> int:
    if not all(path and (path.is_file() or path.is_dir()) for path in paths):
        return 0
    return sum(_size(path) for path, _, _ in _files(paths) if path)


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def _lost(notice: Post, counts: Counter[str]) -> list[Post]:
    return [notice]
