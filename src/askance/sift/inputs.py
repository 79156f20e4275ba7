"""Files of posts, for training that reads them more than once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from askance.errors import AskanceError, Warn, warn_user
from askance.files.posts import Post, open_posts

Files = str | Path | Sequence[str | Path]
# Takes files, the columns of text and forum, and whether they have been read before.
Opener = Callable[[Sequence[str], str, str, bool], AbstractContextManager[Iterable[Post]]]


def names_of(files: Files) -> list[str]:
    return [str(files)] if isinstance(files, str | Path) else list(map(str, files))


def as_posts(given: Iterable[Post | str]) -> Iterable[Post]:
    """Texts as posts, to be read as often as they can. What is neither, such as NaN, is empty."""
    if isinstance(given, str | Path) or hasattr(given, "columns"):
        raise AskanceError(
            "Give the posts' texts, as in frame['text']. For a file, use `open_posts`."
        )
    posts = _AsPosts(given)
    return iter(posts) if isinstance(given, Iterator) else posts


class _AsPosts:
    def __init__(self, given: Iterable[Post | str]) -> None:
        self._given = given

    def __iter__(self) -> Iterator[Post]:
        for each in self._given:
            yield (
                each if isinstance(each, Post) else Post(text=each if isinstance(each, str) else "")
            )


def reporting_damage(posts: Iterable[Post], warn: Warn = warn_user) -> Iterator[Post]:
    for post in posts:
        if post.error:
            warn(f"{post.source}, line {post.line}: {post.error}.")
        yield post


@contextmanager
def open_plainly(
    files: Sequence[str], text: str, forum: str, again: bool
) -> Iterator[Iterable[Post]]:
    with open_posts(files, text=text, forum=forum) as posts:
        yield posts if again else reporting_damage(posts)


class _Rereadable:
    def __init__(self, files: list[str], text: str, forum: str, opener: Opener) -> None:
        self._source, self._opener, self._is_read = (files, text, forum), opener, False

    def __iter__(self) -> Iterator[Post]:
        again, self._is_read = self._is_read, True
        with self._opener(*self._source, again) as posts:
            yield from (post for post in posts if not post.error)


def posts_in(files: Files, text: str, forum: str, opener: Opener) -> Iterable[Post]:
    """The sound posts, read afresh each time; or only once, with a pipe among the files."""
    names = names_of(files)
    posts = _Rereadable(names, text, forum, opener)
    lasting = all(name != "-" and (Path(name).is_file() or Path(name).is_dir()) for name in names)
    return posts if lasting else iter(posts)
