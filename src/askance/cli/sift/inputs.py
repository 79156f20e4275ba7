"""How the `askance sift` commands read posts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from askance.cli.console import ProgressBar, say, warnings
from askance.files.wording import counted

if TYPE_CHECKING:
    from askance.files.posts import Post

FILES = Argument(
    metavar="FILE...", help="Posts: tables, chats' exports, dumps, mailboxes or folders."
)
Model = Annotated[Path, Argument(metavar="MODEL", help="From `askance sift train`.")]
Forum = Annotated[str, Option(metavar="COLUMN", help="The column that names a post's forum.")]


@contextmanager
def reading(
    title: str, files: Sequence[str], text: str, forum: str, again: bool = False
) -> Iterator[Iterator["Post"]]:
    """The posts, with a progress bar. Damage and counts are reported, unless read `again`."""
    from askance.files.posts import open_posts
    from askance.sift.inputs import reporting_damage

    def watched() -> Iterator["Post"]:
        for count, post in enumerate(posts if again else reporting_damage(posts, warn)):
            if count % 1000 == 0:
                bar.update(posts.progress(), counted(count, "post"))
            yield post

    with (
        open_posts(files, text=text, forum=forum) as posts,
        warnings() as warn,
        ProgressBar(title) as bar,
    ):
        yield watched()
    if not again:
        say(posts.summary())
