"""Which side a post is really on, as far as the user, its table or the model can say."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from askance.errors import AskanceError
from askance.files.answers import answer_in
from askance.files.posts import Post
from askance.files.rows import column_name
from askance.files.values import is_missing
from askance.sift.sampling import forum_key

NO_FORUM = "(no forum)"


@dataclass(frozen=True)
class Truth:
    """Named forums come first, then a column of the table, then the model's own forums."""

    inside: Sequence[str] = ()
    outside: Sequence[str] = ()
    """`*` stands for every forum that is not inside."""
    column: str | None = None
    """By default `side`, if the posts have it."""
    near: Literal["in", "out", "skip"] = "skip"
    recorded: Mapping[str, Sequence[str]] = field(default_factory=dict)
    only_recorded: bool = False

    def __post_init__(self) -> None:
        if both := set(map(forum_key, self.inside)) & set(map(forum_key, self.outside)):
            raise AskanceError(f"The forum {min(both)!r} cannot be both in and out.")

    def mark(self, post: Post) -> str:
        """What the post's own row says: in, near, out or nothing."""
        if self.inside or self.outside or self.only_recorded:
            return ""
        column = column_name(self.column or "side")
        if is_missing(cell := post.cells.get(column)):
            return ""
        if str(cell).casefold() in ("near", "mixed"):
            return "near"
        if (answer := answer_in(cell)) is None:
            raise AskanceError(
                f"{post.source}, line {post.line}: {str(cell)[:40]!r} in the column {column!r} "
                "is not in, near or out. Correct it, or use --truth, --in or --recorded."
            )
        return "in" if answer else "out"

    def settle(self, seen: Collection[tuple[str, str]]) -> tuple[dict[tuple[str, str], str], str]:
        """The side of each forum and mark, and in words where it comes from."""
        if any(mark for _, mark in seen):
            near = "near" if self.near == "skip" else self.near
            sides = {(forum, mark): near if mark == "near" else mark for forum, mark in seen}
            return sides, f"the column {self.column or 'side'!r}"
        if self.column:
            raise AskanceError(f"No post has a value in a column named {self.column!r}.")
        present, named = {forum_key(forum) for forum, _ in seen}, {}
        if self.inside or self.outside:
            named = {"in": _spread(self.inside, present), "out": _spread(self.outside, present)}
        side_of = {
            forum_key(forum): side
            for side, forums in (named or self.recorded).items()
            for forum in forums
        }
        rest = side_of.get("*", "")
        sides = {(forum, mark): side_of.get(forum_key(forum), rest) for forum, mark in seen}
        return sides, "the forums named" if named else "the forums that the model records"

    def absent(self, forums: Iterable[str]) -> list[str]:
        """The named forums that are not among these."""
        present = {"*", *map(forum_key, forums)}
        names = _spread([*self.inside, *self.outside], present)
        return [name for name in names if forum_key(name) not in present]


def _spread(names: Iterable[str], present: Collection[str]) -> list[str]:
    """Spaces part names, unless a forum has that very name."""
    return [
        part for name in names for part in ([name] if forum_key(name) in present else name.split())
    ]
