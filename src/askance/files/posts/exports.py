"""Posts that are in no table, such as a chat's or a mailbox's, as the rows of one."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import cast

from askance.files.posts.formats import Source
from askance.files.posts.layouts import Columns
from askance.files.posts.opening import OF_ANY_POST, Posts
from askance.files.posts.post import Origin, Post
from askance.files.posts.streams import Unpacked
from askance.files.rows import Contents, Row, typed_cells
from askance.files.streams import Peeked
from askance.files.tables import Table, explaining


def is_export(path: Path, text: str) -> bool:
    """False for a pipe, whose start could not be read again."""
    if not path.is_file():
        return path.is_dir()
    with ExitStack() as stack:
        with explaining(str(path)):
            stream = Unpacked(stack.enter_context(path.open("rb")), stack)
        source = Source(path, stream, Origin(str(path)), None)
        source.parts(Columns.named(text, "forum", (), None))
        return not source.is_table


@contextmanager
def open_export(path: Path, text: str, further: Sequence[str]) -> Iterator[Table]:
    columns = Columns.named("text" if text == "title" else text, "forum", [text, *further], None)
    with closing(Posts([path], columns)) as posts:
        contents = Contents([], map(_row, posts), keeps_empty_rows=True)
        yield Table(str(path), contents, Peeked(io.BytesIO()), 0, None)


def _row(post: Post) -> Row:
    own = typed_cells((name, getattr(post, name)) for name in OF_ANY_POST)
    return Row(cast(int, post.line), post.cells | {"text": ""} | own, post.error)
