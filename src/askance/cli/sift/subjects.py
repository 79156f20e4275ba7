"""What `sift explore` and `sift train` share: their input, and the options that name subjects."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from askance.cli.sift.inputs import reading
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.files.posts import Post
    from askance.sift import Plan, Subject
    from askance.sift.exploration import Exploration

About = Annotated[
    list[str] | None,
    Option(metavar="'[NAME:] WORDS'", help="A subject, by a few of its words. Repeat for several."),
]
Topics = Annotated[
    list[str] | None, Option(metavar="'[NAME:] IDS'", help="A subject, by topics of `explore`.")
]
In = Annotated[
    list[str] | None, Option("--in", metavar="'[NAME:] FORUMS'", help="A subject, by its forums.")
]
Not = Annotated[
    list[str] | None,
    Option("--not", metavar="'[NAME:] FORUMS'", help="Forums that are out, whatever they seem."),
]
Ignore = Annotated[
    list[str] | None, Option(metavar="'[NAME:] FORUMS'", help="Forums not to learn from.")
]
Saved = Annotated[
    Path | None, Option("--exploration", metavar="FILE", help="From `askance sift explore --out`.")
]
Count = Annotated[
    int | None,
    Option("-k", min=2, max=1000, metavar="N", help="Topics. By default 10 to 100, by the forums."),
]
SampleSize = Annotated[
    int | None,
    Option("--sample", min=100, metavar="N", help="The most posts to hold. [default: 60000]"),
]
Seed = Annotated[
    int | None,
    Option(
        min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same result. [default: 0]"
    ),
]
Language = Annotated[
    str | None,
    Option(metavar="NAME", help="The language to stem words in, or none. [default: english]"),
]
_UNNAMED = "subject"


class _Files:
    """Posts that are read afresh each time. Only the first reading is reported."""

    def __init__(self, sources: list[str], text: str, forum: str) -> None:
        self._sources, self._text, self._forum = sources, text, forum
        self._readings = 0

    def __iter__(self) -> Iterator["Post"]:
        self._readings += 1
        again = self._readings > 1
        with reading("Reading", self._sources, self._text, self._forum, again=again) as posts:
            yield from (post for post in posts if not post.error)


def posts_in(sources: list[str], text: str, forum: str = "forum") -> Iterable["Post"]:
    """With a pipe among them, they can be read only once."""
    files = _Files(sources, text, forum)
    lasting = all(name != "-" and (Path(name).is_file() or Path(name).is_dir()) for name in sources)
    return files if lasting else iter(files)


def plan_of(
    saved: "Exploration | None",
    topics: int | None,
    sample: int | None,
    seed: int | None,
    language: str | None,
) -> "Plan":
    from dataclasses import replace

    from askance.sift import Plan

    options = {"topics": topics, "sample": sample, "seed": seed, "language": language}
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if language == "none":
        given["language"] = None
    plan = replace(saved.plan if saved else Plan(), **given)
    if saved and plan != saved.plan:
        raise AskanceError(
            "The exploration was made with another -k, --sample, --seed or --language. "
            "Leave those out, or explore again."
        )
    return plan


def subjects_of(
    about: list[str] | None,
    topics: list[str] | None,
    inside: list[str] | None,
    outside: list[str] | None,
    ignored: list[str] | None,
) -> list["Subject"]:
    from askance.sift import Subject

    abouts = [_named(entry) for entry in about or ()]
    given: list[tuple[str, dict[str, Any]]] = [
        *((name or (words if len(abouts) > 1 else ""), {"about": words}) for name, words in abouts),
        *((name, {"topics": _ids(ids)}) for name, ids in _by_name(topics).items()),
        *((name, {"forums": forums}) for name, forums in _by_name(inside).items()),
    ]
    names = [name or _UNNAMED for name, _ in given]
    if len(set(names)) < len(names):
        raise AskanceError(
            "Give a subject by just one of --about, --topics and --in. For several subjects, "
            "name each, as in --about 'food: recipe oven' --in 'films: movies'."
        )
    out, left = _by_name(outside), _by_name(ignored)
    if unknown := {*out, *left} - {"", *names}:
        raise AskanceError(f"There is no subject named {min(unknown)!r}.")
    return [
        Subject(name, out=out[""] + out[name], ignored=left[""] + left[name], **fields)
        for name, (_, fields) in zip(names, given, strict=True)
    ]


def _named(entry: str) -> tuple[str, str]:
    name, colon, value = entry.partition(":")
    name, value = (name, value) if colon else ("", name)
    if not value.replace(",", "").strip():
        raise AskanceError(f"{entry!r} has no words, topics or forums.")
    return name.strip(), value.strip()


def _by_name(entries: list[str] | None) -> defaultdict[str, list[str]]:
    values = defaultdict(list)
    for name, value in map(_named, entries or ()):
        values[name].append(value)
    return values


def _ids(entries: list[str]) -> list[int]:
    ids = " ".join(entries).replace(",", " ").split()
    if wrong := [id for id in ids if not re.fullmatch("[0-9]{1,9}", id)]:
        raise AskanceError(f"--topics takes ids, as in 3,17, and not {wrong[0]!r}.")
    return list(map(int, ids))
