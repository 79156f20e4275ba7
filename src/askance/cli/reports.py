"""Showing reports: a card for each of a few sites, or a row for each of many."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path

from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from askance.cli.console import ProgressBar, mean_progress, say
from askance.cli.printing import say_written
from askance.files.output import SHEETS, Format, open_writer
from askance.files.terminal import printable
from askance.files.wording import counted
from askance.sites import MessageReport, Problem, Report, Verdict
from askance.sites.jobs import Run
from askance.sites.lines import lines_of
from askance.sites.presenting import (
    CSV_COLUMNS,
    ERROR,
    message_title,
    outcome_of,
    remarks,
    sides,
    unchecked_by_reason,
)

Batches = Iterable[Sequence[Report | Problem]]
STYLES = {
    Verdict.LIKELY_SCAM.value: "bold red",
    Verdict.SUSPICIOUS.value: "bold yellow",
    Verdict.UNKNOWN.value: "bold",
    Verdict.LOW_RISK.value: "bold green",
    ERROR: "magenta",
}
_MOST_REASONS = 4


def print_cards(batches: Batches, *, in_full: bool) -> Counter[str]:
    console = Console(highlight=False)
    console.width = min(console.width, 100)
    outcomes: Counter[str] = Counter()
    for batch in batches:
        links: set[int] = set()  # A message's card lists them.
        for result in batch:
            if isinstance(result, Problem):
                say(f"Error: {result.error}")
            elif in_full or id(result) not in links:
                links = set(map(id, result.links if isinstance(result, MessageReport) else ()))
                if outcomes:
                    console.line()
                _print_card(console, result, in_full)
            outcomes[outcome_of(result)] += 1
    return outcomes


def write_list(run: Run, out: Path | None, format: Format) -> Counter[str]:
    columns, kept = ["input", "verdict", "score", "why"], run.kept
    if format in SHEETS:
        columns = list(CSV_COLUMNS)
    if any("id" in table.columns for table in run.tables):
        columns.insert(0 if format in SHEETS else 1, "id")
    if kept:
        columns = [*kept.names, *columns]
    outcomes, kinds, trouble = Counter[str](), Counter[str](), None
    with open_writer(out, format, columns, styles=STYLES) as writer, ProgressBar("Checking") as bar:
        # The other formats' encoders keep count or widths, and kept cells wait in this process.
        encode = writer.encode if format in ("jsonl", "csv") and not kept else None
        for lines in run.finished(
            partial(lines_of, None if format == "jsonl" else columns, encode)
        ):
            outcomes += lines.outcomes
            kinds += lines.kinds
            trouble = trouble or lines.trouble
            with bar.hidden():
                if isinstance(records := lines.records, bytes):
                    writer.emit(records)
                else:
                    writer.write(map(kept.added_to, records) if kept else records)
            bar.update(mean_progress(run.tables), _counted(kinds))
    if trouble:
        say(f"Warning: {trouble}")
    if format == "table" or out:
        say(f"Checked {_counted(kinds)}{tally(outcomes)}")
    say_written(outcomes.total(), out)
    return outcomes


def _counted(kinds: Counter[str]) -> str:
    return " and ".join(counted(kinds[kind], kind) for kind in sorted(kinds)) or "0 sites"


def tally(outcomes: Counter[str]) -> str:
    counts = ", ".join(f"{outcomes[name]:,} {name}" for name in STYLES if outcomes[name])
    return f": {counts}." if counts else "."


def _print_card(console: Console, report: Report, in_full: bool) -> None:
    against, in_favour = sides(report.evidence, in_full)
    notes = remarks(report, in_full)
    if not in_full:
        against, in_favour = against[:_MOST_REASONS], in_favour[:_MOST_REASONS]
        said = {concept.id for concept in report.concepts}
        notes = [item for item in notes if item.feature not in said or len(said) <= 2]
    by_reason = unchecked_by_reason(report)
    sections = {
        "Against": [(f"{item.weight:+.1f}", item.text) for item in against],
        "For": [(f"{item.weight:+.1f}", item.text) for item in in_favour],
        "Note": [("", item.text) for item in notes] + [("", line) for line in _record(report)],
        "Links": [("", line) for line in _links(report)],
        "Unchecked": [("", f"{', '.join(names)}: {why}") for why, names in by_reason.items()],
        "Next": [("", report.advice)],
    }
    if report.facts.get("unopened"):
        sections["Next"].append(("", "To open the link all the same, add --open."))
    grid = Grid.grid(padding=(0, 1))
    grid.add_column(style="dim", no_wrap=True)
    if in_full:
        grid.add_column(justify="right", no_wrap=True)
    grid.add_column(overflow="fold")
    for title, lines in sections.items():
        for index, (weight, line) in enumerate(lines):
            weights = [weight] if in_full else []
            grid.add_row("" if index else f"  {title}", *weights, Text(printable(line)))
    verdict = (report.verdict.upper(), STYLES[report.verdict])
    title = printable(message_title(report)) if isinstance(report, MessageReport) else report.site
    console.print(Text.assemble((title, "bold"), "  ", verdict, f"  score {report.score:.2f}"))
    console.print(Text(printable(report.summary)))
    console.print(grid)


def _links(report: Report) -> list[str]:
    """A message's sites, the worst first."""
    links = report.links if isinstance(report, MessageReport) else ()
    ranked = sorted(links, key=attrgetter("risk"), reverse=True)
    return list(dict.fromkeys(f"{link.site}: {link.verdict}" for link in ranked))


def _record(report: Report) -> list[str]:
    """The registry's facts that the default model does not weigh."""
    names = ("registrar", "country", "updated", "expires")
    known = ", ".join(f"{name} {report.facts.get(name)}" for name in names if name in report.facts)
    return [f"Registration: {known}"] if known else []
