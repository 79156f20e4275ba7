"""Showing the sites in a Squid access log. Nothing here names a client, a user or a visited URL."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

from askance.cli import reports
from askance.cli.console import ProgressBar, mean_progress, say
from askance.cli.printing import say_written
from askance.files.batches import batched
from askance.files.output import SHEETS, Format, open_writer
from askance.files.wording import counted
from askance.sites import Checker, Report
from askance.sites.enforcement.access_log import AccessLog
from askance.sites.enforcement.requests import list_failure, reason
from askance.sites.enforcement.visits import VisitedSite, Visits

_BATCH = 4096
_TABLE = ["site", "verdict", "visits", "clients", "first", "last", "why"]
_CSV = [*_TABLE[:2], "score", *_TABLE[2:-1], "denied", "site_visits", "site_clients", "why"]
_CSV += ["reason", "scope"]


def report_log(
    logs: Sequence[AccessLog],
    checker: Checker,
    out: Path | None,
    format: Format,
    every: bool,
    details: bool,
) -> None:
    visits = Visits(checker)
    with ProgressBar("Reading") as bar:
        for batch in batched(chain(*logs), _BATCH):
            visits.add(batch)
            bar.update(mean_progress(logs), counted(visits.requests, "request"))
    sites = visits.sites()
    shown = [site for site in sites if every or site.is_risky]
    if details:
        reports.print_cards([list(map(_card, shown))], in_full=True)
    elif shown or out or format != "table":
        columns = _CSV if format in SHEETS else _TABLE
        with open_writer(out, format, columns, styles=reports.STYLES, private=True) as writer:
            writer.write(map(_whole_record if format == "jsonl" else _flat_record, shown))
    _sum_up(logs, visits, sites, hidden=len(sites) - len(shown))
    say_written(len(shown), out)


def _sum_up(
    logs: Sequence[AccessLog], visits: Visits, sites: list[VisitedSite], hidden: int
) -> None:
    verdicts = Counter(site.worst.verdict for site in sites)
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.items())
    say(
        f"Read {counted(visits.requests, 'request')} to {counted(len(sites), 'site')}"
        + (f": {counts}." if counts else ".")
        + (" Only risky sites are shown; --all shows the rest." if hidden else "")
    )
    if left_out := sum(log.without_address for log in logs) + visits.unusable:
        say(f"Left out {counted(left_out, 'request')} with no web address.")
    if trouble := next(filter(None, (list_failure(site.worst) for site in sites)), None):
        say(f"Warning: {trouble}")
    for log in (log for log in logs if log.damaged):
        say(
            f"Warning: skipped {counted(log.damaged, 'damaged line')}, "
            f"starting at line {log.first_damaged_line:,} of {log.name}."
        )


def _counts(site: VisitedSite) -> dict[str, Any]:
    tally = site.risky if site.is_risky else site.everything
    return {
        "visits": tally.visits,
        "clients": len(tally.clients),
        "first": _moment(tally.first),
        "last": _moment(tally.last),
        "denied": tally.denied,
        "site_visits": site.everything.visits,
        "site_clients": len(site.everything.clients),
    }


def _whole_record(site: VisitedSite) -> dict[str, Any]:
    report = {key: value for key, value in vars(site.worst).items() if key not in ("id", "input")}
    return {"site": site.worst.site, **_counts(site), **report}


def _flat_record(site: VisitedSite) -> dict[str, Any]:
    return _whole_record(site) | {"score": round(site.worst.score, 3), "why": reason(site.worst)}


def _card(site: VisitedSite) -> Report:
    counts = _counts(site)
    seen = f"{counted(counts['visits'], 'visit')} by {counted(counts['clients'], 'client')}"
    summary = f"{site.worst.summary} {seen}, from {counts['first']} to {counts['last']}."
    return replace(site.worst, summary=summary)


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
