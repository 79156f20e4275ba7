"""`askance watch`"""

from askance.cli.commands import App
from askance.cli.watch import alerts, comparing, explaining, people, proposing, scanning, training

app = App(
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
    app.command(no_args_is_help=_command is not alerts.alerts)(_command)
