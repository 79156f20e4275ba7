"""What `sift explore` and `sift train` share: the options that give subjects and a plan."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from askance.sift import Subject

_About = Annotated[
    list[str] | None,
    Option(metavar="'[NAME:] WORDS'", help="A subject, by a few of its words. Repeat for several."),
]
_Topics = Annotated[
    list[str] | None, Option(metavar="'[NAME:] IDS'", help="A subject, by topics of `explore`.")
]
_In = Annotated[
    list[str] | None, Option("--in", metavar="'[NAME:] FORUMS'", help="A subject, by its forums.")
]
_Not = Annotated[
    list[str] | None,
    Option("--not", metavar="'[NAME:] FORUMS'", help="Forums that are out, whatever they seem."),
]
_Ignore = Annotated[
    list[str] | None, Option(metavar="'[NAME:] FORUMS'", help="Forums not to learn from.")
]
Saved = Annotated[
    Path | None, Option("--exploration", metavar="FILE", help="From `askance sift explore --out`.")
]
_Count = Annotated[
    int | None,
    Option("-k", min=2, max=1000, metavar="N", help="Topics. By default 10 to 100, by the forums."),
]
_SampleSize = Annotated[
    int | None,
    Option("--sample", min=100, metavar="N", help="The most posts to hold. [default: 60000]"),
]
_Seed = Annotated[
    int | None,
    Option(
        min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same result. [default: 0]"
    ),
]
_Language = Annotated[
    str | None,
    Option(metavar="NAME", help="The language to stem words in, or none. [default: english]"),
]


def settings_in(
    count: _Count = None, sample: _SampleSize = None, seed: _Seed = None, language: _Language = None
) -> dict[str, Any]:
    """The fields of a `Plan` that were given."""
    options = {"topics": count, "sample": sample, "seed": seed, "language": language}
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    return given | {"language": None} if language == "none" else given


def subjects_in(
    about: _About = None,
    topics: _Topics = None,
    inside: _In = None,
    outside: _Not = None,
    ignore: _Ignore = None,
) -> list["Subject"]:
    from askance.sift.subjects import subjects_of

    return subjects_of(about, topics, inside, outside, ignore)
