"""`askance watch alerts` and `calibrate`"""

import sys
from collections.abc import Iterator
from json import dumps
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import say
from askance.cli.watch import explaining, logs, methods, recording
from askance.files.output import json_line
from askance.files.terminal import printable
from askance.files.wording import counted

if TYPE_CHECKING:
    from askance.store.tables.watch import Alert
    from askance.watch.judgement import Scanned
    from askance.watch.logs import Layout
    from askance.watch.searches.methods import Method, Server

_EVIDENCE_SHOWN = 10


def alerts(
    state: Annotated[
        Literal["open", "confirmed", "dismissed"] | None, Option(help="List only these.")
    ] = None,
    json: options.Json = False,
    retry: Annotated[bool, Option(help="Send what earlier runs could not deliver.")] = True,
    ocsf: recording.Ocsf = None,
    cef: recording.Cef = None,
    webhook: recording.Webhook = None,
    database: options.Database = None,
) -> None:
    """List the alerts with their evidence, and send those that are undelivered.

    An alert is a lead for a person to review, not a finding.
    """
    from askance.store.tables.watch import AlertState
    from askance.watch.alerts import formats
    from askance.watch.alerts.delivery import owed_destinations
    from askance.watch.alerts.listing import list_alerts

    options.at_most_one({"--json": json, "--ocsf -": ocsf == "-", "--cef -": cef == "-"})
    named = recording.destinations_of(ocsf, cef, webhook)
    printed = next((formats.FORMATS[each.format] for each in named if each.place == "-"), None)
    with options.open_database(database) as opened:
        found = list_alerts(opened, AlertState(state) if state else None)
        for alert in found:
            if printed or json:
                line = printed(alert) if printed else json_line(formats.record(alert))
                sys.stdout.buffer.write(line)
            else:
                print(*_described(alert), sep="\n", end="\n\n")
        sys.stdout.flush()
        say(f"{counted(len(found), 'alert')}." + f" {formats.CAUTION}" * bool(found))
        owed = owed_destinations(opened) if retry else []
        if destinations := [each for each in (*owed, *named) if each.place != "-"]:
            recording.send(opened, destinations)


@taking(layout=logs.layout_of, method=methods.method_of, server=methods.server_of)
def calibrate(
    log: logs.Log,
    *,
    model: logs.Model = None,
    profiles: logs.Profiles = None,
    alerts_a_month: recording.AlertsAMonth = None,
    budget: recording.Budget = None,
    json: options.Json = False,
    layout: "Layout",
    ontology: explaining.Ontologies = None,
    method: "Method",
    server: "Server | None",
    offline: options.Offline = False,
) -> None:
    """Find the --threshold that keeps a log of ordinary activity within a budget of alerts.

    Nothing is stored.
    """
    from askance.watch.alerts.budget import calibrate
    from askance.watch.coverage import Coverage
    from askance.watch.loading import load_scanner
    from askance.watch.logs import in_batches, open_log

    share = recording.budget_of(budget, alerts_a_month)
    scanner = load_scanner(model, profiles, layout.zone, method, server, ontology or (), offline)

    def scanned() -> Iterator["Scanned"]:
        coverage = Coverage(scanner)
        with open_log(log, layout, coverage.skipped) as events:
            for batch in map(scanner.scan, in_batches(events)):
                coverage.add(batch)
                yield from batch
        coverage.require_judged()

    found = calibrate(scanned(), share)
    print(dumps(found._asdict()) if json else found.threshold)
    say(
        f"At that risk, these {found.person_days:,} person-days raise no more than"
        f" {found.alerts_a_month:g} alerts a month for a hundred people."
        f" Scan with --threshold {found.threshold}."
    )


def _described(alert: "Alert") -> Iterator[str]:
    from askance.watch.alerts.formats import title

    yield printable(f"{alert.time:%Y-%m-%d %H:%M}Z  {alert.person.pseudonym}  {title(alert)}")
    yield f"  {alert.state}; risk up to {alert.peak:g}, threshold {alert.threshold:g}; {alert.uid}"
    for event in alert.evidence[:_EVIDENCE_SHOWN]:
        when = f"{event.time:%Y-%m-%d %H:%M}Z"
        yield printable(f"  {when}  {event.off_topic:.2f}  {event.subject}: {event.text[:100]}")
    if (more := len(alert.evidence) - _EVIDENCE_SHOWN) > 0:
        yield f"  and {more:,} more, which --json gives"
