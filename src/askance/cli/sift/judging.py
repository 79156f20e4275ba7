"""What `askance sift evaluate` and `audit` share."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from askance.cli import options

if TYPE_CHECKING:
    from askance.sift.truth import Truth

_Inside = Annotated[
    list[str] | None, Option("--in", metavar="FORUMS", help="Forums that are on the subject.")
]
_Outside = Annotated[
    list[str] | None,
    Option("--not", metavar="FORUMS", help="Forums that are not; '*' for all the rest."),
]
_Column = Annotated[
    str | None, Option(metavar="COLUMN", help="Holds in, near or out. By default, `side`.")
]
_Recorded = Annotated[
    bool, Option("--recorded", help="Take the truth from the model's forums, despite `side`.")
]
_Near = Annotated[Literal["in", "out", "skip"], Option(help="How to count the side `near`.")]
Subject = Annotated[
    str | None, Option(metavar="NAME", help="Which subject, if the model has several.")
]


def truth_of(
    inside: _Inside = None,
    outside: _Outside = None,
    truth: _Column = None,
    recorded: _Recorded = False,
    near: _Near = "skip",
) -> "Truth":
    from askance.sift.truth import Truth

    options.at_most_one(
        {"--in or --not": inside or outside, "--truth": truth, "--recorded": recorded}
    )
    return Truth(_forums(inside), _forums(outside), truth, near, only_recorded=recorded)


def _forums(given: list[str] | None) -> tuple[str, ...]:
    names = (name.strip() for names in given or () for name in names.split(","))
    return tuple(filter(None, names))
