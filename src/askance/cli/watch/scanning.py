"""`askance watch scan`"""

import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import ProgressBar, say
from askance.cli.printing import discard_output, say_written
from askance.cli.watch import explaining, logs, methods, recording
from askance.files.output import open_writer
from askance.files.wording import counted

if TYPE_CHECKING:
    from askance.watch.events import Event
    from askance.watch.logs import Layout
    from askance.watch.searches.methods import Method, Server


@taking(layout=logs.layout_of, method=methods.method_of, server=methods.server_of)
def scan(
    log: logs.Log,
    *,
    model: logs.Model = None,
    profiles: logs.Profiles = None,
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    follow: Annotated[
        bool, Option("--follow", help="Go on reading as the file grows, until Ctrl-C.")
    ] = False,
    layout: "Layout",
    ontology: explaining.Ontologies = None,
    record: recording.Record = False,
    ocsf: recording.Ocsf = None,
    cef: recording.Cef = None,
    webhook: recording.Webhook = None,
    alerts_a_month: recording.AlertsAMonth = None,
    budget: recording.Budget = None,
    threshold: recording.Threshold = None,
    keep_days: recording.KeepDays = None,
    database: options.Database = None,
    method: "Method",
    server: "Server | None",
    offline: options.Offline = False,
) -> None:
    """Judge each search or document in a log against its person's assignment.

    Levels run from 1, on-topic, to 5, off-topic. One event says little about a person. Profiles
    that declare topics and areas need no model.
    """
    from askance.cli.watch import rows
    from askance.watch.coverage import Coverage
    from askance.watch.loading import load_scanner
    from askance.watch.logs import in_batches, open_log

    options.at_most_one({"--follow": follow, "--out": out})
    options.at_most_one({"--offline": offline, "--webhook": webhook})
    format = options.output_format(json, csv, out)
    destinations = recording.destinations_of(ocsf, cef, webhook, log, out)
    threshold = recording.threshold_of(budget, alerts_a_month, threshold)
    records = record or destinations or (threshold, keep_days) != (None, None)
    prints_alerts = "-" in (each.place for each in destinations)
    scanner = load_scanner(model, profiles, layout.zone, method, server, ontology or (), offline)

    coverage, has_warned = Coverage(scanner), False

    def idle() -> None:
        nonlocal has_warned
        if records:
            alerting.idle()
        if (
            (scanner.counts or coverage.skipped)
            and not has_warned
            and (cause := coverage.failure())
        ):
            say(f"Warning: {cause}")  # Now, since a followed log has no end.
            has_warned = True

    with ExitStack() as stack:
        if follow:
            batches = stack.enter_context(_following(log, layout, idle, coverage.skipped))
        else:
            batches = in_batches(stack.enter_context(open_log(log, layout, coverage.skipped)))
        if records:
            from askance.watch.review import people

            alerting = stack.enter_context(
                recording.alerting(database, destinations, threshold, keep_days, live=follow)
            )
            scanner.widenings = alerting.recorder.widenings
            scanner.accounts.remember(people.recorded_names(alerting.recorder.database))
        columns = rows.TABLE if format == "table" else rows.SHEET
        format = "jsonl" if prints_alerts and not out else format  # Which prints no header.
        row_of = rows.table_row if format == "table" else rows.record_of
        writer = stack.enter_context(
            open_writer(out, format, columns, styles=rows.STYLES, private=True)
        )
        bar = stack.enter_context(ProgressBar("Scanning"))
        for events in batches:
            batch = scanner.scan(events)
            with bar.hidden():
                try:
                    if out or not prints_alerts:
                        writer.write(map(row_of, batch))
                except BrokenPipeError:
                    if not records:
                        raise
                    discard_output()  # The reader has seen enough, but alerts are still owed.
                if records:
                    alerting.add(batch)
            coverage.add(batch)
            bar.update(None, counted(scanner.counts.total(), "event"))
    for sentence in coverage.sentences():
        say(sentence)
    say_written(scanner.counts.total(), out)
    if not follow:
        coverage.require_judged()


@contextmanager
def _following(
    log: str, layout: "Layout", idle: Callable[[], None], skipped: Counter[str]
) -> Iterator[Iterator[list["Event"]]]:
    """Ctrl-C, or a service manager's signal, lets the batch in hand finish."""
    from askance.watch.logs import follow_log, in_batches

    stop = threading.Event()

    def wait() -> bool:
        idle()
        return not stop.wait(0.25)

    def batches() -> Iterator[list["Event"]]:
        with closing(follow_log(Path(log), layout, wait, skipped)) as runs:
            for run in runs:
                for batch in in_batches(run):
                    yield batch
                    if stop.is_set():
                        return

    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
        yield batches()
