"""Showing a triage, an evidence report and a recheck."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from askance.cli.console import ProgressBar, mean_progress, say
from askance.cli.printing import say_written, write_page
from askance.cli.reports import STYLES, tally
from askance.files.batches import batched
from askance.files.output import Format, open_writer
from askance.files.wording import counted, opening
from askance.sites import MessageReport, Problem, Report
from askance.sites.enforcement.requests import list_failure
from askance.sites.jobs import Run
from askance.sites.presenting import (
    CHANGE_COLUMNS,
    TRIAGE_COLUMNS,
    flat_record,
    outcome_of,
    whole_record,
)

if TYPE_CHECKING:
    from askance.sites.helpdesk.earlier import Earlier

_BATCH = 256


def write_triage(run: Run, out: Path | None, format: Format, every: bool) -> None:
    """A terminal shows the worst of each campaign, and a file accounts for every message."""
    from askance.sites.helpdesk.triage import triaged

    is_table, outcomes = format == "table", Counter[str]()
    columns = ["input", "verdict", "score", "campaign", "copies", "subject", "why"]
    columns = columns if is_table else list(TRIAGE_COLUMNS)
    kept = [*(run.kept.names if run.kept else ())]
    own = {name: "kept_" * (name in TRIAGE_COLUMNS) + name for name in kept}
    ids = ["id"] * any("id" in table.columns for table in run.tables)
    campaigns = rows = 0

    def records() -> Iterator[dict[str, Any]]:
        nonlocal campaigns, rows
        for campaign, copies, result, cells in triaged(run, _results(run, outcomes)):
            if campaign > campaigns or every or out or not is_table:
                record = {own[name]: cell for name, cell in cells.items()}
                record |= {"campaign": campaign, "copies": copies} | _record(result, format)
                if isinstance(result, MessageReport) and format != "jsonl":
                    said = result.message
                    subject = said.subject or opening(said.excerpt, 60)
                    record |= {"sender": said.sender, "date": said.date}
                    record["subject"] = opening(subject, 40) if is_table else subject
                rows += 1
                yield record
            campaigns = campaign

    with open_writer(out, format, [*own.values(), *ids, *columns], styles=STYLES) as writer:
        for batch in batched(records(), _BATCH):
            writer.write(batch)
    if is_table or out:
        say(f"Checked {outcomes.total():,}, in {counted(campaigns, 'campaign')}{tally(outcomes)}")
    if rows < outcomes.total():
        say("Each row is the worst of its campaign. To see the copies, add --all.")
    say_written(rows, out)


def write_changes(
    run: Run, earlier: Mapping[str, list["Earlier"]], out: Path | None, format: Format
) -> None:
    from askance.sites.helpdesk.recheck import changes_since

    own = dict.fromkeys(name for rows in earlier.values() for row in rows for name in row.kept)
    is_table, outcomes, changed = format == "table", Counter[str](), 0
    columns = ["input", "verdict", "score", "changes", "why"] if is_table else CHANGE_COLUMNS
    records = (
        _record(result, format) | kept | {"was": was, "changes": changes}
        for was, result, changes, kept in changes_since(earlier, _results(run, outcomes))
    )
    with open_writer(out, format, [*own, *columns], styles=STYLES) as writer:
        for batch in batched(records, _BATCH):
            writer.write(batch)
            changed += len(batch)
    if is_table or out:
        say(f"Checked {outcomes.total():,} again: {counted(changed, 'row')} changed.")
    say_written(changed, out)


def write_report(run: Run, path: Path) -> None:
    """The run is left with its one result, to be shown as usual."""
    from askance.sites.helpdesk.evidence import evidence_page, only_report

    report = only_report(run)
    write_page(path, evidence_page(run, report))
    run.batches = [[report]]


def _results(run: Run, outcomes: Counter[str]) -> Iterator[Report | Problem]:
    trouble = None
    with ProgressBar("Checking") as bar:
        for batch in run.batches:
            outcomes.update(map(outcome_of, batch))
            trouble = trouble or next(filter(None, map(list_failure, batch)), None)
            bar.update(mean_progress(run.tables), f"{outcomes.total():,}")
            with bar.hidden():
                yield from batch
    if trouble:
        say(f"Warning: {trouble}")


def _record(result: Report | Problem, format: Format) -> dict[str, Any]:
    return whole_record(result) if format == "jsonl" else flat_record(result)
