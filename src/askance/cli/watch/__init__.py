"""`askance watch`"""

from typer import Typer

from askance.cli.help import Group, Sectioned
from askance.cli.watch import alerts, comparing, explaining, people, proposing, scanning, training

app = Typer(
    cls=Group,
    no_args_is_help=True,
    help="Tell when searches and documents stray from an assignment.",
)
for _command in (
    training.train,
    proposing.propose,
    scanning.scan,
    alerts.calibrate,
    alerts.alerts,
    people.unmask,
    people.erase,
    explaining.explain,
    comparing.compare,
):
    app.command(cls=Sectioned, no_args_is_help=_command is not alerts.alerts)(_command)
