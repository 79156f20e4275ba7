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
from askance.cli.printing import discard_output, say_written
from askance.cli.watch import explaining, logs, methods, recording
from askance.errors import AskanceError
from askance.files.wording import counted

if TYPE_CHECKING:
    from askance.watch.events import Event
    from askance.watch.judgement import Judge
    from askance.watch.logs import Layout
    from askance.watch.scanning import Scanner


def scan(
    log: logs.Log,
    model: logs.Model = None,
    profiles: logs.Profiles = None,
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    follow: Annotated[
        bool, Option("--follow", help="Go on reading as the file grows, until Ctrl-C.")
    ] = False,
    files: logs.Files = None,
    user: logs.User = None,
    text: options.DocumentText = "text",
    zone: logs.Zone = None,
    date_order: options.DateOrder = None,
    ontology: explaining.Ontologies = None,
    record: recording.Record = False,
    ocsf: recording.Ocsf = None,
    cef: recording.Cef = None,
    webhook: recording.Webhook = None,
    budget: recording.Budget = None,
    threshold: recording.Threshold = None,
    keep_days: recording.KeepDays = None,
    database: options.Database = None,
    method: methods.Method = None,
    select: methods.Select = None,
    depth: methods.Depth = None,
    siblings: methods.Siblings = None,
    relations: methods.Relations = None,
    opensearch: methods.OpenSearch = None,
    index: methods.Index = None,
    fields: methods.Fields = None,
    offline: options.Offline = False,
) -> None:
    """Judge each search or document in a log against its person's assignment.

    Levels run from 1, on-topic, to 5, off-topic. One event says little about a person. Profiles
    that declare topics and areas need no model.
    """
    from askance.cli.console import ProgressBar, say
    from askance.cli.watch import rows
    from askance.files.output import open_writer
    from askance.files.times import zone_named
    from askance.watch.logs import Layout
    from askance.watch.storage import load_model

    options.at_most_one({"--follow": follow, "--out": out})
    for name, value in {"--opensearch": opensearch, "--webhook": webhook}.items():
        options.at_most_one({"--offline": offline, name: value})
    format = options.output_format(json, csv, out)
    layout = Layout(user, text, date_order, zone_named(zone), files)
    destinations = recording.destinations_of(ocsf, cef, webhook, log, out)
    records = record or destinations or (budget, threshold, keep_days) != (None, None, None)
    prints_alerts = "-" in (each.place for each in destinations)
    threshold = recording.threshold_of(budget, threshold)
    judge = load_model(model, offline=offline) if model else None
    methods.choose(
        judge, method, selection=select, depth=depth, siblings=siblings, relations=relations
    )
    methods.connect(judge, opensearch, index, fields)
    scanner = scanner_of(judge, profiles, layout, ontology)

    def idle() -> None:
        if records:
            alerting.idle()

    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        reading = _following(log, layout, idle) if follow else _reading(log, layout)
        batches = stack.enter_context(reading)
        if records:
            alerting = stack.enter_context(
                recording.alerting(database, destinations, threshold, keep_days, live=follow)
            )
            scanner.widenings = alerting.recorder.widenings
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
            counts.update(map(rows.outcome_of, batch))
            bar.update(None, counted(counts.total(), "event"))
    tally = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common())
    say(f"Scanned {counted(counts.total(), 'event')}: {tally or 'none'}.")
    say_written(counts.total(), out)


def scanner_of(
    judge: "Judge | None",
    profiles: Path | None,
    layout: "Layout",
    ontologies: list[Path] | None = None,
) -> "Scanner":
    from askance.watch.profiles import Profiles
    from askance.watch.scanning import Scanner

    assigned = Profiles.load(profiles, layout.zone) if profiles else None
    if not assigned and (not judge or hasattr(judge, "categories_")):
        raise AskanceError(
            "Say who is assigned to what with --profiles. `askance watch propose` drafts them."
        )
    if not ontologies:
        return Scanner(judge, assigned)
    if not assigned or not any(profile.topics for _, profile in assigned.declared()):
        raise AskanceError("--ontology is for profiles that declare topics, and none does.")
    from askance.watch.documents.declared import Declared
    from askance.watch.knowledge import FrameReader

    return Scanner(judge, assigned, declared=Declared(FrameReader(ontologies)))


@contextmanager
def _reading(log: str, layout: "Layout") -> Iterator[Iterator[list["Event"]]]:
    from askance.watch.logs import in_batches, open_log

    with open_log(log, layout) as events:
        yield in_batches(events)


@contextmanager
def _following(
    log: str, layout: "Layout", idle: Callable[[], None]
) -> Iterator[Iterator[list["Event"]]]:
    """Ctrl-C, or a service manager's signal, lets the batch in hand finish."""
    from askance.watch.logs import follow_log, in_batches

    stop = threading.Event()

    def wait() -> bool:
        idle()
        return not stop.wait(0.25)

    def batches() -> Iterator[list["Event"]]:
        with closing(follow_log(Path(log), layout, wait)) as runs:
            for run in runs:
                for batch in in_batches(run):
                    yield batch
                    if stop.is_set():
                        return

    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
        yield batches()
