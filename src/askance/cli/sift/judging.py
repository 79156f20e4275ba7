"""What `askance sift evaluate` and `audit` share."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from askance.cli import options
from askance.errors import AskanceError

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
Subject = Annotated[str | None, Option(metavar="NAME", help="Which, if the model has several.")]
Chart = Annotated[Path | None, Option(metavar="FILE", help="Draw the results in an .html file.")]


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


def check_chart(chart: Path | None, *inputs: str | Path) -> None:
    if chart and chart.suffix.lower() not in (".html", ".htm"):
        raise AskanceError(f"The chart is a web page: end the name {chart} with .html.")
    options.protect_inputs(chart, *inputs)


def save_chart(chart: Path, page: str) -> None:
    from askance.cli.console import say
    from askance.files.atomic import replacing

    try:
        with replacing(chart) as draft:
            draft.write_text(page, "utf-8")
    except OSError as error:
        raise AskanceError(f"Cannot write {chart}: {error.strerror or error}.") from error
    say(f"Drew {chart}.")


def print_rows(rows: Sequence[Mapping[str, Any]], *, json: bool = False) -> None:
    from askance.files.output import open_writer

    with open_writer(None, "jsonl" if json else "table", list(rows[0])) as writer:
        writer.write(rows)


def bar_of(share: float, end: float, width: int = 16) -> str:
    if not sys.stdout.encoding.lower().startswith("utf"):
        return "#" * round(width * share / end)
    whole, eighths = divmod(round(8 * width * share / end), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()
