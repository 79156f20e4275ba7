"""What `watch scan` and `watch alerts` share: the options for alerts, and sending them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from askance.cli import options
from askance.cli.console import say
from askance.errors import AskanceError
from askance.files.wording import counted

if TYPE_CHECKING:
    from askance.store.database import Database
    from askance.watch.alerts import Destination
    from askance.watch.alerts.alerting import Alerting

_option = partial(Option, rich_help_panel="Alerts")

Record = Annotated[
    bool,
    _option(
        "--record",
        help="Store the events under pseudonyms, and raise alerts. The options below imply it.",
    ),
]
Ocsf = Annotated[str | None, _option(metavar="FILE", help="Add alerts as OCSF; - prints them.")]
Cef = Annotated[str | None, _option(metavar="FILE", help="Add alerts as CEF; - prints them.")]
Webhook = Annotated[
    str | None,
    _option(metavar="URL", help="Post alerts as OCSF, with ASKANCE_WEBHOOK_TOKEN if it is set."),
]
AlertsAMonth = Annotated[
    float | None,
    _option(metavar="N", help="The budget of false alerts for a hundred people. By default, 10."),
]
Budget = Annotated[
    float | None,
    _option(metavar="SHARE", help="Or that budget as a share of ordinary person-days."),
]
Threshold = Annotated[float | None, _option(metavar="RISK", help="From `askance watch calibrate`.")]
KeepDays = Annotated[
    int | None,
    _option(
        metavar="N",
        help="Expire all events N days after recording. It is remembered; at first, 90.",
    ),
]


def destinations_of(
    ocsf: str | None, cef: str | None, webhook: str | None, *in_use: str | Path | None
) -> list["Destination"]:
    from askance.watch.alerts.destinations import TOKEN_VARIABLE, Destination

    given = {"ocsf": ocsf, "cef": cef}
    found = [Destination.file(path, format) for format, path in given.items() if path is not None]
    places = [each.place for each in found]
    if len(set(places)) < len(places):
        raise AskanceError("--ocsf and --cef need different places.")
    for name in in_use:
        if name and str(Path(name).resolve()) in places:
            raise AskanceError(f"Alerts cannot be added to {name}. Name another file.")
    if webhook is not None:
        found.append(Destination.webhook(webhook, os.environ.get(TOKEN_VARIABLE, "")))
    return found


def budget_of(share: float | None, alerts_a_month: float | None) -> float | None:
    from askance.watch.alerts import budget

    options.at_most_one(
        {"--alerts-a-month": alerts_a_month is not None, "--budget": share is not None}
    )
    return share if alerts_a_month is None else budget.budget_of(alerts_a_month)


def threshold_of(
    share: float | None, alerts_a_month: float | None, threshold: float | None
) -> float | None:
    from askance.watch.alerts.budget import threshold_for

    budget = budget_of(share, alerts_a_month)
    given = "--budget" if alerts_a_month is None else "--alerts-a-month"
    options.at_most_one({given: budget is not None, "--threshold": threshold is not None})
    return threshold if budget is None else threshold_for(budget)


def send(database: "Database", destinations: Iterable["Destination"]) -> bool:
    """Whether nothing is left undelivered."""
    from askance.watch.alerts import deliver

    outcomes = deliver(database, destinations)
    for name, sent, undelivered, problem in outcomes:
        if sent:
            say(f"Sent {counted(sent, 'alert')} to {name}.")
        if undelivered:
            say(
                f"Warning: {counted(undelivered, 'alert')} did not reach {name}: {problem}."
                " Nothing is lost: `askance watch alerts` tries again."
            )
    return not any(each.undelivered for each in outcomes)


@contextmanager
def alerting(
    database: str | None,
    destinations: Sequence["Destination"],
    threshold: float | None,
    keep_days: int | None,
    *,
    live: bool,
) -> Iterator["Alerting"]:
    from askance.watch.alerts import Recorder
    from askance.watch.alerts.alerting import Alerting

    with options.open_database(database, must_exist=False) as opened:
        recorder = Recorder(opened, threshold=threshold, keep_days=keep_days)
        begun = Alerting(recorder, destinations, lambda each: send(opened, [each]), live=live)
        yield begun
        begun.finish()
    if count := recorder.unplaced:
        say(f"Warning: {counted(count, 'event')} with no user or no time cannot be recorded.")
    if count := recorder.withheld:
        say(
            f"Not recorded: {counted(count, 'event')} about errands, or about nothing that is held."
        )
    say(
        f"Recorded {counted(recorder.stored, 'new event')} and raised"
        f" {counted(begun.raised, 'alert')}."
    )
    if begun.raised:
        say("See them with `askance watch alerts`.")
