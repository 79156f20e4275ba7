"""Folders of text: a file is a post, and a subfolder is a forum."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from askance.files.decoding import is_binary, labelled_text
from askance.files.mail import is_message
from askance.files.posts.mail import message_posts
from askance.files.posts.markup import html_text, markdown_text, plain_text
from askance.files.posts.post import Origin, Post

_NOT_TEXT = (b"%PDF", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
_SYSTEM_FILES = ("Thumbs.db", "desktop.ini", "__MACOSX")
_TELEGRAM_EXPORTS = ("result.json", "messages.html")
_TELEGRAM_MEDIA = {"css", "js", "images", "photos", "files", "stickers", "contacts"}
_TELEGRAM_MEDIA |= {"video_files", "round_video_messages", "voice_messages"}
_STRIPPERS = {
    ".htm": html_text,
    ".html": html_text,
    ".md": markdown_text,
    ".markdown": markdown_text,
}


def files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """In order of name, without hidden files. A folder that cannot be listed is itself given."""
    if (real := folder.resolve()) in above:  # A link has led back up.
        return
    try:
        names = sorted(path.name for path in folder.iterdir())
    except OSError:
        yield folder
        return
    for name in names:
        if not name.startswith(".") and name not in _SYSTEM_FILES:
            if (path := folder / name).is_dir():
                yield from files_in(path, above | {real})
            elif path.is_file():
                yield path


def accompanies_export(path: Path) -> bool:
    """Whether this is a chat's attachment or style sheet, or the description of a channel."""
    if path.name == "channel.json":
        return any(path.with_name(name).exists() for name in ("messages.json", "messages.csv"))
    return path.parent.name in _TELEGRAM_MEDIA and any(
        (folder / name).exists() for folder in path.parents[1:4:2] for name in _TELEGRAM_EXPORTS
    )


def file_posts(
    origin: Origin,
    name: str,
    content: bytes,
    counts: Counter[str],
    *,
    quotes: bool = False,
    keep: Sequence[str] = (),
) -> Iterator[Post]:
    """`name` is the file's place in the folder, and serves as its id."""
    if is_message(content):
        for post in message_posts(origin, 1, content, counts, quotes=quotes, keep=keep):
            yield post._replace(id=name, forum=origin.forum)
        return
    is_other = content.startswith(_NOT_TEXT)
    text, intact = ("", True) if is_other else labelled_text(content)
    if is_other or is_binary(text):
        counts["other"] += 1
        return
    counts["repaired"] += not intact
    text = _STRIPPERS.get(Path(name).suffix.lower(), plain_text)(text).strip()
    yield Post(name, text=text, forum=origin.forum, source=origin.source, line=1)
