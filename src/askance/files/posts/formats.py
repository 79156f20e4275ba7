"""Telling what a file holds from its first bytes, and cutting it into parts."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from askance.errors import AskanceError
from askance.files.documents import TEXTS
from askance.files.mail import BEFORE_MESSAGE, is_mailbox, is_message
from askance.files.posts import mail, reddit, stackexchange, tabular
from askance.files.posts.folders import file_posts
from askance.files.posts.post import Origin, Part, Post
from askance.files.posts.streams import LINE_END, Unpacked
from askance.files.rows import LONGEST_ROW
from askance.files.tables import Row, Table, explaining, open_table

_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx"}
_SUFFIXES = re.compile(r"(?i)(\.(mbox|mbx|txt|gz|bz2|xz|zst))+$")
_SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c"

_Parser = Callable[[int, bytes, Counter[str]], Iterator[Post]]


class Source:
    """One open file. `member` is its place in the folder that was asked for, if one was."""

    def __init__(
        self, path: Path | None, stream: Unpacked, origin: Origin, member: str | None
    ) -> None:
        self.path, self.stream, self.origin, self.member = path, stream, origin, member
        self.table: Table | None = None

    def parts(self, columns: tabular.Columns) -> Iterator[Part]:
        origin, opening = self.origin, self.stream.opening()
        root = stackexchange.root_element(opening)
        with explaining(origin.source):
            if self.stream.loss and not opening:
                raise AskanceError(f"it is damaged or cut off at its start ({self.stream.loss}).")
            if opening.startswith(_SEVEN_ZIP):
                raise AskanceError("it is a 7z archive. Unpack it, and name its Posts.xml.")
        if root == b"posts":
            origin = origin._replace(forum=stackexchange.site_of(self.path) if self.path else "")
            parse = partial(stackexchange.stackexchange_posts, origin)
            return self._blocks(parse, stackexchange.BEFORE_ROW, b"</posts>")
        if root and b"<row Id=" in opening:  # The dump's users, votes and so on.
            if self.member:
                return iter([Part(_other, 1)])
            raise AskanceError(f"{origin.source} holds no posts. Name the dump's Posts.xml.")
        if is_mailbox(opening):
            if self.path and "/" not in (self.member or ""):
                origin = origin._replace(forum=_SUFFIXES.sub("", self.path.name))
            return self._blocks(partial(mail.mailbox_posts, origin), BEFORE_MESSAGE)
        if columns.text[0] in TEXTS and reddit.is_reddit(opening):
            return self._blocks(partial(reddit.reddit_posts, origin, columns.forum[0]), LINE_END)
        if self.member and not _TABLE_SUFFIXES & set(Path(self.member.lower()).suffixes):
            return self._whole(partial(file_posts, origin, self.member))
        if is_message(opening):
            return self._whole(partial(mail.message_posts, origin, 1))
        if _is_json_table(self.stream.head, columns):
            return self._blocks(partial(tabular.json_lines_posts, origin, columns), LINE_END)
        return self._table(columns)

    def _blocks(
        self, parse: _Parser, boundary: re.Pattern[bytes], closing: bytes = b""
    ) -> Iterator[Part]:
        for line, block in self.stream.blocks(boundary, closing):
            yield Part(partial(parse, line, block), len(block))

    def _whole(self, parse: Callable[[bytes, Counter[str]], Iterator[Post]]) -> Iterator[Part]:
        content = io.BufferedReader(self.stream).read(LONGEST_ROW + 1)
        if len(content) > LONGEST_ROW:
            limit = f"one post may have at most {LONGEST_ROW:,} bytes"
            raise AskanceError(f"Cannot read {self.origin.source}: {limit}.")
        yield Part(partial(parse, content), len(content) + 1000)

    def _table(self, columns: tabular.Columns) -> Iterator[Part]:
        # Parquet and xlsx need to seek, and would otherwise be copied first.
        seeks = self.stream.packed.head.startswith((b"PAR1", b"PK\x03\x04"))
        direct = seeks and self.path and self.path.is_file()
        with open_table(
            self.path or "-",
            expect=["title", "id", *columns.text, *columns.forum],
            plain=columns.text[0],
            prose=True,
            file=None if direct else io.BufferedReader(self.stream),
        ) as table:
            self.table = table if direct else None
            yield from tabular.table_parts(
                self.origin, columns, columns.checked(table, self._rows(table))
            )

    def _rows(self, table: Table) -> Iterator[Row]:
        """Each row waits for the next, since the last of a cut-off archive may be half a row."""
        rows = iter(table)
        held = next(rows, None)
        try:
            for row in rows:
                yield held or row
                held, self.stream.last_line = row, row.line
        except AskanceError:
            if held:
                yield held
            raise
        if held and not self.stream.loss:
            yield held


def _is_json_table(head: bytes, columns: tabular.Columns) -> bool:
    """Whether this is JSON Lines with the columns asked for, which workers can parse."""
    if not re.match(rb'\{ ?"[^\r\n]*\}\r?\n', head):
        return False
    with open_table("-", file=io.BytesIO(head[: head.rindex(b"\n")])) as table:
        found = set(table.columns)
    return bool(found & {*columns.text}) and columns.forum[0] in {"forum", *found}


def _other(counts: Counter[str]) -> list[Post]:
    counts["other"] += 1
    return []
