"""What `askance sift evaluate` and `audit` share."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from askance.cli import options

if TYPE_CHECKING:
    from askance.sift.truth import Truth

Inside = Annotated[
    list[str] | None, Option("--in", metavar="FORUMS", help="Forums that are on the subject.")
]
Outside = Annotated[
    list[str] | None,
    Option("--not", metavar="FORUMS", help="Forums that are not; '*' for all the rest."),
]
TruthColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="Holds in, near or out. By default, `side`.")
]
Recorded = Annotated[
    bool, Option("--recorded", help="Take the truth from the model's forums, despite `side`.")
]
Near = Annotated[Literal["in", "out", "skip"], Option(help="How to count the side `near`.")]
Subject = Annotated[
    str | None, Option(metavar="NAME", help="Which subject, if the model has several.")
]


def truth_of(
    inside: list[str] | None,
    outside: list[str] | None,
    column: str | None,
    near: Literal["in", "out", "skip"],
    only_recorded: bool,
    recorded: Mapping[str, Sequence[str]],
) -> "Truth":
    from askance.sift.truth import Truth

    options.at_most_one(
        {"--in or --not": inside or outside, "--truth": column, "--recorded": only_recorded}
    )
    return Truth(_forums(inside), _forums(outside), column, near, recorded, only_recorded)


def _forums(given: list[str] | None) -> list[str]:
    return [name.strip() for names in given or () for name in names.split(",") if name.strip()]
