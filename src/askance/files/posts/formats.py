"""Telling what a file holds from its first bytes, and cutting it into parts."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from askance.errors import AskanceError
from askance.files.decoding import open_text
from askance.files.documents import TEXTS
from askance.files.mail import BEFORE_MESSAGE, is_mailbox, is_message
from askance.files.posts import envelopes, mail, reddit, stackexchange, tabular, telegram_pages
from askance.files.posts.folders import accompanies_export, file_posts
from askance.files.posts.layouts import HEADINGS, Columns, Layout
from askance.files.posts.post import Origin, Part, Post
from askance.files.posts.streams import LINE_END, Unpacked
from askance.files.rows import LONGEST_ROW, Block, Contents
from askance.files.tables import Row, Table, explaining, open_table

_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx"}
_SUFFIXES = re.compile(r"(?i)(\.(mbox|mbx|txt|gz|bz2|xz|zst))+$")
_SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c"
_ARCHIVED_POSTS = re.compile(rb"(deleted_|community_)?tweets?|like")
_USERNAME = re.compile(rb'"username"\s*:\s*"(\w+)"')
_RECORDS_SEEN = 200

_Parser = Callable[[int, bytes, Counter[str]], Iterable[Post]]


class Source:
    """One open file. `member` is its place in the folder that was asked for, if one was."""

    def __init__(
        self, path: Path | None, stream: Unpacked, origin: Origin, member: str | None
    ) -> None:
        self.path, self.stream, self.origin, self.member = path, stream, origin, member
        self.table: Table | None = None
        self.header: list[str] | None = None
        """All the columns, once `parts` has found that the file names them at its start."""
        self.is_table = False
        """Whether `parts` found rows, which `open_table` reads too."""

    def parts(self, columns: Columns) -> Iterator[Part]:
        origin, opening = self.origin, self.stream.opening()
        archived = envelopes.X_ARCHIVE.match(opening)
        if self.member and self.path and accompanies_export(self.path):
            return iter([Part(_other, 1)])
        root = stackexchange.root_element(opening)
        with explaining(origin.source):
            if self.stream.loss and not opening:
                raise AskanceError(f"it is damaged or cut off at its start ({self.stream.loss}).")
            if opening.startswith(_SEVEN_ZIP):
                raise AskanceError("it is a 7z archive. Unpack it, and name its Posts.xml.")
        if root == b"posts":
            origin = origin._replace(forum=stackexchange.site_of(self.path) if self.path else "")
            parse = partial(stackexchange.stackexchange_posts, origin, bool(columns.keep))
            return self._blocks(parse, stackexchange.BEFORE_ROW, b"</posts>")
        if root and b"<row Id=" in opening:  # The dump's users, votes and so on.
            if self.member:
                return iter([Part(_other, 1)])
            raise AskanceError(f"{origin.source} holds no posts. Name the dump's Posts.xml.")
        if archived and not _ARCHIVED_POSTS.fullmatch(archived[1]):
            if self.member:
                return iter([Part(_other, 1)])
            raise AskanceError(f"{origin.source} holds no posts. Name the archive's tweets.js.")
        if telegram_pages.is_telegram_page(opening):
            origin = origin._replace(forum=telegram_pages.chat_name(opening) or origin.forum)
            parse = partial(telegram_pages.page_posts, origin)
            return self._blocks(parse, telegram_pages.BEFORE_AUTHOR, b"</html>")
        if is_mailbox(opening):
            if self.path and "/" not in (self.member or ""):
                origin = origin._replace(forum=_SUFFIXES.sub("", self.path.name))
            return self._blocks(partial(mail.mailbox_posts, origin, columns.keep), BEFORE_MESSAGE)
        if columns.text in TEXTS and reddit.is_reddit(opening):
            self.is_table = True
            return self._blocks(partial(reddit.reddit_posts, origin, columns), LINE_END)
        if archived:
            return self._enclosed(columns, "" if archived[1] == b"like" else self._account())
        if self.member and not _TABLE_SUFFIXES & set(Path(self.member.lower()).suffixes):
            return self._whole(partial(file_posts, origin, self.member, keep=columns.keep))
        if is_message(opening):
            return self._whole(partial(mail.message_posts, origin, 1, keep=columns.keep))
        if envelopes.is_envelope(opening, {*columns.texts, "title"}):
            return self._enclosed(columns)
        self.is_table = True
        if layout := _json_lines_layout(self.stream.head, columns):
            return self._blocks(partial(tabular.json_lines_posts, origin, layout), LINE_END)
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

    def _enclosed(self, columns: Columns, account: str | None = None) -> Iterator[Part]:
        records = self._records(account)
        if not (first := list(islice(records, _RECORDS_SEEN))):
            return
        contents = Contents([], tabular.enclosed_rows(first))
        sample = Table(self.origin.source, contents, self.stream.packed, 0, None)
        layout = tabular.layout_of(sample, columns)
        yield from tabular.enclosed_parts(self.origin, layout, chain(first, records))

    def _records(self, account: str | None) -> Iterator[envelopes.Enclosed]:
        with ExitStack() as stack, explaining(self.origin.source):
            text = open_text(self.stream, stack)
            if account is None:
                yield from envelopes.enclosed_records(text)
            else:
                yield from envelopes.archive_records(text, account)

    def _account(self) -> str:
        """Whose archive this is. Its tweets do not say."""
        with suppress(OSError):
            if self.path and (beside := self.path.with_name("account.js")).is_file():
                with beside.open("rb") as file:
                    return b"".join(_USERNAME.findall(file.read(10_000))[:1]).decode()
        return ""

    def _table(self, columns: Columns) -> Iterator[Part]:
        # Parquet and xlsx need to seek, and would otherwise be copied first.
        seeks = self.stream.packed.head.startswith((b"PAR1", b"PK\x03\x04"))
        direct = seeks and self.path and self.path.is_file()
        with open_table(
            self.path or "-",
            expect=[*HEADINGS, *columns.texts, *columns.forums],
            plain=columns.text,
            prose=True,
            file=None if direct else io.BufferedReader(self.stream),
        ) as table:
            self.table = table if direct else None
            self.header = table.columns if table.has_header else None
            layout = tabular.layout_of(table, columns)
            rows = self._whole_rows(table.rows_and_blocks())
            yield from tabular.table_parts(self.origin, layout, table, rows)

    def _whole_rows(self, rows: Iterator[Row | Block]) -> Iterator[Row | Block]:
        """Each row waits for the next, since the last of a cut-off archive may be half a row."""
        held = next(rows, None)
        try:
            for row in rows:
                yield held or row
                held, self.stream.last_line = row, row.end if isinstance(row, Block) else row.line
        except AskanceError:
            if held:
                yield held
            raise
        if held and (isinstance(held, Block) or not self.stream.loss):
            yield held


def _json_lines_layout(head: bytes, columns: Columns) -> Layout | None:
    """Only for JSON Lines with the columns asked for, which workers can parse."""
    if not re.match(rb'\{ ?"[^\r\n]*\}\r?\n', head):
        return None
    with open_table("-", file=io.BytesIO(head[: head.rindex(b"\n")])) as table:
        try:
            layout = tabular.layout_of(table, columns)
        except AskanceError:  # Later rows may have them.
            return None
        return None if tabular.has_titles_alone(table, layout) else layout


def _other(counts: Counter[str]) -> list[Post]:
    counts["other"] += 1
    return []
